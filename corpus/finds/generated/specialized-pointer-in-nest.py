import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p, n, q, r):
    x = tl.zeros([4], tl.float32)
    for i in tl.range(n, warp_specialize=True):
        x = tl.minimum(x, tl.min(tl.make_tensor_descriptor(p, [4, 4], [4, 1], [4, 4]).load([1, 0])))
        for j in range(n):
            q = p
        r = q
    print("", x, r)


source = triton.compiler.ASTSource(f, {"p": "*fp32", "n": "i32", "q": "*fp32", "r": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
