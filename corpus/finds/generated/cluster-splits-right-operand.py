import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print(
        "",
        tl.dot_scaled(
            tl.zeros((128, 128), tl.float8e4nv),
            None,
            "e4m3",
            tl.zeros((128, 128), tl.float8e5),
            None,
            "e5m2",
        ),
    )


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 2})
