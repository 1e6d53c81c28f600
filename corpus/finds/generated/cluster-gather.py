import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    print("", tl.gather(tl.zeros((2, 2), tl.float32), tl.zeros((2, 2), tl.int32), 0))


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 120, 32), options={"num_ctas": 2})
