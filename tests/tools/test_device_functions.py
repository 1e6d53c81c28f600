"""Every function that the pinned wheels declare for libdevice and ocml, and inline PTX."""

import math
import re
import statistics
import struct
from fractions import Fraction

import numpy as np
import pytest
from driver import NEWEST, TRITON

DTYPE = r'core\.dtype\("(\w+)"\)'
DECLARATION = re.compile(rf'\(((?:\s*{DTYPE},?)+)\s*\):\s*\(\s*"(\w+)",\s*{DTYPE}')
MLIR = {"fp16": "f16", "fp32": "f32", "fp64": "f64", "int1": "i1"}
NORMAL = statistics.NormalDist()


def declarations(vendor):
    """Returns the symbol, the operand types and the result type of each overload."""
    found = set()
    for python in (TRITON, NEWEST):
        [path] = python.parents[1].glob(f"lib/*/*/triton/language/extra/{vendor}/libdevice.py")
        text = path.read_text()
        for operands, _, symbol, result in DECLARATION.findall(text):
            found.add((symbol, tuple(re.findall(DTYPE, operands)), result))
        assert set(re.findall(r'"(__\w+)"', text)) <= {symbol for symbol, _, _ in found}
    return sorted(found)


def numpy_type(name):
    return np.dtype(name.replace("fp", "float").removesuffix("1") if name != "int1" else "uint8")


def mean_over(function, end, steps=4000):
    return math.fsum(function((n + 0.5) * end / steps) for n in range(steps)) / steps


def bessel_j(n, x):
    return mean_over(lambda t: math.cos(n * t - x * math.sin(t)), math.pi)


def bessel_i(n, x):
    return mean_over(lambda t: math.exp(x * math.cos(t)) * math.cos(n * t), math.pi)


def bessel_y(n, x):
    """Uses Schläfli's integrals."""
    points, weights = np.polynomial.legendre.leggauss(200)
    t, u = (points + 1) * math.pi / 2, (points + 1) * 4
    tail = (np.exp(n * u) + (-1) ** n * np.exp(-n * u)) * np.exp(-x * np.sinh(u))
    return weights @ np.sin(x * np.sin(t) - n * t) / 2 - weights @ tail * 4 / math.pi


def recast(value, old, new):
    return struct.unpack(new, struct.pack(old, value))


def low_24(x):
    return (x & 0xFFFFFF) - (x & 0x800000) * 2


