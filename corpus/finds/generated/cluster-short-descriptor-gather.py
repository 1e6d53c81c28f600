import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a):
    print("", a.gather(tl.arange(0, 8), 0))


source = triton.compiler.ASTSource(f, {"a": "tensordesc<i32[1, 32]>"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
