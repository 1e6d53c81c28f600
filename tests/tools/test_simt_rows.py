"""Each row of the emulator's tables, on its worker alone."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import TORCH
from simt_rows import amd, llvm, nvidia
from simt_rows.harness import FORMATS, THREADS, WORKER, Case, assembly, call, encoded, words

CASES = llvm.CASES + nvidia.CASES + amd.CASES


def name_of(case):
    functions, mnemonics = case.names()
    return max(mnemonics or functions, key=len)


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_a_row_does_what_the_manual_says(case):
    reply, blobs = case.emulate()
    assert reply["refusal"] == ""
    assert reply["wrong_conversion"] is None
    if case.stops:
        assert case.stops in reply["stop"]["message"]
        return
    assert reply["stop"] is None
    *_, output, printed, probes = blobs
    assert printed.decode().endswith(case.prints)
    if case.want is not None:
        case.check(output)
    if "probed_block" in case.request:
        records = np.frombuffer(probes, "u4").reshape(THREADS, 6)
        assert records[5].tolist() == [1, 0, 5, 5, case.inputs[0].view("u4")[5], 0]


@pytest.mark.parametrize(
    ("table", "cases", "part"),
    [
        ("llvm", llvm.CASES, 0),
        ("nvidia", nvidia.CASES, 0),
        ("ptx", nvidia.CASES, 1),
        ("amd", amd.CASES, 0),
        ("gcn", amd.CASES, 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_row_has_a_case(table, cases, part):
    rows = json.loads(subprocess.check_output([WORKER, "--list-rows"]))[table]
    names = {name for case in cases for name in case.names()[part]}
    reached = {next((row for row in rows if re.fullmatch(row, name)), None) for name in names}
    assert len(rows) > 5
    assert [row for row in rows if row not in reached] == []


def test_nvidias_cases_hold_on_a_gpu(gpus):
    if "cuda" not in gpus:
        pytest.skip("there is no GPU for --device cuda")
    subprocess.run([TORCH, "-m", "simt_rows.on_gpu"], cwd=Path(__file__).parent, check=True)


@pytest.mark.parametrize("name", ["e4m3", "e5m2"])
def test_each_tie_of_a_format_and_its_neighbours_round_to_the_nearest(name):
    numbers = FORMATS[name][:128]
    ties = np.resize(((numbers[1:] + numbers[:-1]) / 2)[np.isfinite(numbers[1:])], THREADS)
    for direction in (-np.inf, np.inf):
        near = np.nextafter(ties.astype("f4"), np.float32(direction))
        want = words(np.stack([encoded(-near, name), encoded(ties, name)], 1), "i2")
        text = f"cvt.rn.satfinite.{name}x2.f32 $0, $1, $2;"
        case = assembly(text, ties.astype("f4"), -near, want=want)
        case.check(case.emulate()[1][-3])


@pytest.mark.parametrize(
    ("case", "named"),
    [
        (
            call("llvm.amdgcn.fdot2.f32.f8", amd.A, want=amd.A).on(amd.MI300),
            "the function llvm.amdgcn.fdot2.f32.f8",
        ),
        (
            call("llvm.amdgcn.ds.bpermute", amd.A, amd.A, want=amd.A),
            "the function llvm.amdgcn.ds.bpermute",
        ),
        (call("__nv_nothing", amd.X, want=amd.X), "the function __nv_nothing"),
        (amd.dpp(0x170, amd.A), "the function llvm.amdgcn.update.dpp.i32 with the control 368"),
        (assembly("add.sat.s32 $0, $1, $1;", amd.A, want=amd.A), "the PTX instruction add.sat.s32"),
        (
            assembly("mov.u32 $0, %smid;", want=amd.A),
            "the PTX instruction mov.u32 with the operand %smid",
        ),
        (
            assembly("add.s32 $0, $1;", amd.A, want=amd.A),
            "the PTX instruction add.s32 with so few operands",
        ),
        (assembly("again: @$1 bra again;", amd.A > 0, want=amd.A), "a loop in inline PTX"),
        (
            assembly("v_mov_b32 $0, $1", amd.A, want=amd.A, target=amd.MI300),
            "the instruction v_mov_b32",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_row_matches_in_full_is_refused_by_name(case, named):
    assert case.emulate()[0]["refusal"] == named


def from_buffer(resource):
    load = f"%r = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32({amd.PLACE})"
    return Case(resource + load, [amd.QUADS], amd.QUADS, target=amd.MI300)


def ptx(text):
    return assembly(text, amd.A, amd.A > 0, want=amd.A)


NOT_GUESSED = {
    "permlane32.swap with the target hip:gfx942, which lacks it": amd.swapped(32).on(amd.MI300),
    "e4m3x2.f32 with the target cuda:80, which lacks it": ptx(
        "cvt.rn.satfinite.e4m3x2.f32 $0, $1, $1;"
    ).on("cuda:80"),
    "the control 322": amd.dpp(0x142, amd.A).on(amd.RDNA3),
    "the flags 8388608": from_buffer(amd.RESOURCE.format(1600).replace("i32 0)", "i32 8388608)")),
    "a swizzled buffer": from_buffer(amd.RESOURCE.format(1600).replace("i16 0", "i16 -32768")),
    "only partly in range": from_buffer(amd.RESOURCE.format(24)),
    "min.f32 with so many operands": ptx("min.f32 $0, $1, $1, $1;"),
    "v_cvt_f16_f32 with so many operands": ptx("v_cvt_f16_f32 $0, $1, clamp").on(amd.MI300),
    "a list of that length": ptx("ld.shared.v2.b32 $0, [$1];"),
    "a carry that is set elsewhere": ptx("addc.u32 $0, $1, $1;"),
    "a second register named t in inline PTX": ptx("{ .reg .b32 t; { .reg .b32 t; } }"),
    "ignores the source": ptx("cp.async.ca.shared.global [$1], [$1], 4, $2;"),
    "test_wait.parity.shared.b64": ptx("mbarrier.test_wait.parity.shared.b64 $0, [$1], 0;"),
    "an address in the variable @table": Case(
        "load i64, ptr @table", [], head="@table = constant ptr @table"
    ),
}


@pytest.mark.parametrize("ending", NOT_GUESSED)
def test_a_form_that_a_row_does_not_model_is_refused(ending):
    assert NOT_GUESSED[ending].emulate()[0]["refusal"].endswith(ending)


def test_a_false_promise_of_disjoint_bits_gives_no_plausible_result():
    a, b = amd.A, amd.B
    case = Case("%r = or disjoint i32 %x0, %x1", [a, np.where(a > 0, b, b & ~a)], a)
    got = np.frombuffer(case.emulate()[1][-3], "i4")
    assert (got == a | b).tolist() == (a <= 0).tolist()
    assert not np.any((a > 0) & ((got == a ^ b) | (got == a + b)))


def test_a_member_of_a_struct_is_found_past_one_of_several_registers():
    kind = "{ <2 x i32>, i32, {} }"
    body = f"%s = insertvalue {kind} zeroinitializer, i32 7, 1\n%r = extractvalue {kind} %s, 0"
    case = Case(body, [], amd.PAIRS * 0)
    case.check(case.emulate()[1][-3])
