import csv
import itertools

import pytest
from driver import CASES, NEWEST, ROOT, TRITON, Driver, crash

LOGS = ROOT / "tests/logs"
with (LOGS / "expected.tsv").open() as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
LOG = CASES / "paged-decode-attention/crash.log"


@pytest.fixture(scope="module")
def triaged():
    inputs = Driver(LOGS).json("triage", "--no-replay", *(row["file"] for row in EXPECTED))[
        "inputs"
    ]
    return {entry["path"]: entry for entry in inputs}


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_stage_and_cause(triaged, row):
    entry = triaged[row["file"]]
    assert entry["stage"] == row["stage"], entry["cause"]
    if row["stage"] == "none":
        assert entry["cause"] is None
    else:
        assert row["substring"] in entry["cause"]
        assert entry["advice"]


def test_one_bug_has_one_bucket_and_look_alikes_stay_apart(triaged):
    wrong = [
        (a["file"], b["file"])
        for a, b in itertools.combinations(EXPECTED, 2)
        if (a["bug"] == b["bug"]) != (triaged[a["file"]]["bucket"] == triaged[b["file"]]["bucket"])
    ]
    assert not wrong


def replays(tool, *arguments):
    return tool.json("triage", *arguments)["inputs"][0]["replays"]


def test_a_log_and_its_bare_reproducer_share_a_bucket(tool):
    logged, bare = tool.json("triage", LOG, crash("paged-decode-attention"))["inputs"]
    assert logged["bucket"] == bare["bucket"]
    assert [one["replays"][0]["status"] for one in (logged, bare)] == ["same", "fails"]
    assert logged["facts"]["kernel"] == "paged_decode_attention"
    assert logged["facts"]["target"] == "hip:gfx942"
    assert logged["location"].endswith("kernel.py:9")


def test_a_silent_crash_is_probably_the_assertion_of_another_build(tool):
    assert replays(tool, CASES / "spectral-norm-scale/crash.log")[0]["status"] == "probably-same"


def test_a_replay_that_differs_from_the_log_is_called_out(tool):
    tool.write("in.log", LOG.read_text().replace("pointerAttrs.contains(k)", "other"))
    assert replays(tool, "in.log")[0]["status"] == "different"
    assert "not the logged failure" in tool("in.log").stdout


def test_a_replay_that_passes_or_cannot_run(tool):
    assert replays(tool, LOG, "--pipeline", "cse")[0]["status"] == "passes"
    (lacking,) = replays(tool, LOG, "--pipeline", "cse,tritonintelgpu-pipeline")
    assert lacking["status"] == "cannot-replay"
    assert "tritonintelgpu-pipeline" in lacking["reason"]


def test_the_table_by_version(tool):
    rows = replays(tool, LOG, "--python", TRITON, "--python", NEWEST, "--python", "/no/python")
    assert [rows[0]["status"], rows[2]["status"]] == ["same", "cannot-replay"]
    assert (
        tool("triage", LOG, "--python", TRITON, "--python", NEWEST).stdout.count("\nreplay ") == 2
    )


def test_the_first_failure_leads_and_the_rest_are_listed(tool):
    tool.write(
        "in.log",
        "ValueError: Pointer argument (at 2) cannot be accessed from Triton\n" + LOG.read_text(),
    )
    (entry,) = tool.json("triage", "--no-replay", "in.log")["inputs"]
    assert [entry["stage"], *(other["stage"] for other in entry["others"])] == ["launch", "pass"]
    assert "device" in entry["advice"][0]
    assert "wheel" in entry["advice"][1]


def test_a_folder_with_junk_and_terminal_codes(tool):
    tool.write("logs/a/empty.log", "")
    tool.write("logs/b.log", b"LLVM ERROR: \x1b]0;title\x07bad \xff\x08 byte " + b"x" * 5000)
    empty, odd = tool.json("triage", "logs")["inputs"]
    assert "empty" in empty["error"]
    assert len(odd["cause"]) < 1000
    assert "\x08" not in tool("triage", "logs").stdout
    assert "no file or folder" in tool("triage", "absent", code=2).stderr