SAME_AS_PYTHON = "acos asin asinh atan atan2 atanh ceil copysign cos cosh erf erfc exp expm1 fabs floor fmod hypot isfinite isinf isnan ldexp lgamma log log10 log1p log2 pow remainder sin sinh sqrt tan tanh trunc"
MEANINGS = {
    **{name: getattr(math, name) for name in SAME_AS_PYTHON.split()},
    "abs llabs iabs": abs,
    "acosh": math.acosh,
    "cbrt": lambda x: x ** (1 / 3),
    "rcbrt": lambda x: x ** (-1 / 3),
    "rsqrt frsqrt": lambda x: x**-0.5,
    "exp2": lambda x: 2**x,
    "exp10": lambda x: 10**x,
    "fdim": lambda x, y: max(x - y, 0),
    "fdivide": lambda x, y: x / y,
    "finite": math.isfinite,
    "fma": lambda x, y, z: x * y + z,
    "ilogb logb": lambda x: math.frexp(x)[1] - 1,
    "powi pown": math.pow,
    "scalbn": math.ldexp,
    "tgamma": math.gamma,
    "rint nearbyint llrint": round,
    "round llround": lambda x: math.floor(x + 0.5),
    "saturate": lambda x: min(x, 1),
    "signbit": lambda x: x < 0,
    "nextafter": lambda x, y: x,
    "sinpi": lambda x: math.sin(math.pi * x),
    "cospi": lambda x: math.cos(math.pi * x),
    "norm3d norm4d": math.hypot,
    "rhypot rnorm3d rnorm4d": lambda *x: 1 / math.hypot(*x),
    "erfcx": lambda x: math.exp(x * x) * math.erfc(x),
    "erfinv": lambda x: NORMAL.inv_cdf((1 + x) / 2) / math.sqrt(2),
    "erfcinv": lambda x: NORMAL.inv_cdf(1 - x / 2) / math.sqrt(2),
    "normcdf": NORMAL.cdf,
    "normcdfinv": NORMAL.inv_cdf,
    "j0": lambda x: bessel_j(0, x),
    "j1": lambda x: bessel_j(1, x),
    "jn": bessel_j,
    "y0": lambda x: bessel_y(0, x),
    "y1": lambda x: bessel_y(1, x),
    "yn": bessel_y,
    "cyl_bessel_i0 i0": lambda x: bessel_i(0, x),
    "cyl_bessel_i1 i1": lambda x: bessel_i(1, x),
    "rcp64h": lambda x: recast(recast(1 / x, "d", "Q")[0] >> 32 << 32, "Q", "d")[0],
    "float_as_int float_as_uint": lambda x: recast(x, "f", "I")[0],
    "int_as_float uint_as_float": lambda x: recast(x % 2**32, "I", "f")[0],
    "double_as_longlong": lambda x: recast(x, "d", "Q")[0],
    "longlong_as_double": lambda x: recast(x, "q", "d")[0],
    "double2hiint": lambda x: recast(x, "d", "II")[1],
    "double2loint": lambda x: recast(x, "d", "II")[0],
    "hiloint2double": lambda high, low: recast(high << 32 | low % 2**32, "q", "d")[0],
    "brev": lambda x: int(f"{x % 2**32:032b}"[::-1], 2),
    "brevll": lambda x: int(f"{x % 2**64:064b}"[::-1], 2),
    "clz clz_u32": lambda x: 32 - x.bit_length(),
    "clzll clz_u64": lambda x: 64 - x.bit_length(),
    "popc popcll popcount_u32 popcount_u64": int.bit_count,
    "ffs ffsll": lambda x: (x & -x).bit_length(),
    "byte_perm": lambda x, y, s: sum(
        ((y % 2**32 << 32 | x % 2**32) >> 8 * (s >> 4 * n & 7) & 255) << 8 * n for n in range(4)
    ),
    "hadd uhadd": lambda x, y: (x + y) >> 1,
    "rhadd urhadd": lambda x, y: (x + y + 1) >> 1,
    "mulhi umulhi": lambda x, y: x * y >> 32,
    "mul64hi umul64hi": lambda x, y: x * y >> 64,
    "mul24": lambda x, y: low_24(x) * low_24(y),
    "umul24": lambda x, y: (x & 0xFFFFFF) * (y & 0xFFFFFF),
    "sad usad": lambda x, y, z: abs(x - y) + z,
}
MEANINGS = {name: meaning for names, meaning in MEANINGS.items() for name in names.split()}
# These take and give fractions, for the functions that name a rounding mode.
EXACT = {
    r"[fd]add": lambda x, y: x + y,
    r"[fd]sub": lambda x, y: x - y,
    r"[fd]mul": lambda x, y: x * y,
    r"[fd]div": lambda x, y: x / y,
    r"[fd]rcp": lambda x: 1 / x,
    r"[fd]sqrt": lambda x: Fraction(math.isqrt(int(x * 4**200)), 2**200),
    r"frsqrt": lambda x: Fraction(math.isqrt(int(4**200 / x)), 2**200),
    r"fmaf?": lambda x, y, z: x * y + z,
    r"\w+2\w+": lambda x: x,
}
OPERANDS = {
    "fp": [0.625, -1.75, 0.3, 2.5],
    "inexact": [2.7, -1e-3 / 3, 0.3],
    "small": [3, 3],
    "int32": [0x12F45678, -0x7654321, 0x5170],
    "uint32": [0x12F45678, 0xF7654321, 0x5170],
    "int64": [0x12F456789ABCDEF0, -0x76543210FEDCBA9],
    "uint64": [0x12F456789ABCDEF0, 0xF6543210FEDCBA98],
}


def rounded(exact, mode, dtype):
    if dtype.kind != "f":
        return {"n": round, "z": math.trunc, "d": math.floor, "u": math.ceil}[mode](exact)
    near = dtype.type(float(exact))
    around = [np.nextafter(near, dtype.type(end)) for end in (-math.inf, math.inf)] + [near]
    around = [Fraction(float(one)) for one in around]
    below, above = max(x for x in around if x <= exact), min(x for x in around if x >= exact)
    return float({"n": near, "z": min(below, above, key=abs), "d": below, "u": above}[mode])


