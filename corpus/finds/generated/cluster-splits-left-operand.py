import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    x = tl.arange(0, 64)
    print(
        "",
        tl.dot(
            tl.permute(tl.load(p + x[:, None], x < 1, tl.zeros([64, 64], tl.int1)), [1, 0]).to(
                tl.float32
            ),
            tl.zeros((64, 64), tl.float32),
        ),
    )


source = triton.compiler.ASTSource(f, {"p": "*i1"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 2})
