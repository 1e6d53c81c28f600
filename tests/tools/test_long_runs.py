"""Faults in a long run, and what each way of ending leaves behind."""

import contextlib
import itertools
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from driver import CASES, PROGRAM, ROOT, case, crash

HANG = [crash("bytecode-vm"), "-o", "out.mlir", "--timeout", 0.5]
FEW_MOVES = ["--moves", "isolate-pass,drop-symbols,erase-ops"]
# Leaves a child in its group, a daemon, and a temporary file.
MESSY = "sleep 600 &\nsetsid sleep 600 &\nmktemp >/dev/null\necho >>started\n"


@pytest.fixture(autouse=True)
def own_temporary_folder(tool):
    (tool.folder / "tmp").mkdir()
    tool.env["TMPDIR"] = str(tool.folder / "tmp")


def processes(tool):
    """The names of those that this test has started, however indirectly, by pid."""
    found = {}
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if tool.env["TMPDIR"].encode() in (path / "environ").read_bytes():
                found[int(path.name)] = (path / "comm").read_text().strip()
    return found


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def leftovers(tool):
    files = [*tool.folder.glob("tmp/*"), *tool.folder.glob("core*"), *tool.folder.glob("*.tmp*")]
    return [*processes(tool).values(), *files]


def allow_core_files():
    resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)


def on_hang_up(action):
    """For preexec_fn: the tests themselves may be running under nohup."""
    return lambda: signal.signal(signal.SIGHUP, action)


@pytest.mark.parametrize("name", ["attention-layer", "ema-observer"])
def test_a_normal_end_leaves_nothing(tool, name):
    oracle = ["--oracle", case(name).get("oracle", "crash")]
    process = tool.start(crash(name), "-o", "out.mlir", *oracle, preexec_fn=allow_core_files)
    process.communicate()
    assert process.returncode == 0
    assert leftovers(tool) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize("starter", ["script", "program"])
def test_a_signal_leaves_no_grandchild(tool, starter, number):
    script = tool.script("messy", MESSY + "wait")
    arguments = [crash("radix-sort"), "--test", script] if starter == "script" else ["--", script]
    if starter == "program":
        script.write_text(script.read_text().replace("mktemp", "true"))
    process = tool.start("-o", "out.mlir", *arguments, preexec_fn=on_hang_up(signal.SIG_DFL))
    wait_for((tool.folder / "started").exists)
    # A child has the script's name from its fork until its exec.
    wait_for(lambda: list(processes(tool).values()).count("sleep") == 2)
    process.send_signal(number)
    process.communicate()
    if number == signal.SIGKILL:
        wait_for(lambda: not leftovers(tool))
    assert process.returncode == (-number if number == signal.SIGKILL else 130)
    assert leftovers(tool) == []


def test_under_nohup_a_hang_up_does_not_end_the_run(tool):
    # The script's parent is the program.
    script = tool.script("hang up", 'kill -HUP $PPID\ngrep -q scf.for "$1"')
    arguments = [crash("radix-sort"), "-o", "out.mlir", "--test", script, *FEW_MOVES]
    for action, code in [(signal.SIG_IGN, 0), (signal.SIG_DFL, 130)]:
        process = tool.start(*arguments, preexec_fn=on_hang_up(action))
        said = process.communicate()[1]
        assert process.returncode == code, said


def test_after_a_kill_the_output_is_a_place_to_go_on_from(tool):
    process = tool.start(*HANG)
    output = tool.folder / "out.mlir"
    wait_for(lambda: output.exists() and output.read_text().count("\n") < 100)
    process.kill()
    process.communicate()
    wait_for(lambda: not processes(tool))
    result = tool.json("out.mlir", "--timeout", 0.3, "--max-time", 2)
    assert result["failure"]["kind"] == "hang"
    assert result["ops"]["after"] <= result["ops"]["before"] < 100


