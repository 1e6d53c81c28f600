"""Odd paths, and inputs that try to act."""

import re
import shlex
import shutil
import subprocess

import pytest
from driver import PROGRAM, crash, reproducer

EMPTY = "func.func @f() { return }"
CALLS = f"{EMPTY}\nfunc.func @g() {{ call @f() : () -> () return }}"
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


def nested(pipeline):
    return "composite-fixed-point-pass{pipeline={" + pipeline + "}}"


@pytest.mark.parametrize(
    "flags", [[], ["--opt", "mlir-opt-22"], ["--opt", "mlir-opt-19"]], ids=["builtin", "22", "19"]
)
@pytest.mark.parametrize(
    "pipeline",
    [
        nested(r"snapshot-op-locations{filename\0B=tag}"),
        nested(r"snapshot-op-locations{filename=\0Ctag}"),
        nested(r"snapshot-op-locations{filename=\0Atag}"),
        nested(nested(r"snapshot-op-locations{filename=\09tag}")),
        nested(r"snapshot-op-locations{\22filename\22=tag}"),
        "snapshot-op-locations{{filename}=tag}",
        r"inline{default-pipeline=snapshot-op-locations{filename=\0Dtag}}",
        r"inline{op-pipelines=func.func(snapshot-op-locations{filename=\0Btag})}",
    ],
)
def test_an_option_that_only_mlir_reads_as_a_file_needs_consent(tool, pipeline, flags):
    tool.write("in.mlir", reproducer(CALLS, pipeline))
    tool.write("tag", "precious")
    assert "--trust-pass-options" in tool("replay", "in.mlir", *flags, code=2).stderr
    (check,) = tool.json("triage", "in.mlir", *flags)["inputs"][0]["replays"]
    assert "--trust-pass-options" in check["reason"]
    assert tool.read("tag") == "precious"
    # With consent it does write, so the refusal was needed.
    tool.start("replay", "in.mlir", "--trust-pass-options", *flags).communicate()
    assert tool.read("tag") != "precious"


@pytest.mark.parametrize("how", ["script", "fuzz"])
def test_a_script_and_the_fuzzer_need_the_same_consent(tool, how):
    tool.write("in.mlir", reproducer(CALLS, nested(r"snapshot-op-locations{filename=\0Ctag}")))
    script = tool.script("run.sh", 'mlir-opt-22 --run-reproducer "$1"')
    command = ["--test", script] if how == "script" else ["fuzz", "--store", "s", "--rounds", 1]
    assert "--trust-pass-options" in tool(*command, "in.mlir", code=2).stderr
    assert not (tool.folder / "tag").exists()


@pytest.mark.parametrize("flags", [[], ["--opt", "mlir-opt-22"]], ids=["builtin", "opt"])
def test_harmless_nested_pipelines_need_no_consent(tool, flags):
    inline = "inline{default-pipeline=canonicalize{top-down=false} op-pipelines=func.func(cse)}"
    pipeline = f"{nested('cse,canonicalize{max-iterations=2}')},{inline}"
    assert (
        "passes"
        in tool("replay", tool.write("in.mlir", reproducer(CALLS, pipeline)), *flags).stdout
    )


def test_a_log_cannot_name_a_private_file_as_its_ir(tool):
    private = tool.write("private/settings.py", 'TOKEN = "made-up"\n')
    tool.write("in.log", f"0.\tProgram arguments: mlir-opt --cse {private}\n")
    done = tool("extract", "in.log", code=2)
    assert "made-up" not in done.stdout + done.stderr


CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u202e]|^\\s*::", re.MULTILINE)
FORGED = "a\n::error::forged\r\x1b[2J\x9b2J\u2028\u202e"


@pytest.mark.parametrize("json", [[], ["--json"]], ids=["text", "json"])
def test_no_control_character_of_a_name_or_an_input_is_printed(tool, json):
    crashing = tool.write(f"in/{FORGED}.mlir", crash("radix-sort").read_text())
    broken = tool.write(f"in/{FORGED}-broken.mlir", reproducer("func.func @f() { x\x9by }", "cse"))
    tool.write(f"in/{FORGED}.log", "::error::unsupported \x9b\nLLVM ERROR: bad \x9b2J \u202e\n")
    tool.write(f"in/{FORGED}.bin", bytes(range(256)))
    for command in (
        ["triage", "in", "-v"],
        ["triage", "in", "--store", "store"],
        ["status", "--store", "store"],
        ["mark", "--store", "store", FORGED, "https://example.org/7"],
        ["fuzz", "in", "--store", "other", "--rounds", 1],
        [crashing, "-v", "--report", f"{FORGED}.md"],
        ["replay", "in"],
        ["replay", broken],
        ["replay", f"absent-{FORGED}"],
        ["replay", crashing, "--python", FORGED, "--python", FORGED],
        ["extract", crashing, "-o", f"{FORGED}.out"],
    ):
        # Text mode would turn a carriage return into a newline.
        printed = b"".join(tool.start(*command, *json, text=False).communicate()).decode()
        assert printed
        assert not CONTROL.search(printed), command
    assert not CONTROL.search(tool("status", "--store", "store", "--summary", "-").stdout)


def test_ir_that_goes_to_stdout_keeps_its_meaning_without_controls(tool):
    ir = 'func.func @f() attributes {a.b = "\x07[2J\x9b"} { return } // \x07'
    shown = tool("extract", tool.write("in.mlir", ir)).stdout
    assert not CONTROL.search(shown)
    printed = subprocess.check_output(["mlir-opt-22"], input=shown, text=True)
    assert r'a.b = "\07[2J\C2\9B"' in printed


def test_a_file_name_starts_no_line_of_a_page(tool):
    tool.write("in/a\n::error::forged.mlir", crash("radix-sort").read_text())
    tool("triage", "in", "--store", "store")
    page = tool("status", "--store", "store", "--html", "-").stdout
    assert "::error::forged" in page
    assert "\n::error::" not in page
