"""The fuzzer, on the real compilers."""

import signal

import pytest
from driver import ROOT, reproducer
from stores import counts

KERNELS = ROOT / "corpus/kernels"
SMALL = [KERNELS / "softmax/kernel.ttir", KERNELS / "scatter-add/kernel.ttir"]
SUM = """func.func @f(%a: i32, %b: i32) -> i32 {
  %c = arith.addi %a, %b : i32
  %d = arith.muli %c, %a : i32
  return %d : i32
}"""


def fuzz(tool, store, *more, seeds=SMALL, code=0):
    return tool.json("fuzz", *seeds, "--store", store, *more, code=code)


def test_finds_are_reduced_and_a_seed_repeats_them_also_in_shards(tool):
    options = ["--seed", 1, "--rounds", 12, "--target", "hip:gfx942"]
    whole = fuzz(tool, "whole", *options, "--fail-on-new", code=1)
    assert whole["rounds"] == 12
    assert whole["tried"] > whole["invalid"] > 0
    assert whole["failed"] > 0
    kinds = [bucket["kind"] for bucket in whole["buckets"]]
    assert kinds == sorted(kinds, key="pass-failure".__eq__)
    for bucket in whole["buckets"]:
        assert bucket["ops"] <= 20
        assert tool.failure(f"whole/{bucket['reproducer']}")["pass"] == bucket["pass"]

    shards = [fuzz(tool, f"s{n}", *options, "--shard", f"{n}/2", "-j", n) for n in (1, 2)]
    assert sum(shard["tried"] for shard in shards) == whole["tried"]
    tool("merge", "--store", "merged", "s1", "s2")
    assert counts(tool, "merged") == counts(tool, "whole")


def test_upstream_ir_needs_a_pipeline_and_seeds_differ(tool):
    seeds = [tool.write("sum.mlir", SUM)]
    assert "none of the seeds" in fuzz(tool, "s", "--rounds", 1, seeds=seeds, code=2)["error"]
    runs = [
        fuzz(tool, "s", "--pipeline", "cse", "--rounds", 20, "--seed", seed, seeds=seeds)
        for seed in (1, 2)
    ]
    assert runs[0]["tried"] > 0
    assert (runs[0]["tried"], runs[0]["invalid"]) != (runs[1]["tried"], runs[1]["invalid"])
    assert runs[0]["buckets"] == []


def test_passes_keep_their_order_unless_shuffled(tool):
    # The second pass needs the layouts that the first one gives.
    pipeline = "convert-triton-to-tritongpu{target=cuda:80 num-warps=4 threads-per-warp=32 num-ctas=1},tritongpu-coalesce"

    def failing(store, *more):
        found = fuzz(tool, store, "--pipeline", pipeline, "--rounds", 10, "--no-reduce", *more)
        return {bucket["pass"] for bucket in found["buckets"]}

    assert "tritongpu-coalesce" not in failing("plain")
    assert "tritongpu-coalesce" in failing("shuffled", "--shuffle-passes")


def test_the_miscompile_oracle_finds_a_wrong_result_with_its_launch(tool):
    seed = ROOT / "corpus/miscompiles/pairwise-energy/wrong.mlir"
    found = fuzz(tool, "s", "--oracle", "miscompile", "--rounds", 1, seeds=[seed])["buckets"]
    wrong = next(bucket for bucket in found if bucket["kind"] == "wrong-result")
    assert (
        tool.failure(f"s/{wrong['reproducer']}", "--oracle", "miscompile")["kind"] == wrong["kind"]
    )
    again = tool.json("recheck", "--store", "s")["buckets"]
    assert {result for bucket in again for result in bucket["versions"].values()} == {"fails"}


def test_time_that_ends_within_a_seed_is_no_interrupt(tool):
    large = "\n".join(SUM.replace("@f", f"@f{number}") for number in range(20000))
    seeds = [tool.write("sum.mlir", SUM), tool.write("large.mlir", large)]
    done = tool.start("fuzz", *seeds, "--pipeline", "cse", "--store", "s", "--max-time", 0.1)
    said = done.communicate()[1]
    # On a slow machine, the time ends within the first seed as well.
    assert done.returncode == (2 if "none of the seeds" in said else 0), said


def test_max_time_and_an_interrupt_end_it(tool):
    seeds = [tool.write("sum.mlir", reproducer(SUM, "cse"))]
    assert fuzz(tool, "s", "--max-time", 1, seeds=seeds)["tried"] > 0
    process = tool.start("fuzz", *SMALL, "--store", "s", "--target", "hip:gfx942")
    next(line for line in process.stderr if line.startswith("Found"))
    process.send_signal(signal.SIGINT)
    assert "new" in process.communicate()[0]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("text", "said"), [("words", "there are no seeds"), ("tt.func @f() { oops }", "no seed")]
)
def test_bad_seeds(tool, text, said):
    done = tool("fuzz", tool.write("seed.ttir", text), "--store", "s", code=2)
    assert said in done.stderr


def test_a_target_that_refuses_an_option_is_skipped(tool):
    options = ["--store", "s", "--rounds", 4, "--no-reduce", "--compile-option", "waves_per_eu=2"]
    done = tool("fuzz", SMALL[0], *options, "--target", "cuda:80", "--target", "hip:gfx942")
    assert "some rounds are skipped" in done.stderr
    assert "no round" in tool("fuzz", SMALL[0], *options, "--target", "cuda:80", code=2).stderr
