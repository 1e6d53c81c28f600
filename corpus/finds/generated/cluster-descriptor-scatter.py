import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a, p):
    a.scatter(tl.permute(tl.load(p + tl.zeros((16, 16), tl.int32)), [1, 0]), tl.arange(0, 16), 0)


source = triton.compiler.ASTSource(f, {"a": "tensordesc<fp32[1, 16]>", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
