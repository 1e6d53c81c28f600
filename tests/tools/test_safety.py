"""Odd paths, and inputs that try to act."""

import re
import shlex
import shutil
import subprocess

import pytest
from driver import PROGRAM, crash, reproducer

EMPTY = "func.func @f() { return }"
SNAPSHOT = "snapshot-op-locations{filename=written}"
SCRIPT = """module attributes {transform.with_named_sequence} {
  func.func @f() { return }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.apply_registered_pass "snapshot-op-locations"
      with options = { "filename" = "written" } to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}"""


ESCAPED = re.sub(
    r"transform.apply_registered_pass .*\n.*%f",
    r'"transform.apply_registered\\5Fpass"(%f) <{pass_name = "snapshot-op-locations", options = {filename = "written"}}>',
    SCRIPT,
)


@pytest.mark.parametrize("name", ["a b", 'it\'s "x"', "größe 核", "-n", "$(touch x);`touch x`"])
def test_odd_paths(tool, name):
    tool.write(f"{name}/{name}.mlir", crash("radix-sort").read_text())
    result = tool.json(f"./{name}/{name}.mlir", f"--report={name}.md")
    assert (tool.folder / name / f"{name}.reduced.mlir").exists()
    assert "promote-buffers" in tool.read(f"{name}.md")
    command = result["replay"].replace("tri-reduce", shlex.quote(str(PROGRAM)), 1)
    assert subprocess.run(command, shell=True, cwd=tool.folder, capture_output=True).returncode == 1
    assert len(tool.json("triage", f"./{name}", f"--store={name}.store")["buckets"]) >= 1
    assert not (tool.folder / "x").exists()


def test_the_program_itself_may_lie_at_an_odd_path(tool):
    place = tool.folder / "a b:ü"
    shutil.copytree(PROGRAM.parent.parent / "lib", place / "lib")
    (place / "bin").mkdir()
    program = shutil.copy(PROGRAM, place / "bin")
    done = subprocess.run([program, "replay", crash("attention-layer")], capture_output=True)
    assert b"SIGSEGV" in done.stdout


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize("option", ["-o", "--report", "--lit"])
def test_an_output_that_is_the_input_through_a_link(tool, link, option):
    path = tool.write("in.mlir", crash("radix-sort").read_text())
    getattr(tool.folder / "other", link)(path)
    assert "is the input" in tool("in.mlir", option, "other", code=2).stderr
    assert path.read_text() == crash("radix-sort").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "// RUN: touch x; mlir-opt %s --cse $(touch x) -o x | tee x",
        "// RUN: mlir-opt %s --cse --load-pass-plugin=x --mlir-pass-pipeline-crash-reproducer=x",
        "0.\tProgram arguments: mlir-opt --cse -o x `touch x`",
    ],
)
def test_a_command_in_an_input_is_only_read(tool, line):
    tool.write("in.mlir", f"{line}\nmodule {{\n{EMPTY}\n}}\n")
    assert "builtin.module(cse)" in tool("extract", "in.mlir").stdout
    tool("replay", "in.mlir")
    assert not (tool.folder / "x").exists()


@pytest.mark.parametrize(
    "text",
    [
        reproducer(EMPTY, SNAPSHOT),
        reproducer(EMPTY, "composite-fixed-point-pass{max-iterations=1 pipeline=" + SNAPSHOT + "}"),
        reproducer(EMPTY, "snapshot-op-locations{filename={ written}}"),
        reproducer(EMPTY, "snapshot-op-locations{filename='written'}"),
        f"// RUN: mlir-opt %s --snapshot-op-locations=filename=written\n{EMPTY}\n",
        reproducer(SCRIPT, "transform-interpreter"),
        reproducer(ESCAPED, "transform-interpreter"),
    ],
    ids=["plain", "nested", "braces", "quotes", "run-line", "transform-script", "escaped"],
)
def test_an_option_that_writes_needs_consent(tool, text):
    tool.write("in.mlir", text)
    for command in (["replay"], [], ["fuzz", "--store", "s", "--rounds", 1]):
        assert "--trust-pass-options" in tool(*command, "in.mlir", code=2).stderr
    (check,) = tool.json("triage", "in.mlir")["inputs"][0]["replays"]
    assert check["status"] == "cannot-replay"
    assert not list(tool.folder.glob("*written*"))
    tool.start("replay", "in.mlir", "--trust-pass-options").communicate()
    assert list(tool.folder.glob("*written*"))


def test_an_option_that_runs_a_program_needs_consent(tool):
    tool.write("in.mlir", reproducer(EMPTY, "gpu-module-to-binary{toolkit=tools}"))
    assert "toolkit=tools" in tool("replay", "in.mlir", code=2).stderr


def test_harmless_options_and_the_users_own_need_none(tool):
    harmless = "gpu-module-to-binary{opts= toolkit=},tosa-attach-target{profiles=pro_int}"
    tool("replay", tool.write("in.mlir", reproducer(EMPTY, harmless)))
    tool("replay", "in.mlir", "--pipeline", SNAPSHOT)
    assert (tool.folder / "written").exists()


def test_an_input_in_a_folder_or_named_by_a_log_is_never_replaced(tool):
    text = crash("radix-sort").read_text()
    tool.write("in/crash.mlir", text)
    tool.write("in/tool.log", "0.\tProgram arguments: mlir-opt --cse crash.mlir\n")
    for command in (
        ["in", "-o"],
        ["in/tool.log", "-o"],
        ["triage", "in", "--store", "s", "--html"],
    ):
        assert "is the input" in tool(*command, "in/crash.mlir", code=2).stderr
    assert tool.read("in/crash.mlir") == text


def test_an_empty_store_path_is_refused(tool):
    assert "it is empty" in tool("triage", crash("radix-sort"), "--store", "", code=2).stderr
