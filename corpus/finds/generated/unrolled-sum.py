import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    x = tl.zeros([32], tl.float32)
    for i in tl.range(32, loop_unroll_factor=2):
        x += tl.sum(tl.load(p + tl.arange(0, 32) + tl.zeros((32, 32), tl.int32) + i), 1)
    print("", x)


source = triton.compiler.ASTSource(f, {"p": "*fp32"}, {}, {(0,): [["tt.divisibility", 16]]})
triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
