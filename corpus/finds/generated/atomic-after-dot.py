import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    x = tl.zeros((16, 16), tl.float32)
    y = tl.dot(x, x).to(tl.int32)
    tl.store(p + tl.arange(0, 16) + tl.zeros((16, 16), tl.int32), tl.atomic_cas(p + y, y, y))


source = triton.compiler.ASTSource(f, {"p": "*i32"}, {}, {(0,): [["tt.divisibility", 16]]})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
