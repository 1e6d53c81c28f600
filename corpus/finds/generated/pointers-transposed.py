import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    print("", tl.permute(p + tl.arange(0, 1)[:, None], [1, 0]))


source = triton.compiler.ASTSource(f, {"p": "*i32"}, {}, {(0,): [["tt.pointer_range", 32]]})
triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
