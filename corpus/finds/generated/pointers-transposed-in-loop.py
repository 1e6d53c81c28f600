import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    x = p + tl.zeros((2, 2), tl.int32)
    for i in range(n, -1):
        x = tl.permute(x, [1, 0])
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
