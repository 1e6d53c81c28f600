"""The fuzzer's generated kernels and its coverage, on the real compilers."""

import json
import subprocess

import pytest
from driver import NEWEST, ROOT, TORCH, TRITON, Driver, stripped_triton, with_hook
from stores import HOSTILE, counts

QUICK = ["--oracle", "crash", "--no-reduce", "--target", "hip:gfx942"]
SOFTMAX = ROOT / "corpus/kernels/softmax/kernel.ttir"


def generate(tool, store, *more, code=0):
    return tool.json("fuzz", "--generate", "--store", store, *more, code=code)


def kept(tool, store):
    return {path.stem for path in (tool.folder / store).glob("inputs/*/*.json")}


def plant(tool, store, *inputs):
    """Leaves inputs as a run on another build would, so that the next run starts with them."""
    tool.write(f"{store}/store.json", '{"format": 1}')
    names = [f"{number:016x}" for number in range(len(inputs))]
    for name, one in zip(names, inputs):
        tool.write(f"{store}/inputs/00/{name}.json", json.dumps(one))
    record = {"time": 1, "started": 1, "seed": 999, "compiler": HOSTILE, "generated": True}
    record |= {"reached": [], "kept": names, "dropped": []}
    tool.write(f"{store}/coverage/earlier/record.json", json.dumps(record))


def variants(target, features, *steps):
    """A round's worth of one recipe, so that a test does not hang on one seed's kernel."""
    return [
        {"target": target, "tuning": n, "features": features, "steps": [f"{s}:{n}" for s in steps]}
        for n in range(12)
    ]


def test_a_crash_gets_its_script_its_ir_and_its_explanation(tool):
    plant(tool, "s", *variants("hip:gfx942", ["unspecialized"], "pointer-flow"))
    options = ["--rounds", 1, "--seed", 5, "--oracle", "crash", "--target", "hip:gfx942"]
    result = generate(tool, "s", *options, "--html", "page.html", "--fail-on-new", code=1)
    assert (result["tried"], result["unread"]) == (12, [])
    for bucket in result["buckets"]:
        assert (bucket["target"], bucket["seed"], bucket["round"]) == ("hip:gfx942", 5, 0)
        assert not bucket["ir_only"]
        script = tool.folder / "s" / bucket["python"]
        assert len(script.read_text().splitlines()) < 25
        tool.env["TRITON_CACHE_DIR"] = str(tool.folder / "cache")
        alone = subprocess.run([TRITON, script], env=tool.env, capture_output=True, text=True)
        assert "TritonAMDGPUCanonicalizePointers" in alone.stderr
        assert tool.failure(f"s/{bucket['reproducer']}")["pass"] == bucket["pass"]
        assert "CanonicalizePointers.cpp" in tool.read(f"s/{bucket['explanation']}")
        report = tool.read(f"s/{bucket['report']}")
        assert script.read_text() in report
        assert "AMDGCN_USE_BUFFER_OPS" in report
    assert "<summary>Explanation</summary>" in tool.read("page.html")

    before = counts(tool, "s")
    generate(tool, "s", *options, "--fail-on-new")
    assert counts(tool, "s") == before


def test_a_wrong_lowering_gets_a_script_that_launches_it(tool):
    plant(tool, "s", *variants("cuda:90", ["gluon", "small-tiles"], "histogram"))
    options = ["--rounds", 1, "--oracle", "miscompile", "--target", "cuda:90", "--no-explain"]
    result = generate(tool, "s", *options, "--reduce-time", 5)
    assert result["compared"] > 0
    wrong = next(one for one in result["buckets"] if one["stage"] == "wrong-result")
    assert "in the lowering of" in wrong["cause"]
    emulated = ["--device", "simt"]
    assert tool.failure(f"s/{wrong['reproducer']}", "--oracle", "miscompile", *emulated)
    check = ["check", "--target", "cuda:90", "--out", "found", "--max-time", 1]
    program = ["--", TORCH, f"s/{wrong['python']}"]
    (finding,) = tool.json(*check, *emulated, *program, code=1)["findings"]
    assert finding["blame"] == "compiler"
    # A tile at a time, the kernel is right, and so the script's own comparison holds.
    assert tool.json(*check, *program)["program_exit"] == 0


