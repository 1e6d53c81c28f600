import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    x = tl.zeros([4], tl.int1)
    for i in tl.range(n, warp_specialize=True):
        x = 1.0 > tl.make_tensor_descriptor(p, [4], [1], [4]).load([1])
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
