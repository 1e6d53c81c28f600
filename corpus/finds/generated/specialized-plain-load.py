import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    for i in tl.range(n, warp_specialize=True):
        print("", tl.dot(tl.load(p + tl.zeros((64, 64), tl.int32)), tl.zeros((64, 64), tl.float32)))


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
