import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a, b):
    for i in range(3):
        b.store([1, 0], tl.dot(a.gather(tl.arange(0, 8), 0), tl.zeros((32, 32), tl.bfloat16)))


signature = {"a": "tensordesc<bf16[1, 32]>", "b": "tensordesc<fp32[8, 32]>"}
source = triton.compiler.ASTSource(f, signature)
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
