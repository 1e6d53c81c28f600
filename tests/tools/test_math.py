"""Every function that the CPU compiler knows, against Python's."""

import math

import numpy as np
import pytest

X, Y = 0.625, 1.75
UNARY = "acos asin asinh atan atanh ceil cos cosh erf erfc exp expm1 floor log log10 log1p log2 sin sinh sqrt tan tanh trunc"
EVERYWHERE = {
    **{name: ([X], getattr(math, name)(X)) for name in UNARY.split()},
    **{name: ([X, -Y], getattr(math, name)(X, -Y)) for name in ("atan2", "copysign")},
    "acosh": ([Y], math.acosh(Y)),
    "cbrt": ([X], X ** (1 / 3)),
    "exp2": ([X], 2**X),
    "fma": ([X, Y, Y], X * Y + Y),
    "round": ([2.5], 3),
    "rsqrt": ([X], X**-0.5),
}
IN_MATH = {**EVERYWHERE, "absf": ([-X], X), "powf": ([X, Y], X**Y), "roundeven": ([2.5], 2)}
IN_LIBRARIES = {
    **EVERYWHERE,
    **{name: ([Y, X], getattr(math, name)(Y, X)) for name in ("fmod", "hypot", "pow", "remainder")},
    "exp10": ([X], 10**X),
    "fabs": ([-X], X),
    "fdim": ([Y, X], Y - X),
    "fmax": ([X, math.nan], X),
    "lgamma": ([X], math.lgamma(X)),
    "rint": ([2.5], 2),
    "tgamma": ([X], math.gamma(X)),
}


def external(symbol):
    attributes = f'{{libname = "", libpath = "", pure = true, symbol = "{symbol}"}}'
    return lambda name, bits, values, types: (
        f"tt.extern_elementwise {values} {attributes.replace('NAME', name).replace('BITS', str(bits))}"
        f" : ({types}) -> f{bits}"
    )


@pytest.mark.parametrize(
    ("functions", "bits", "call"),
    [
        (IN_MATH, 32, lambda name, bits, values, types: f"math.{name} {values} : f{bits}"),
        (IN_MATH, 64, lambda name, bits, values, types: f"math.{name} {values} : f{bits}"),
        (IN_LIBRARIES, 32, external("__nv_NAMEf")),
        (IN_LIBRARIES, 64, external("__nv_NAME")),
        (IN_LIBRARIES, 32, external("__ocml_NAME_fBITS")),
    ],
    ids=["math-f32", "math-f64", "libdevice-f32", "libdevice-f64", "ocml"],
)
def test_functions(tool, functions, bits, call):
    kind, lines = f"f{bits}", []
    for n, (name, (arguments, _)) in enumerate(functions.items()):
        for i, value in enumerate(arguments):
            pattern = np.array(value, f"float{bits}").view(f"uint{bits}")
            lines.append(f"%a{n}_{i} = arith.constant 0x{pattern:X} : {kind}")
        values = ", ".join(f"%a{n}_{i}" for i in range(len(arguments)))
        lines += [
            f"%r{n} = " + call(name, bits, values, ", ".join([kind] * len(arguments))),
            f"%i{n} = arith.constant {n} : i32",
            f"%p{n} = tt.addptr %out, %i{n} : !tt.ptr<{kind}>, i32",
            f"tt.store %p{n}, %r{n} : !tt.ptr<{kind}>",
        ]
    tool.write(
        "k.mlir", f"tt.func @k(%out: !tt.ptr<{kind}>) {{\n" + "\n".join(lines) + "\ntt.return\n}"
    )
    tool(
        "run",
        "k.mlir",
        *tool.launch([1], [np.zeros(len(functions), f"float{bits}")]),
        "--save",
        ".",
    )
    wanted = {name: want for name, (_, want) in functions.items()}
    assert dict(zip(functions, np.load(tool.folder / "arg0.npy").tolist())) == pytest.approx(wanted)
