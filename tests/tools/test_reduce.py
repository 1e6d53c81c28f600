import json
import os
import pty
import re
import shlex
import shutil
import signal
import time

import pytest
from driver import crash


def test_the_summary_has_a_command_that_replays_the_default_output(tool):
    shutil.copy(crash("paged-decode-attention"), tool.folder / "it's a crash.mlir")
    rows = tool("it's a crash.mlir").stdout.splitlines()
    assert "ops       164 -> 7" in rows
    command = shlex.split(rows[-1])
    assert command[:4] == ["replay", "tri-reduce", "replay", "it's a crash.reduced.mlir"]
    assert "expected fatPtrs" in tool(*command[2:], code=1).stdout


def test_stdin_to_stdout(tool):
    done = tool("-", stdin=crash("radix-sort").read_text())
    assert done.stdout.startswith("module {")
    assert done.stdout.endswith("#-}\n")
    assert "trials" in done.stderr


def test_bisect_leaves_the_ir_alone(tool):
    result = tool.json("bisect", crash("radix-sort"), "-o", "out.mlir")
    assert result["needed_passes"] == ["canonicalize", "promote-buffers-to-stack"]
    assert tool.read("out.mlir").startswith(
        crash("radix-sort").read_text().split("{-#")[0].rstrip()
    )


def test_options_that_do_not_matter_are_dropped(tool):
    pipeline = "canonicalize{top-down=false},func.func(promote-buffers-to-stack{max-rank-of-allocated-memref=2})"
    result = tool.json("bisect", crash("radix-sort"), "--pipeline", pipeline)
    assert result["pipeline"] == "builtin.module(canonicalize,func.func(promote-buffers-to-stack))"


def test_match_replaces_the_failure(tool):
    tool(crash("radix-sort"), "-o", "out.mlir", "--match", r"information for memref<\?xi32>")
    assert "memref<?xi32>" in tool.read("out.mlir")
    assert "does not match" in tool(crash("radix-sort"), "-o", "x", "--match", "zzz", code=1).stderr
    assert (
        "regular expression" in tool(crash("radix-sort"), "-o", "x", "--match", "(", code=2).stderr
    )


def test_a_script_replaces_the_failure(tool):
    script = tool.script("keep it.sh", 'grep -q scf.for "$1"')
    result = tool.json(crash("radix-sort"), "-o", "out.mlir", "--test", script)
    assert "scf.for" in tool.read("out.mlir")
    assert result["ops"]["after"] <= 5
    never = tool.script("never.sh", "exit 1")
    assert "not interesting" in tool(crash("radix-sort"), "-o", "x", "--test", never, code=1).stderr


def test_moves_can_be_listed_and_chosen(tool):
    assert "rename-symbols" in [move["name"] for move in tool.json("--list-moves")["moves"]]
    tool(crash("radix-sort"), "-o", "out.mlir", "--skip-moves", "rename-symbols")
    assert "@f(" not in tool.read("out.mlir")
    result = tool.json(crash("radix-sort"), "-o", "out.mlir", "--moves", "drop-passes")
    assert result["ops"]["after"] == result["ops"]["before"]


def test_other_failures_are_saved_and_not_followed(tool):
    result = tool.json(crash("paged-decode-attention"), "-o", "out.mlir")
    assert result["finds"]
    for find in result["finds"]:
        failure = tool.failure(find["path"])
        assert failure["kind"] == find["failure"]["kind"]
        assert failure["message"] != result["failure"]["message"]
    assert not tool.json(crash("paged-decode-attention"), "-o", "b.mlir", "--no-finds")["finds"]


def test_a_flaky_failure_is_repeated_and_its_rate_reported(tool):
    # The real compiler, but one run in three of the pipeline is skipped.
    flaky = tool.script(
        "flaky-opt",
        'case "$*" in *print-op-generic*|*"builtin.module()"*|*dump-pass*) ;;\n'
        '*) echo >>runs; [ $(($(wc -l <runs) % 3)) != 0 ] || exit 0;; esac\nexec mlir-opt-22 "$@"',
    )
    moves = ["--moves", "isolate-pass,drop-symbols"]
    result = tool.json(
        crash("histogram-equalizer"), "-o", "out.mlir", "--opt", flaky, "-j", 1, *moves
    )
    assert 0 < result["input_rate"]["failures"] < result["input_rate"]["runs"]
    assert result["result_rate"]["failures"] > 0
    assert result["passes"]["after"] == 1


def test_one_missed_trial_does_not_end_the_reduction(tool):
    # The real compiler, but the first run of a pipeline on generic form is skipped.
    flaky = tool.script(
        "flaky-opt",
        'ir=$(cat)\ncase "$ir" in *\\"func.func\\"*) mkdir missed 2>/dev/null && exit 0;; esac\n'
        'printf %s "$ir" | mlir-opt-22 "$@"',
    )
    options = ["--opt", flaky, "-j", 1, "--moves", "isolate-pass,drop-symbols"]
    result = tool.json(crash("histogram-equalizer"), "-o", "out.mlir", *options)
    assert (tool.folder / "missed").exists()
    assert result["ops"]["after"] < result["ops"]["before"]
    assert result["notes"] == []