def example(symbol, types, result):
    """Returns operands for a function, and its result."""
    stem = re.sub(r"^__(nv|ocml|ockl|triton_hip)_(fast_)?|_f\d\d$", "", symbol)
    stem, _, mode = stem.partition("_r") if re.search(r"_r[nzdu]$", stem) else (stem, "", "")
    reals = sum(one.startswith("fp") for one in types)
    operands = []
    for index, one in enumerate(types):
        kind = ("inexact" if mode else "fp") if one.startswith("fp") else "small" if reals else one
        value = OPERANDS[kind][0 if stem[:2] in ("jn", "yn") else index]
        operands.append(numpy_type(one).type(value + ("acosh" in stem)).item())
    if mode:
        [exact] = [meaning for pattern, meaning in EXACT.items() if re.fullmatch(pattern, stem)]
        return operands, rounded(exact(*map(Fraction, operands)), mode, numpy_type(result))
    return operands, (MEANINGS.get(stem) or MEANINGS[stem[:-1]])(*operands)


def evaluate(tool, calls, *options, code=0):
    """Runs calls, each an op with `{}` for its operands, their types and values, and its type."""

    def mlir(name):
        return MLIR.get(name) or name.replace("uint", "i").replace("int", "i")

    lines = []
    for n, (op, types, operands, result) in enumerate(calls):
        for i, (one, value) in enumerate(zip(types, operands)):
            pattern = int.from_bytes(numpy_type(one).type(value).tobytes(), "little")
            lines.append(f"%a{n}_{i} = arith.constant 0x{pattern:X} : {mlir(one)}")
        values = ", ".join(f"%a{n}_{i}" for i in range(len(types)))
        name, attributes = op
        lines += [
            f'%r{n} = "{name}"({values}) <{{{attributes}}}>'
            f" : ({', '.join(map(mlir, types))}) -> {mlir(result)}",
            f"%i{n} = arith.constant {n} : i32",
            f"%p{n} = tt.addptr %out, %i{n} : !tt.ptr<i64>, i32",
            f"%q{n} = tt.bitcast %p{n} : !tt.ptr<i64> -> !tt.ptr<{mlir(result)}>",
            f"tt.store %q{n}, %r{n} : !tt.ptr<{mlir(result)}>",
        ]
    tool.write("k.mlir", "tt.func @k(%out: !tt.ptr<i64>) {\n" + "\n".join(lines) + "\ntt.return\n}")
    launch = tool.launch([1], [np.zeros(len(calls), "int64")])
    done = tool("run", "k.mlir", *launch, "--save", ".", *options, code=code)
    if code != 0:
        return done.stderr
    cells = np.load(tool.folder / "arg0.npy").reshape(-1, 1)
    return [cell.view(numpy_type(call[3]))[0].item() for cell, call in zip(cells, calls)]


def external(symbol):
    attributes = f'libname = "", libpath = "", pure = true, symbol = "{symbol}"'
    return "tt.extern_elementwise", attributes


def assembly(text, operands):
    attributes = f'asm_string = "{text}", constraints = "=r{",r" * operands}"'
    return "tt.elementwise_inline_asm", attributes + ", packed_element = 1 : i32, pure = true"


@pytest.mark.parametrize("vendor", ["cuda", "hip"])
def test_every_declared_function(tool, vendor):
    declared = declarations(vendor)
    examples = [example(*one) for one in declared]
    calls = [
        (external(s), types, e[0], result) for (s, types, result), e in zip(declared, examples)
    ]
    wrong = {}
    for (symbol, _, result), (_, want), got in zip(declared, examples, evaluate(tool, calls)):
        if not result.startswith("fp"):
            agrees = (got - want) % 256 ** numpy_type(result).itemsize == 0
        else:
            tolerance = {"fp32": 1e-6, "fp64": 1e-12}[result] * (not re.search(r"_r.$", symbol))
            agrees = math.isclose(got, want, rel_tol=tolerance)
        if not agrees:
            wrong[symbol] = got, want
    assert len(declared) > 80
    assert not wrong


