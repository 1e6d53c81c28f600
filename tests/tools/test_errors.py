"""Each mistake gets its exit code, and a message with the cause and the next step."""

import pytest
from driver import crash, reproducer

WHOLE = crash("radix-sort").read_text()
PLAIN = WHOLE.split("{-#")[0]


@pytest.mark.parametrize(
    ("contents", "code", "cause", "advice"),
    [
        ("", 2, "empty", "Give the reproducer"),
        (bytes(range(256)), 2, "binary", "unpack it"),
        (WHOLE.encode("utf-16-le"), 2, "binary", "UTF-16 with no byte order mark"),
        (b"ML\xefR\x0dbroken", 2, "damaged or cut off", "Copy the file again"),
        ("Dear maintainers, it broke.\n", 2, "MLIR", "Give the reproducer"),
        (WHOLE[: len(WHOLE) // 2], 2, "cut off", "Copy the reproducer again"),
        (WHOLE[:-20], 2, "cut off", "Copy the reproducer again"),
        (PLAIN, 2, "no pipeline", "--pipeline"),
        (
            reproducer("func.func @f() { nonsense }", "cse"),
            2,
            "in.mlir:1: the input does not parse",
            "--opt",
        ),
        (reproducer(PLAIN, "cse("), 2, "pipeline does not parse", "A pipeline looks like"),
        (reproducer(PLAIN, "canonicalize{max-iterations=many}"), 2, "refuses", "--pipeline"),
        (reproducer(PLAIN, "cse"), 1, "does not fail", "--opt"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_input(tool, contents, code, cause, advice):
    tool.write("in.mlir", contents)
    done = tool("in.mlir", code=code)
    assert cause in done.stderr
    assert advice in done.stderr
    assert not done.stdout
    assert [path.name for path in tool.folder.iterdir()] == ["in.mlir"]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--python", "/no/python"], 3, "no Python interpreter"),
        (["--python", "/usr/bin/python3"], 3, "pip install triton"),
        (["--opt", "no-such-opt"], 3, "no program no-such-opt"),
        (["--opt", "true"], 3, "does not behave like mlir-opt"),
        (["-o", "no/folder/out.mlir"], 2, "cannot write"),
        (["-o", "."], 2, "it is a folder"),
        (["-o", "in.mlir"], 2, "is the input"),
        (["-j", "0"], 2, "--help"),
        (["--timeout", "soon"], 2, "--help"),
        (["--moves", "nonsense"], 2, "--list-moves"),
    ],
)
def test_bad_options(tool, arguments, code, said):
    tool.write("in.mlir", WHOLE)
    assert said in tool("in.mlir", *arguments, code=code).stderr
    assert tool.read("in.mlir") == WHOLE


def test_a_missing_input_is_an_error_in_json_too(tool):
    result = tool.json("absent.mlir", code=2)
    assert "absent.mlir" in result["error"]


def test_no_triton_anywhere(tool):
    tool.env = {"PATH": "/nowhere", "HOME": str(tool.folder)}
    said = tool("replay", crash("paged-decode-attention"), code=3).stderr
    assert "no Triton was found" in said
    assert "pip install triton" in said
