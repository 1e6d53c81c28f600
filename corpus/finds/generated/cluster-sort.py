import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print("", tl.sort(tl.zeros([4], tl.float32)))


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
