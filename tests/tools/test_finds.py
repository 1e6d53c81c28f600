"""What the fuzzer has found still fails on the newest Triton."""

import csv
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from driver import NEWEST, ROOT, TORCH, Driver

MUTANTS = ROOT / "corpus/finds"
GENERATED = MUTANTS / "generated"


def rows_of(folder):
    return list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))


FINDS = rows_of(GENERATED)
CRASHES = [row for row in FINDS if row["kind"] not in ("hang", "wrong-result")]
HANGS = [row for row in FINDS if row["kind"] == "hang"]
WRONG_RESULTS = [row for row in FINDS if row["kind"] == "wrong-result"]


def each(rows):
    return pytest.mark.parametrize("want", rows, ids=lambda row: row.get("name") or row["file"])


def path_of(row, extension):
    return GENERATED / f"{row['name']}.{extension}"


def assert_is(failure, want):
    assert (failure["kind"], failure["pass"] or "") == (want["kind"], want["pass"])
    assert want["message"] in (failure["message"] or "")


def run_alone(tool, row, seconds=120):
    env = {**tool.env, "TRITON_CACHE_DIR": str(tool.folder / "cache"), "TRITON_ALWAYS_COMPILE": "1"}
    command = [NEWEST, path_of(row, "py")]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=seconds)


def run_until_it_fails(tool, row, runs=16):
    """A crash that depends on addresses shows only in some runs."""
    run = run_alone(tool, row)
    return run if run.returncode != 0 or runs == 1 else run_until_it_fails(tool, row, runs - 1)


@pytest.fixture(scope="module")
def crashes(tmp_path_factory):
    """The run of each script and the failure of its IR, which are quicker to get all at once."""
    tool = Driver(tmp_path_factory.mktemp("finds"))
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda row: run_until_it_fails(tool, row), CRASHES))
    failures = {}
    for oracle in ("crash", "codegen"):
        rows = [row for row in CRASHES if (row["kind"] == "codegen") == (oracle == "codegen")]
        paths = [path_of(row, "mlir") for row in rows]
        for one in tool.json("triage", *paths, "--oracle", oracle, "--python", NEWEST)["inputs"]:
            failures[Path(one["path"]).stem] = one["replays"][0]["failure"]
    return {row["name"]: (run, failures[row["name"]]) for row, run in zip(CRASHES, runs)}


@each(rows_of(MUTANTS))
def test_a_mutant_fails(tool, want):
    failure = tool.failure(MUTANTS / want["file"], "--python", NEWEST)
    assert failure["pass"] == want["pass"]
    assert want["message"] in (failure["message"] or "")


def test_every_script_has_a_row():
    assert {path.stem for path in GENERATED.glob("*.py")} == {row["name"] for row in FINDS}


@each(CRASHES)
def test_a_crash_shows_in_its_script_and_in_its_ir(crashes, want):
    run, failure = crashes[want["name"]]
    assert_is(failure, want)
    assert run.returncode != 0
    assert want["kind"] == "codegen" or "while processing an MLIR pass pipeline" in run.stderr
    # Triton traps a signal, and does not name it.
    assert want["kind"] == "signal" or want["message"] in run.stderr


@each(HANGS)
def test_a_hang_shows_in_its_script_and_in_its_ir(tool, want):
    assert_is(tool.failure(path_of(want, "mlir"), "--python", NEWEST, "--timeout", 1), want)
    with pytest.raises(subprocess.TimeoutExpired):
        run_alone(tool, want, seconds=5)


@each(WRONG_RESULTS)
def test_a_wrong_result_that_is_only_compiled_says_how_to_run_it(tool, want):
    replay = [path_of(want, "mlir"), "--python", NEWEST]
    answer = tool("replay", *replay).stdout
    advice = answer.partition(f"{path_of(want, 'launch.json')}, add ")[2].partition(",")[0]
    (result,) = tool.json("replay", *replay, *advice.split(), code=1)["results"]
    assert_is(result["failure"], want)
    assert result["skipped_launch"] is None


@each(WRONG_RESULTS[:1])
def test_every_form_of_a_replay_says_that_the_launch_was_not_run(tool, want):
    replay = ["replay", path_of(want, "mlir"), "--python", NEWEST]
    (result,) = tool.json(*replay)["results"]
    assert result["skipped_launch"] == str(path_of(want, "launch.json"))
    table = tool(*replay, "--python", NEWEST).stdout
    assert table.count("passes, but its launch was not run") == 2
    assert "If it failed on another version" in tool(*replay).stdout


@each(WRONG_RESULTS)
@pytest.mark.usefixtures("own_cache")
def test_a_wrong_result_shows_in_its_script_and_in_its_ir(tool, want):
    device = [] if want["pass"] else ["--device", "simt"]
    options = ["--oracle", "miscompile", *device, "--python", NEWEST]
    assert_is(tool.failure(path_of(want, "mlir"), *options), want)

    # PyTorch comes with an older Triton.
    (package,) = NEWEST.parents[1].glob("lib/*/site-packages/triton")
    tool.env["PYTHONPATH"] = str(package.parent)
    options = ["--target", want["target"], *device, "--no-reduce"]
    result = tool.json("check", *options, "--", TORCH, path_of(want, "py"), code=1)
    (finding,) = result["findings"]
    assert finding["blame"] == "compiler"
    assert_is(finding, want)
    # It goes on with the results of the reference, so those are what the script expects.
    assert result["program_exit"] == 0