EDGES = [
    ("__nv_erfinvf", 1, math.inf),
    ("__nv_erfinvf", 2, math.nan),
    ("__nv_normcdfinvf", 0, -math.inf),
    ("__nv_erfcxf", 100, 0.005641613782989433),
    ("__nv_cyl_bessel_i0f", 30, bessel_i(0, 30)),
    ("__nv_cyl_bessel_i1f", -math.inf, -math.inf),
    ("__nv_sinpif", 1e6, 0),
    ("__nv_cospif", 1.5, 0),
    ("__nv_saturatef", math.nan, 0),
    ("__nv_rintf", 2.5, 2),
    ("__nv_roundf", 2.5, 3),
    # AMD's logarithm is to base 2, and its angles are in turns.
    ("llvm.amdgcn.log.f32", 8, 3),
    ("llvm.amdgcn.sin.f32", 0.25, 1),
    ("llvm.amdgcn.cos.f32", 0.5, -1),
    ("llvm.amdgcn.exp2.f32", 3, 8),
    ("llvm.amdgcn.rcp.f32", 4, 0.25),
    ("llvm.amdgcn.rsq.f32", 4, 0.5),
    ("llvm.amdgcn.sqrt.f32", 4, 2),
    ("llvm.log.f32", 8, math.log(8)),
]


def test_edges_and_intrinsics(tool):
    got = evaluate(tool, [(external(symbol), ["fp32"], [x], "fp32") for symbol, x, _ in EDGES])
    assert got == pytest.approx([want for _, _, want in EDGES], nan_ok=True)


def test_a_conversion_saturates_and_nextafter_takes_one_step(tool):
    calls = [
        (external("__nv_float2int_rn"), ["fp32"], [1e20], "int32"),
        (external("__nv_float2uint_rd"), ["fp32"], [-3], "uint32"),
        (external("__nv_float2int_rd"), ["fp32"], [-2.5], "int32"),
        (external("__nv_nextafterf"), ["fp32"] * 2, [1, 2], "fp32"),
    ]
    assert evaluate(tool, calls) == [2**31 - 1, 0, -3, 1 + 2**-23]


INSTRUCTIONS = [
    ("tanh.approx.f32 $0, $1;", [0.5], math.tanh(0.5)),
    ("ex2.approx.ftz.f32 $0, $1;", [3.0], 8),
    ("ex2.approx.ftz.f32 $0, $1;", [-130.0], 0),
    ("ex2.approx.f32 $0,$1;", [-130.0], 2**-130),
    (r"\n{\n  lg2.approx.f32 $0, $1; // base 2\n}\n", [8.0], 3),
    ("rcp.approx.ftz.f32 $0, $1;", [4.0], 0.25),
    ("rsqrt.approx.f32 $0, $1;", [4.0], 0.5),
    ("sqrt.approx.f32 $0, $1;", [4.0], 2),
    ("sin.approx.f32 $0, $1;", [0.5], math.sin(0.5)),
    ("cos.approx.f32 $0, $1;", [0.5], math.cos(0.5)),
    ("div.full.f32 $0, $1, $2;", [1.0, 4.0], 0.25),
    ("cvt.rna.tf32.f32 $0, $1;", [1 + 2**-11], 1 + 2**-10),
    ("mov.b32 $0, $1;", [7], 7),
    ("prmt.b32 $0, $1, $2, $3;", [0x11228344, 0x55667708, 0x4903], 0x08FF4411),
    ("shf.l.wrap.b32 $0, $1, $2, $3;", [0x12345678, 0x0ABCDEF0, 40], 0xBCDEF012),
    ("shf.r.wrap.b32 $0, $1, $2, $3;", [0x12345678, 0x0ABCDEF0, 8], 0xF0123456),
]


def test_inline_ptx(tool):
    calls = []
    for text, operands, _ in INSTRUCTIONS:
        kind = "fp32" if isinstance(operands[0], float) else "uint32"
        calls.append((assembly(text, len(operands)), [kind] * len(operands), operands, kind))
    for got, (text, _, want) in zip(evaluate(tool, calls), INSTRUCTIONS):
        assert got == (want if isinstance(got, int) else pytest.approx(want, 1e-6, 0)), text


@pytest.mark.parametrize(
    ("op", "named"),
    [
        (external("llvm.amdgcn.fract.f32"), "llvm.amdgcn.fract.f32"),
        (external("__nv_exp"), "__nv_exp"),
        (assembly("ex2.approx.f32 $0, $1; ex2.approx.f32 $0, $0;", 1), "ex2.approx.f32 $0, $0"),
    ],
    ids=["unknown", "other-types", "two-instructions"],
)
def test_what_is_not_known_is_refused_by_name(tool, op, named):
    assert named in evaluate(tool, [(op, ["fp32"], [1], "fp32")], code=3)
