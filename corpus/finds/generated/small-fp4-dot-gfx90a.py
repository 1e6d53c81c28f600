import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((4, 32), tl.uint8),
            tl.zeros((4, 2), tl.uint8),
            "e2m1",
            tl.zeros((64, 64), tl.float16),
            None,
            "fp16",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("hip", "gfx90a", 64))