@pytest.mark.parametrize("odd", ["*run-reproducer*", '*pass-pipeline*\\"func.func\\"*'])
def test_two_crashes_of_one_candidate_are_one_bug(tool, odd):
    # The real compiler, but its crash is another signal in new processes, or in trials.
    moving = tool.script(
        "moving-opt",
        'ir=$(cat)\nprintf %s "$ir" | LD_PRELOAD= mlir-opt-22 "$@"\nstatus=$?\n'
        f'[ $status -gt 128 ] || exit $status\ncase "$* $ir" in {odd}) kill -BUS $$;; esac\nkill -SEGV $$',
    )
    options = ["--opt", moving, "--moves", "isolate-pass,drop-symbols", "--no-finds"]
    result = tool.json(crash("attention-layer"), "-o", "out.mlir", *options)
    assert result["ops"]["after"] < result["ops"]["before"]
    assert result["input_rate"] is None
    assert ("crash moves" in str(result["notes"])) == (result["failure"]["signal"] == signal.SIGBUS)


def test_a_hang_says_that_its_minimum_depends_on_the_limit(tool):
    done = tool("bisect", crash("bytecode-vm"), "--timeout", 0.3)
    assert "depends on the limit" in done.stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_best_result_so_far(tool, number):
    process = tool.start(crash("bytecode-vm"), "-o", "out.mlir", "--timeout", 0.5)
    next(line for line in process.stderr if " ops" in line)
    # Twice, as `timeout` does.
    process.send_signal(number)
    time.sleep(0.005)
    process.send_signal(number)
    assert "stopped early" in process.communicate()[0]
    assert process.returncode == 130
    assert tool.failure("out.mlir", "--timeout", 0.3)["kind"] == "hang"


def test_max_time_leaves_the_best_result_so_far(tool):
    result = tool.json(crash("bytecode-vm"), "-o", "out.mlir", "--timeout", 0.5, "--max-time", 2)
    assert result["stopped_early"]
    assert tool.failure("out.mlir", "--timeout", 0.3)["kind"] == "hang"


def test_progress_is_live_in_a_terminal_and_plain_in_a_log(tool):
    arguments = [crash("bytecode-vm"), "-o", "out.mlir", "--timeout", 0.3, "--max-time", 2]
    assert "\r" not in tool(*arguments).stderr
    ours, theirs = pty.openpty()
    tool.env["TERM"] = "xterm"
    tool.start(*arguments, stderr=theirs).communicate()
    shown = os.read(ours, 1 << 16).decode()
    assert "\r\x1b[K" in shown
    assert re.search(r"\d+ ops, 1 pass +[a-z-]+ +\d+ trials \(\d+/s\)", shown)


def test_verbose_says_what_is_chosen_and_why_each_candidate_is_turned_down(tool):
    plain = tool(crash("histogram-equalizer"), "-o", "plain.mlir", "-j", 1)
    assert "detail:" not in plain.stderr
    done = tool(crash("histogram-equalizer"), "-o", "out.mlir", "-j", 1, "-v", "--json")
    assert tool.read("out.mlir") == tool.read("plain.mlir")
    for said in (
        "Oracle: crash",
        "Pipeline: builtin.module(",
        "kept",
        "it passes",
        "it is invalid",
    ):
        assert said in done.stderr
    # A candidate that comes twice is tried once, and a few are tried ahead in vain.
    assert done.stderr.count("turned down") > json.loads(done.stdout)["trials"] / 2


@pytest.mark.parametrize("name", ["histogram-equalizer", "quantize-transpose"])
def test_strict_stops_at_an_invalid_candidate_and_lets_safe_moves_through(tool, name):
    safe = "isolate-pass,drop-passes,drop-locations,advance-ir,drop-arguments,rename-symbols"
    assert tool.json(crash(name), "-o", "out.mlir", "--strict", "--moves", safe)["trials"] > 2
    said = tool(crash(name), "-o", "out.mlir", "--strict", code=2).stderr
    assert re.search(r"the move [a-z-]+ made an invalid candidate: invalid input: \S", said)
    assert tool.failure("out.mlir")


@pytest.mark.parametrize("name", ["radix-sort", "paged-decode-attention"])
def test_these_reductions_make_no_invalid_candidate(tool, name):
    tool(crash(name), "-o", "out.mlir", "--strict")
    assert tool.failure("out.mlir")


def test_a_script_keeps_its_own_search_path_behind_the_compilers(tool):
    tool.env["PYTHONPATH"] = "own"
    script = tool.script("check", 'test "$PYTHONPATH" = captured:own')
    flags = ["--env", "PYTHONPATH=captured", "--moves", "drop-passes"]
    assert tool.json(crash("radix-sort"), "-o", "out.mlir", "--test", script, *flags)["trials"] > 0
