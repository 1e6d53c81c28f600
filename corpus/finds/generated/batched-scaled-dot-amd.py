import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((1, 16, 16), tl.uint8),
            tl.zeros((1, 16, 1), tl.uint8),
            "e2m1",
            tl.zeros((1, 32, 16), tl.float8e5),
            None,
            "e5m2",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("hip", "gfx950", 64))
