"""The program in a shell: help, version, colour and completion."""

import os
import pty
import re
import subprocess

import pytest
from driver import PROGRAM, crash


def commands(tool):
    listed = tool("--help").stdout.split("Commands")[1].split("Examples")[0]
    return re.findall(r"^  (\w+) ", listed, re.MULTILINE)


def test_every_help_has_examples_whose_options_exist(tool):
    assert {"replay", "triage", "fuzz", "doctor"} <= set(commands(tool))
    for command in [[], *([name] for name in commands(tool))]:
        options, examples = tool(*command, "--help").stdout.split("Examples:\n")
        assert " ".join(["tri-reduce", *command]) in examples
        assert all(option in options for option in re.findall(r" (--[\w-]+)", examples))


def test_the_version_names_the_builtin_mlir(tool):
    builtin = tool.json("doctor")["findings"][0]["name"]
    assert re.fullmatch(rf"tri-reduce \d+\.\d+\.\d+ \({builtin}\)\n", tool("--version").stdout)


def test_no_colour_reaches_a_terminal_even_from_a_compiler(tool):
    tool.env.update(TERM="xterm", NO_COLOR="1")
    gaudy = tool.script("gaudy-opt", 'mlir-opt-22 --color "$@"')
    ours, theirs = pty.openpty()
    arguments = ["replay", crash("histogram-equalizer"), "--opt", gaudy]
    tool.start(*arguments, stdout=theirs, stderr=theirs).communicate()
    shown = os.read(ours, 1 << 16).decode()
    assert "cannot find callee" in shown
    assert not re.search(r"\x1b\[[\d;]*m", shown)


def typed(tool, shell, line):
    """What a real shell makes of `line` and a tab."""
    tool.env.update(PATH=f"{PROGRAM.parent}:{tool.env['PATH']}", HOME=str(tool.folder), TERM="dumb")
    if shell == "fish":
        command = ["fish", "-c", "tri-reduce completion fish | source; complete -C $argv[1]", line]
        done = subprocess.run(
            command, cwd=tool.folder, env=tool.env, capture_output=True, text=True
        )
        return done.stdout.split()[0]
    start = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}[shell]
    setup = "autoload compinit; compinit -u; " if shell == "zsh" else ""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    command = ["setsid", "--ctty", "--wait", *start]
    process = subprocess.Popen(command, cwd=tool.folder, env=tool.env, **streams)
    keys = f"{setup}source <(tri-reduce completion {shell})\n"
    os.write(ours, f"{keys}{line}\t\x01echo >typed \nexit\n".encode())
    process.wait(60)
    return tool.read("typed").split()[-1]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("tri-reduce tria", "triage"),
        ("tri-reduce cras", "crash.mlir"),
        ("tri-reduce crash.mlir --list-m", "--list-moves"),
        ("tri-reduce fuzz --shuf", "--shuffle-passes"),
        ("tri-reduce replay --oracle misc", "miscompile"),
        ("tri-reduce replay cras", "crash.mlir"),
    ],
)
def test_completion(tool, shell, line, word):
    tool.write("crash.mlir", "")
    assert typed(tool, shell, line) == word
