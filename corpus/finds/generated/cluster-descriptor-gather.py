import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a, p):
    print("", tl.sum(tl.load(p + tl.zeros((16, 1, 16), tl.int32)) * a.gather(tl.arange(0, 16), 0)))


source = triton.compiler.ASTSource(f, {"a": "tensordesc<i32[1, 16]>", "p": "*i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
