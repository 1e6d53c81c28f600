import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((64, 16), tl.uint8), None, "e2m1", tl.zeros((16, 16), tl.uint8), None, "e2m1"
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