@pytest.mark.parametrize(
    ("name", "worker"),
    [("attention-layer", "tri-reduce-mlir"), ("int8-affinity-matmul", "python3")],
)
def test_killed_workers_and_servers_are_replaced(tool, name, worker):
    tool(crash(name), "-o", "calm.mlir")
    process = tool.start(crash(name), "-o", "out.mlir")
    wait_for((tool.folder / "out.mlir").exists)
    victims = [pid for pid, command in processes(tool).items() if command == worker]
    assert victims
    for pid in victims:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    said = process.communicate()[1]
    assert process.returncode == 0, said
    assert tool.read("out.mlir") == tool.read("calm.mlir")


@pytest.mark.parametrize(
    "fault",
    ["kill -9 $$", "exec yes", "exec yes >&2", "exec tail /dev/zero", MESSY + "kill -SEGV $$"],
    ids=["killed", "floods-stdout", "floods-stderr", "out-of-memory", "forks"],
)
def test_a_compiler_that_misbehaves_on_some_candidates(tool, fault):
    # The real compiler, but for some of the candidates in generic form.
    faulty = tool.script(
        "faulty-opt",
        'ir=$(cat)\ncase "$ir" in \\"builtin.module*) echo >>runs\n'
        f"case $(wc -l <runs) in 6|9) echo >>faults\n{fault};; esac;; esac\n"
        'printf %s "$ir" | mlir-opt-22 "$@"',
    )
    options = ["--opt", faulty, "--memory-limit", 200, "-j", 1, *FEW_MOVES]
    result = tool.json(crash("radix-sort"), "-o", "out.mlir", *options)
    assert tool.read("faults") == "\n\n"
    assert result["ops"]["after"] < result["ops"]["before"] / 4
    assert tool.failure("out.mlir")["pass"] == "promote-buffers-to-stack"
    assert leftovers(tool) == []


def test_a_stop_does_not_write_what_the_compiler_misprints(tool):
    # The real compiler, but it misprints candidates, and is slow to confirm or to try them.
    faulty = tool.script(
        "faulty-opt",
        'ir=$(cat)\ncase "$* $ir" in *run-reproducer*misprint*) sleep 600;;\n'
        '*"builtin.module()"*\\"func.func\\"*) echo misprint;;\n'
        '*\\"func.func\\"*) echo >>trials; [ $(wc -l <trials) != 4 ] || { kill $PPID; sleep 600; };; esac\n'
        'printf %s "$ir" | mlir-opt-22 "$@"',
    )
    options = ["--opt", faulty, "-j", 1, *FEW_MOVES]
    result = tool.json(crash("radix-sort"), "-o", "out.mlir", *options, code=130)
    assert not any("cannot print the input" in note for note in result["notes"])
    assert tool.failure("out.mlir")["pass"] == "promote-buffers-to-stack"


def test_an_upgrade_of_the_program_does_not_end_its_run(tool):
    program = tool.folder / "bin/tri-reduce"
    program.parent.mkdir()
    shutil.copy(PROGRAM, program)
    (tool.folder / "lib").symlink_to(PROGRAM.resolve().parents[1] / "lib")
    upgrade = tool.script("upgrade", f'rm "{program}"\ncat "$1" >&2\nexit 1')
    command = [program, "-o", "out.mlir", "--", upgrade, crash("radix-sort")]
    subprocess.run(command, cwd=tool.folder, env=tool.env, check=True)
    assert not program.exists()


def test_a_full_disk_keeps_the_last_good_result(tool):
    with tool.disk_full_after(1):
        done = tool(crash("radix-sort"), "-o", "out.mlir", code=2)
    assert "cannot write out.mlir: No space left" in done.stderr
    assert tool.failure("out.mlir")["pass"] == "promote-buffers-to-stack"
    assert leftovers(tool) == []


