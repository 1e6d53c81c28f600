import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    x = tl.zeros([4], tl.float32)
    for i in tl.range(n, warp_specialize=True):
        x = tl.minimum(x, tl.min(tl.make_tensor_descriptor(p, [4, 4], [4, 1], [4, 4]).load([1, 0])))
        q = p
    print("", x, q)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32", "q": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