# It slows down the kernels that have a histogram, and stalls those that also have a gather.
SLOW_TRITON = """
import time
from triton.backends.amd.compiler import HIPBackend
make_ttgir = HIPBackend.make_ttgir
def slowly(module, *rest):
    text = module.str()
    time.sleep(0 if "tt.histogram" not in text else 600 if "tt.gather" in text else 1.5)
    return make_ttgir(module, *rest)
HIPBackend.make_ttgir = staticmethod(slowly)
"""


def stall(tool, *more):
    stalled = variants("hip:gfx942", [], "histogram", "gather")[0]
    plant(tool, "s", stalled, *variants("hip:gfx942", [], "constant")[:11])
    with_hook(tool, SLOW_TRITON)
    options = ["--rounds", 1, "--oracle", "crash", "--target", "hip:gfx942", "--timeout", 1]
    return generate(tool, "s", *options, "--no-explain", *more)


def test_a_hang_that_ends_once_its_kernel_is_smaller_gets_no_bucket(tool):
    result = stall(tool)
    assert result["buckets"] == []
    assert "may only be slow" in result["unread"][0]["reason"]


def test_a_short_run_keeps_a_hang_whole(tool):
    (bucket,) = stall(tool, "--max-time", 200)["buckets"]
    assert (bucket["kind"], bucket["reproducer"]) == ("hang", None)
    assert "tl.gather" in tool.read(f"s/{bucket['python']}")


def test_the_newest_triton_takes_the_steps_that_only_it_has(tool):
    steps = ["async-load", "shared-gather", "bulk-copy", "tensor-memory"]
    inputs = [one for step in steps for one in variants("cuda:100", ["gluon"], step)[:2]]
    plant(tool, "s", *inputs, *variants("cuda:100", [], "batched-scaled-dot")[:4])
    options = ["--rounds", 1, "--oracle", "crash", "--no-reduce", "--target", "cuda:100"]
    result = generate(tool, "s", *options, "--python", NEWEST)
    assert (result["tried"], result["invalid"]) == (12, 0)


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    """It has enough rounds that the last ones are guided by the first."""
    tool = Driver(tmp_path_factory.mktemp("night"))
    return tool.folder / "s", generate(tool, "s", *QUICK, "--rounds", 36, "--seed", 1, "-j", 2)


def test_a_seed_and_rounds_repeat_a_guided_run_with_any_jobs(tool, first_night):
    store, first = first_night
    again = generate(tool, "s", *QUICK, "--rounds", 36, "--seed", 1, "-j", 3)
    assert kept(tool, "s") == kept(tool, store)
    assert counts(tool, "s") == counts(tool, store)
    for key in ("tried", "invalid", "failed"):
        assert again[key] == first[key]
    assert again["coverage"]["reached"] == first["coverage"]["reached"]


def test_the_next_night_and_other_shards_go_on_from_the_store(tool, first_night):
    store, first = first_night
    tool("merge", "--store", "s", store)
    inputs = kept(tool, "s")
    assert len(inputs) == first["coverage"]["inputs"]
    later = generate(tool, "s", *QUICK, "--rounds", 2, "--seed", 2)["coverage"]
    alone = generate(tool, "fresh", *QUICK, "--rounds", 2, "--seed", 2)["coverage"]
    assert later["reached"] >= first["coverage"]["reached"] > alone["reached"]
    # Most kernels of a new store reach new lines, and few do after a night.
    assert 2 * (later["inputs"] - len(inputs)) < alone["inputs"]


def test_the_page_has_the_coverage_of_each_pass(tool, first_night):
    store, first = first_night
    coverage = first["coverage"]
    rows = {row["name"]: row for row in coverage["passes"]}
    coalesce = rows["tritongpu-coalesce"]
    assert "lib/Dialect/TritonGPU/Transforms/Coalesce.cpp" in coalesce["files"]
    assert 0 < coalesce["reached"] <= coalesce["lines"]
    every = [*coverage["passes"], *coverage["shared"], *coverage["unreached"]]
    assert sum(row["lines"] for row in every) == coverage["lines"]
    assert any("TritonNVIDIAGPUToLLVM" in row["name"] for row in coverage["unreached"])
    page = tool("status", "--store", store, "--html", "-").stdout
    assert f'>tritongpu-coalesce<td class="number">{coalesce["reached"]}<' in page
    assert "<polyline" in page


