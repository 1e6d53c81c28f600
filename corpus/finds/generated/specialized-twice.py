import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    for i in tl.range(n, warp_specialize=True):
        x = tl.arange(0, 1)
        for j in tl.range(n, warp_specialize=True):
            x = tl.maximum(
                x, tl.max(tl.make_tensor_descriptor(p, [4, 4], [4, 1], [1, 4]).load([1, 0]))
            )
        print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
