import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    for i in range(n):
        x = tl.zeros((64, 128), tl.float8e5)
        y = tl.load(p + tl.zeros((64, 4), tl.uint8))
        print(
            "",
            tl.dot_scaled(x, y, "e5m2", tl.zeros((64, 64), tl.uint8), None, "e2m1"),
            tl.dot_scaled(
                x.to(tl.float8e4nv), None, "e4m3", tl.zeros((128, 64), tl.float8e4nv), y, "e4m3"
            ),
        )


source = triton.compiler.ASTSource(f, {"n": "u8", "p": "*u8"})
triton.compile(source, target=GPUTarget("hip", "gfx950", 64), options={"num_stages": 4})
