import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((1, 32, 32), tl.bfloat16),
            None,
            "bf16",
            tl.zeros((1, 32, 32), tl.float8e5),
            tl.zeros((1, 32, 1), tl.uint8),
            "e5m2",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
