import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((1, 32, 32), tl.float8e5),
            None,
            "e5m2",
            tl.zeros((1, 16, 32), tl.uint8),
            None,
            "e2m1",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