def test_a_new_build_starts_with_the_inputs_of_the_last(tool):
    generate(tool, "s", *QUICK, "--rounds", 1)
    inputs = kept(tool, "s")
    generate(tool, "s", *QUICK, "--rounds", 1, "--seed", 1, "--python", NEWEST)
    records = [json.loads(path.read_text()) for path in tool.folder.glob("s/coverage/*/*.json")]
    (newest,) = [one for one in records if one["seed"] == 1]
    assert inputs <= {*newest["kept"], *newest["dropped"]}
    assert inputs & {*newest["kept"]}


def test_a_run_without_guidance_measures_coverage_but_starts_from_no_kept_input(tool):
    def run(store, *more):
        # These trivial kernels fill the one round of a guided run.
        plant(tool, store, *variants("hip:gfx942", [], "constant")[:12])
        return generate(tool, store, *QUICK, "--rounds", 1, *more)["coverage"]["reached"]

    assert run("unguided", "--no-guidance") > run("guided") > 0


def test_a_store_cannot_put_text_into_a_kernel_or_a_page(tool):
    evil = "cuda:90); open('owned', 'w'); ("
    plant(tool, "s", {"target": evil}, {"target": "hip:gfx942", "steps": [evil]}, [])
    tool.write("s/coverage/earlier/cut.json", '{"time": ')
    page = tool("status", "--store", "s", "--html", "-")
    assert "<script>" not in page.stdout
    assert "cut.json is damaged" in page.stderr
    done = tool("fuzz", "--generate", "--store", "s", *QUICK, "--rounds", 1)
    assert "0000000000000002.json is damaged" in done.stderr
    assert not (tool.folder / "owned").exists()


def test_mutants_are_guided_too_and_their_finds_are_marked(tool):
    seeds = [SOFTMAX, ROOT / "corpus/kernels/scatter-add/kernel.ttir"]
    options = ["--store", "s", "--target", "hip:gfx942", "--no-reduce", "--seed", 1]
    result = tool.json("fuzz", *seeds, *options, "--rounds", 12)
    mutants = [json.loads(path.read_text()) for path in tool.folder.glob("s/inputs/*/*.json")]
    assert sum(bool(one.get("ir")) for one in mutants) == result["coverage"]["inputs"] > 0
    assert all(bucket["ir_only"] for bucket in result["buckets"])
    assert "only from IR" in tool("status", "--store", "s").stdout

    tool(
        "triage", ROOT / "corpus/cases/causal-conv-update/crash.log", "--store", "s", "--no-replay"
    )
    marks = [bucket["ir_only"] for bucket in tool.json("status", "--store", "s")["buckets"]]
    assert marks == sorted(marks)
    assert len(set(marks)) == 2


def test_without_line_tables_a_run_says_that_it_is_blind(tool):
    with stripped_triton(tool):
        done = tool("fuzz", "--generate", "--store", "s", *QUICK, "--rounds", 1, "--json")
    assert "this run is blind" in done.stderr
    assert json.loads(done.stdout)["tried"] > 0
    assert "coverage" not in json.loads(done.stdout)


def test_coverage_can_be_turned_off(tool):
    assert "coverage" not in generate(tool, "s", *QUICK, "--rounds", 1, "--no-coverage")
    assert kept(tool, "s") == set()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "Give seeds, or --generate"),
        (["--generate", "--pipeline", "cse"], "Triton's own stages"),
        (["--generate", "--opt", "mlir-opt-19"], "needs Triton's front end"),
        (["--generate", "--oracle", "crash", "--device", "simt"], "need an oracle that runs"),
        (["--generate", "--compile-option", "num_warps=3"], "no target is left"),
        ([SOFTMAX, "--oracle", "codegen"], "on seeds"),
    ],
)
def test_bad_options(tool, options, said):
    assert said in tool("fuzz", "--store", "s", "--rounds", 1, *options, code=2).stderr
