import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    for i in range(n):
        x = tl.load(p + tl.zeros((16, 32), tl.int32))
        tl.inline_asm_elementwise(
            "v_mov_b32 $0, $1",
            "=v,v",
            [
                tl.dot(
                    tl.dot(tl.load(p + tl.load(q + tl.zeros((32, 32), tl.int32))).T, x.T),
                    tl.load(p + x.to(tl.int32)),
                )
            ],
            tl.float32,
            False,
            1,
        )


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32", "q": "*i32"})
options = {"num_warps": 2, "num_stages": 3}
triton.compile(source, target=GPUTarget("hip", "gfx950", 64), options=options)
