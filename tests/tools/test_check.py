"""`tri-reduce check`, and the run-time oracles on a program."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from driver import NEWEST, ROOT, TORCH, TRITON, Driver

PROGRAMS = ROOT / "tests/programs/check"
STAND_IN = ["--target", "cuda:90"]
PYTEST = [TORCH, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]


def prepare(tool):
    shutil.copytree(PROGRAMS, tool.folder, dirs_exist_ok=True)
    tool.env["TRITON_CACHE_DIR"] = str(tool.folder / "cache")
    return tool


@pytest.fixture(autouse=True)
def programs(tool):
    prepare(tool)


def target_for(device, gpus):
    if device == "stand-in":
        return STAND_IN
    if device not in gpus:
        pytest.skip(f"there is no GPU for {device}")
    return []


@pytest.mark.parametrize("device", ["stand-in", "hip:gfx942", "cuda"])
def test_right_launches_raise_no_alarm(tool, device, gpus):
    target = ["--target", device] if ":" in device else target_for(device, gpus)
    result = tool.json("check", *target, "--", *PYTEST, "clean.py")
    assert (result["findings"], result["unchecked"], result["program_exit"]) == ([], [], 0)
    assert result["launches"] >= 18
    assert result["refused"] == 2
    assert not (tool.folder / "tri-reduce-findings").exists()


@pytest.fixture(scope="module", params=["stand-in", "cuda"])
def bugs(request, tmp_path_factory, gpus):
    """The findings of one run over the whole suite, by their first tests."""
    tool = prepare(Driver(tmp_path_factory.mktemp("bugs")))
    target = target_for(request.param, gpus)
    result = tool.json("check", *target, "--", *PYTEST, "buggy.py", code=1)
    assert result["unchecked"] == []
    return {one["tests"][0].partition("::test_")[2]: one for one in result["findings"]}


BUGS = {
    "store": ("fault", "target", "program (2, 0, 0): 4 bytes at offset 80 of argument target"),
    "unused_load": ("fault", "source", "offset 24 of argument source, whose storage is from -16"),
    "overflow": ("fault", "cache", "overflowed 32 bits in arith.muli"),
    "shift": ("fault", "cache", "overflowed 32 bits in arith.shli"),
    "table": ("fault", "rows", "offset 16 of a tensor that argument rows points to"),
    "stores": ("race", "total", "which program (0, 0, 0) writes"),
    "load_and_store": ("race", "x", "a load reads what another program stores"),
    "zeroing": ("race", "total", "writes in tt.atomic_rmw"),
    "no_wait": ("race", "parts", "a store overwrites what another program loads"),
    "relaxed": ("race", "part", "with nothing to order the two"),
    "cpu_tensor": ("launch", "second", "on the CPU"),
    "tall_grid": ("launch", None, "axis 1 of the grid is 70000"),
    "negative_grid": ("launch", None, "no program runs"),
    "fractional_grid": ("launch", None, "1.5, which is no integer"),
    "threads": ("launch", None, "out of threads: it needs 2048, of 1024"),
    "cooperation": ("launch", None, "has 50000 programs"),
    "shared_memory": ("launch", None, "out of shared memory"),
    "front_end": ("frontend-exception", None, "power of 2"),
}


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_of_the_kernels_has_its_line_and_its_parameter(bugs, name):
    kind, argument, said = BUGS[name]
    finding = bugs[name]
    assert (finding["blame"], finding["kind"], finding["argument"]) == ("kernel", kind, argument)
    assert said in f"{finding['message']} {finding['detail']}"
    lines = (PROGRAMS / "buggy.py").read_text().splitlines()
    assert lines[int(finding["location"].partition("buggy.py:")[2]) - 1].endswith(f"# {name}")


def test_each_bug_is_one_finding_in_the_order_of_the_suite(bugs):
    assert list(bugs) == list(BUGS)
    store = bugs["store"]
    assert (store["count"], store["program"], store["offset"]) == (2, [2, 0, 0], 80)
    assert store["tests"][1].endswith("test_store_again")


@pytest.mark.parametrize("device", ["stand-in", "cuda"])
def test_a_miscompile_is_blamed_reduced_and_written_as_a_script(tool, device, gpus):
    target = target_for(device, gpus)
    tool.write("found/1-mine.py", "# It is the user's.\n")
    result = tool.json("check", *target, "--out", "found", "--", TORCH, "miscompiled.py", code=1)
    (finding,) = result["findings"]
    assert [finding[key] for key in ("blame", "kind", "kernel", "pass", "argument", "python")] == [
        *("compiler", "wrong-result", "weigh", "triton-combine", "out", "found/2-weigh.py")
    ]
    # On the stand-in, the program goes on with the reference's results.
    assert result["program_exit"] == (0 if target else 1)
    assert tool.read(finding["reproducer"]).count("\n") < 35
    assert tool.failure(finding["reproducer"], "--oracle", "miscompile")["pass"] == "triton-combine"
    again = tool.json("check", *target, "--no-reduce", "--", TORCH, finding["python"], code=1)
    assert again["findings"][0]["pass"] == "triton-combine"
    assert again["program_exit"] == (0 if target else 1)
    if not target:
        ran = subprocess.run([TORCH, finding["python"]], cwd=tool.folder, capture_output=True)
        assert b"and should be" in ran.stderr


def test_a_whole_launch_keeps_its_views_and_its_table_of_pointers(tool):
    options = [*STAND_IN, "--oracle", "miscompile", "--no-reduce"]
    result = tool.json(*options, "--", TORCH, "miscompiled.py")
    assert result["failure"]["pass"] == "triton-combine"
    launch = json.loads(tool.read(result["launch"]))
    assert launch["args"][1]["storage"] == launch["args"][2]["storage"]
    assert (launch["args"][2]["offset"], len(launch["addresses"])) == (256, 3)
    script = result["python"]["output"]
    again = tool.json("check", *STAND_IN, "--no-reduce", "--", TORCH, script, code=1)
    assert (again["findings"][0]["pass"], again["program_exit"]) == ("triton-combine", 0)


def test_a_crash_of_the_compiler_is_a_finding_too(tool):
    shutil.copytree(ROOT / "corpus/programs/tiered-embedding-amd", tool.folder / "p")
    result = tool.json("check", "--target", "hip:gfx942", "--", TORCH, "p/main.py", code=1)
    (finding,) = result["findings"]
    assert (finding["blame"], finding["kind"]) == ("compiler", "assertion")
    assert tool.failure(finding["reproducer"])["pass"] == finding["pass"]
    assert "triton.compile(" in tool.read(finding["python"])


def bare(tool, name, *options, code=0, python=TRITON):
    return tool.json("check", *STAND_IN, *options, "--", python, "bare.py", name, code=code)


@pytest.mark.parametrize("python", [TRITON, NEWEST], ids=["pinned", "newest"])
def test_repeats_are_checked_as_often_as_asked_and_still_run(tool, python):
    result = bare(tool, "repeated", "--repeats", 1, python=python)
    assert (result["launches"], result["repeats"], result["program_exit"]) == (4, 2, 0)


def test_threads_and_forked_processes_launch_side_by_side(tool):
    assert bare(tool, "side_by_side", "-j", 1)["launches"] == 20


def test_what_cannot_run_is_listed_and_its_garbage_is_blamed_on_nobody(tool):
    result = bare(tool, "after_a_skipped_launch", code=3)
    assert result["findings"] == []
    skipped, following = result["unchecked"]
    assert skipped["kernel"] == "in_assembly"
    assert "tt.elementwise_inline_asm" in skipped["reason"]
    assert re.search("out-of-bounds load.*follows a launch of in_assembly", following["reason"])


def test_a_deadlock_is_a_finding_and_a_slow_run_is_unchecked(tool):
    (finding,) = bare(tool, "deadlock", code=1)["findings"]
    assert (finding["blame"], finding["kind"], finding["kernel"]) == ("kernel", "hang", "spin")
    (slow,) = bare(tool, "endless", "--timeout", 2, code=3)["unchecked"]
    assert slow["reason"] == "it takes more than 2 s on the CPU"


def test_a_program_that_fails_by_itself_is_told_where_to_look(tool):
    printed = tool("check", *STAND_IN, "--", TRITON, "bare.py", "wrong_logic").stdout
    assert "exit status 7" in printed
    assert "look at its logic" in printed


def test_a_false_hint_gets_a_warning(tool):
    said = tool("check", *STAND_IN, "--", TRITON, "bare.py", "false_hint").stderr
    assert "promises has undefined behaviour: a false promise of alignment" in said


def test_an_exception_that_ends_a_thread_or_a_child_was_not_caught(tool):
    findings = bare(tool, "in_a_thread_and_a_child", "--no-reduce", code=1)["findings"]
    assert [one["kind"] for one in findings] == ["frontend-exception", "launch"]


def test_what_a_failing_program_has_caught_is_unchecked(tool):
    unchecked = bare(tool, "caught_and_then_failed", code=3)["unchecked"]
    assert [one["kernel"] for one in unchecked] == ["add", "odd_range"]


def test_an_interrupt_keeps_the_findings(tool):
    process = tool.start("check", "--json", *STAND_IN, "--", TRITON, "bare.py", "interrupted")
    assert any("waiting" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    (finding,) = json.loads(process.communicate()[0])["findings"]
    assert (finding["kernel"], process.returncode) == ("look_up", 130)


def test_no_launch_is_no_pass(tool):
    printed = tool("check", "--", TRITON, "-c", "pass", code=3).stdout
    assert "nothing was checked" in printed
    assert "add --target" in printed
    said = tool("--oracle", "fault", "--", TRITON, "-c", "pass", code=3).stderr
    assert "launched no kernel" in said


def test_bad_usage(tool):
    assert "no program" in tool("check", code=2).stderr
    assert "is no folder" in tool("check", "--out", "bare.py", "--", "true", code=2).stderr


def test_the_fault_oracle_takes_a_program(tool):
    options = [*STAND_IN, "--oracle", "fault", "--", TRITON, "bare.py"]
    result = tool.json(*options, "out_of_bounds")
    assert result["failure"]["message"] == "out-of-bounds load in tt.load"
    assert tool.json("run", result["output"], code=1)["failure"]["kind"] == "fault"
    assert "none of its 4 launches" in tool(*options, "repeated", code=1).stderr
    assert "not checked: in_assembly" in tool(*options, "after_a_skipped_launch", code=3).stderr
    (bucket,) = tool.json("--store", "bugs", *options, "out_of_bounds")["buckets"]
    assert bucket["kind"] == "fault"


def test_a_kernel_that_is_only_compiled_gets_seeded_launches(tool):
    kernel = tool.read("miscompiled.py").partition("def test_weigh")[0].replace("import torch", "")
    tool.write(
        "compiled.py",
        kernel.replace("tl.load(rows).to(tl.pointer_type(tl.float32))", "rows")
        + "source = triton.compiler.ASTSource(weigh, dict.fromkeys(weigh.arg_names, '*fp32'))\n"
        + "triton.compile(source, target=triton.backends.compiler.GPUTarget('cuda', 80, 32))\n",
    )
    result = tool.json("--oracle", "miscompile", "--no-reduce", "--", TRITON, "compiled.py")
    assert result["failure"]["pass"] == "triton-combine"


def test_a_capture_runs_launches_so_that_the_program_gets_on(tool):
    said = tool(*STAND_IN, "--", TRITON, "bare.py", "repeated", code=1).stderr
    assert "it exited with 0" in said
    said = tool(*STAND_IN, "--", TRITON, "bare.py", "out_of_bounds", code=1).stderr
    assert re.search(r"1 launch was skipped.*\n.*look_up \(1 launch\): it has a fault", said)
