import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    print(
        "",
        tl.dot(
            tl.zeros((64, 64), tl.float32),
            tl.load(p + tl.zeros((64, 64), tl.int32)),
            input_precision="bf16x3",
        ),
    )


source = triton.compiler.ASTSource(f, {"p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_ctas": 4})