@pytest.mark.parametrize(
    "command", [["extract", CASES / "radix-sort/crash.mlir"], ["--list-moves"]]
)
def test_a_full_disk_under_stdout(tool, command):
    with open("/dev/full", "w") as full:
        process = tool.start(*command, stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


@pytest.mark.parametrize("limit", range(4, 22))
@pytest.mark.parametrize("command", [["-o", "out.mlir"], ["triage", "--store", "store"]])
def test_too_few_descriptors_give_a_message_and_never_a_pass(tool, command, limit):
    process = tool.start(
        *command,
        crash("radix-sort"),
        "-j",
        1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit)),
    )
    # This returns only once the sweeper has let go of the pipes too.
    shown, said = process.communicate(timeout=60)
    if process.returncode == 0:
        assert "promote-buffers-to-stack" in shown
    else:
        assert (process.returncode, "ulimit -n" in said) == (3, True), said
    assert leftovers(tool) == []


@pytest.mark.parametrize("command", [["-o", "out/ir.mlir"], ["triage", "--store", "out"]])
def test_any_call_that_lacks_a_descriptor_gives_a_message_or_the_same_result(tool, command):
    out, refused = tool.folder / "out", tool.folder / "refused"
    tool.env["LD_PRELOAD"] = str(ROOT / "build/tests/libno-descriptor.so")
    results, messages = set(), 0
    for call in itertools.count(1):
        out.mkdir()
        tool.env["NO_DESCRIPTOR_AT"] = str(call)
        process = tool.start(*command, crash("radix-sort"), "-j", 1)
        said = process.communicate(timeout=60)[1]
        if process.returncode == 0:
            (result,) = out.rglob("*.mlir")
            results.add((result, result.read_text()))
        else:
            assert (process.returncode, "ulimit -n" in said) == (3, True), f"call {call}: {said}"
            messages += 1
        assert leftovers(tool) == []
        if not refused.exists():
            break
        refused.rmdir()
        shutil.rmtree(out)
    assert len(results) == 1
    assert messages > 10


@pytest.mark.parametrize(
    "arguments",
    [
        ["replay", "fifo"],
        ["triage", "fifo"],
        ["run", CASES.parent / "kernels/softmax/kernel.ttir", "--launch", "fifo"],
        ["extract", crash("radix-sort"), "-o", "fifo"],
    ],
    ids=["input", "batch", "launch", "output"],
)
def test_one_signal_ends_the_wait_for_a_fifo(tool, arguments):
    os.mkfifo(tool.folder / "fifo")
    process = tool.start(*arguments)
    with pytest.raises(subprocess.TimeoutExpired):
        process.communicate(timeout=1)
    process.terminate()
    process.communicate(timeout=60)
    assert process.returncode == 130


def test_a_fifo_whose_other_end_comes_late_is_read_and_written_whole(tool):
    for name in ("in", "out"):
        os.mkfifo(tool.folder / name)
    process = tool.start("extract", "in", "-o", "out")
    time.sleep(0.3)
    tool.write("in", crash("radix-sort").read_text())
    time.sleep(0.3)
    assert tool.read("out") == tool("extract", crash("radix-sort")).stdout
    process.communicate()
    assert process.returncode == 0


def test_a_cancelled_job_keeps_its_result_though_every_process_is_signalled(tool):
    script = tool.script("slow", 'echo >>started\nsleep 0.1\ngrep -q scf.for "$1"')
    process = tool.start(crash("radix-sort"), "--test", script, "-o", "out.mlir", "-j", 2)
    started = tool.folder / "started"
    wait_for(lambda: started.exists() and len(started.read_text()) > 8)
    process.terminate()
    for pid in processes(tool).keys() - {process.pid}:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
    shown, said = process.communicate()
    assert (process.returncode, "wrote" in shown) == (130, True), said
    assert "scf.for" in tool.read("out.mlir")


@pytest.mark.parametrize("limit", [13, 16, 19])
def test_an_input_that_the_machine_could_not_reduce_is_taken_up_again(tool, limit):
    command = ["triage", crash("radix-sort"), "--store", "store", "-j", 2]
    process = tool.start(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    )
    said = process.communicate(timeout=60)[1]
    assert (process.returncode, "ulimit -n" in said) == (3, True), said
    assert tool.json(*command)["buckets"][0]["reproducer"]
