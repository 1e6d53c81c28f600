import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    print(
        "",
        tl.dot(
            tl.load(p + tl.zeros((64, 64), tl.int32), volatile=True), tl.zeros((64, 64), tl.float32)
        ),
    )


source = triton.compiler.ASTSource(f, {"p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 2})
