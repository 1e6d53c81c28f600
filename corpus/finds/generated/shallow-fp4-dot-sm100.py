import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((128, 16), tl.uint8),
            tl.zeros((128, 1), tl.uint8),
            "e2m1",
            tl.zeros((16, 16), tl.uint8),
            tl.zeros((16, 1), tl.uint8),
            "e2m1",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
