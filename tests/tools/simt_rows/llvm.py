"""LLVM's own intrinsics, and the functions of instrumented kernels."""

import numpy as np

from .harness import THREADS, TID, Case, call, integers, reals

A, B, C = (integers("i4") for _ in "abc")
UA, UB = A.view("u4"), B.view("u4")
X, Y, Z = (reals() for _ in "xyz")
SPECIAL = np.resize(
    np.array([np.nan, -np.inf, -1, -1e-40, -0.0, 0, 1e-40, 1, np.inf], "f4"), THREADS
)
ZEROS = X * 0
WIDE = UA.astype("u8") << 32 | UB
VECTOR = integers("i1", 4)
SITE = {"sites": [{"op": "a.conversion", "location": "", "from": "f32", "to": "f16"}]}


def per_integer(function, values=UA):
    return np.array([function(int(one)) for one in values]).astype("u4")


def with_site(case):
    case.body = case.body.replace(")\n", "), !dbg !1\n")
    case.head = "!1 = !DILocation(line: 1, scope: !0)"
    case.request = {**SITE, **case.request}
    return case


CASES = [
    call("llvm.smin.v4i8", VECTOR, VECTOR[::-1], want=np.minimum(VECTOR, VECTOR[::-1])),
    call("llvm.umax.i32", A, B, want=np.maximum(UA, UB)),
    call("llvm.abs.v4i8", VECTOR, "i1 false", want=np.abs(VECTOR)),
    call("llvm.ctpop.i32", A, want=per_integer(int.bit_count)),
    call("llvm.ctlz.i32", UA >> 9, "i1 false", want=32 - per_integer(int.bit_length, UA >> 9)),
    call("llvm.bitreverse.i32", A, want=per_integer(lambda x: int(f"{x:032b}"[::-1], 2))),
    call("llvm.bswap.i32", A, want=A.byteswap()),
    call("llvm.usub.sat.i32", A, B, want=np.where(UA > UB, UA - UB, 0).astype("u4")),
    call(
        "llvm.sadd.sat.i32", A, B, want=(A.astype("i8") + B).clip(-(2**31), 2**31 - 1).astype("i4")
    ),
    call("llvm.fshl.i32", A, B, C, want=(WIDE << (C % 32).astype("u8") >> 32).astype("u4")),
    call("llvm.fshr.i32", A, B, C, want=(WIDE >> (C % 32).astype("u8")).astype("u4")),
    call("llvm.scmp.i8.i32", A % 3, B % 3, want=np.sign(A % 3 - B % 3).astype("i1")),
    call("llvm.vector.reduce.smax.v4i8", VECTOR, want=VECTOR.max(1)),
    call("llvm.vector.reduce.add.v4i8", VECTOR, want=VECTOR.sum(1, dtype="i1")),
    call("llvm.maxnum.f32", SPECIAL, X, want=np.fmax(SPECIAL, X)),
    call("llvm.minimum.f32", SPECIAL, X, want=np.minimum(SPECIAL, X)),
    call("llvm.minimum.f32", ZEROS, -ZEROS, want=-abs(ZEROS), has_signed_zeros=True),
    call("llvm.maximum.f32", ZEROS, -ZEROS, want=abs(ZEROS), has_signed_zeros=True),
    call("llvm.fma.f32", X, Y, Z, want=(X.astype("f8") * Y + Z).astype("f4")),
    call("llvm.fabs.f16", X.astype("f2"), want=np.abs(X.astype("f2"))),
    call("llvm.copysign.f32", X, Y, want=np.copysign(X, Y)),
    call("llvm.canonicalize.f32", X, want=X),
    # The mask has the bits of the two zeros and of the positive subnormal numbers.
    call("llvm.is.fpclass.f32", SPECIAL, "i32 224", want=np.isin(TID % 9, [4, 5, 6])),
    call(
        "llvm.frexp.f32.i32",
        X,
        want=np.stack([np.frexp(X)[0].view("i4"), np.frexp(X)[1]], 1),
        returns="{ float, i32 }",
    ),
    call("llvm.floor.f32", X, want=np.floor(X)),
    call("llvm.sqrt.f64", np.abs(X, dtype="f8"), want=np.sqrt(np.abs(X, dtype="f8"))),
    call("llvm.ldexp.f32.i32", X, A % 9, want=np.ldexp(X, A % 9)),
    call(
        "llvm.experimental.constrained.fptrunc.f16.f32",
        X,
        'metadata !"round.towardzero"',
        'metadata !"fpexcept.ignore"',
        want=(X.view("u4") >> 13 << 13).view("f4").astype("f2"),
    ),
    Case("call void @llvm.assume(i1 true)\n%r = add i32 %tid, 0", [], TID),
    Case("call void @llvm.trap()", [], stops="trap in"),
    with_site(
        Case(
            "%r = fptrunc float %x0 to half\n"
            "call half @tri_check_conversion_f32_f16(float %x0, half %r)\n",
            [X],
            X.astype("f2"),
        )
    ),
    with_site(
        Case(
            "call i32 @tri_start_probe(i32 0)\ncall i32 @tri_probe_i32(i32 %x0, i32 %tid)\n",
            [A],
            request={"probed_block": [0, 0, 0]},
        )
    ),
]
