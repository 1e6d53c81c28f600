"""Builds a kernel of LLVM IR around a few instructions, and runs it in the emulator's worker."""

import json
import re
import subprocess
from dataclasses import dataclass, field

import numpy as np
from driver import PROGRAM

WORKER = PROGRAM.parents[1] / "lib/tri-reduce/tri-reduce-simt"
RANDOM = np.random.default_rng(7)
THREADS = 128
TID = np.arange(THREADS, dtype="i4")
SHARED_BYTES = 32768
# NumPy has no bf16, so an array of this type stands for one.
BF16 = np.dtype("u2", metadata={"llvm": "bfloat"})
SMEM = "ptr addrspace(3) @global_smem"


def integers(kind, *shape, low=None, high=None):
    limits = np.iinfo(kind)
    bounds = (limits.min if low is None else low, limits.max if high is None else high)
    return RANDOM.integers(*bounds, (THREADS, *shape), kind, endpoint=True)


def reals(kind="f4", *shape, scale=4):
    return (RANDOM.standard_normal((THREADS, *shape)) * scale).astype(kind)


def small(*shape):
    """Returns numbers that every float format holds, and whose sums of products are exact."""
    return RANDOM.choice([-3, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2], shape)


def bfloats(values):
    bits = np.asarray(values, "f4").view("u4")
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("u2").view(BF16)


def minifloats(exponent_bits, mantissa_bits, bias, finite):
    """Returns the value of each pattern of a format, with NaN from the pattern `finite` on."""
    patterns = np.arange(2 ** (exponent_bits + mantissa_bits))
    exponent, mantissa = patterns >> mantissa_bits, patterns % 2**mantissa_bits / 2**mantissa_bits
    sizes = (mantissa + (exponent > 0)) * 2.0 ** (exponent.clip(1) - bias)
    sizes[finite:] = np.nan
    return np.concatenate([sizes, -sizes])


FORMATS = {
    "e4m3": minifloats(4, 3, 7, 127),
    "e5m2": minifloats(5, 2, 15, 124),
    "e4m3fnuz": minifloats(4, 3, 8, 128),
    "e5m2fnuz": minifloats(5, 2, 16, 128),
    "e2m1": minifloats(2, 1, 1, 8),
}


def encoded(values, name):
    """Returns the patterns of the nearest numbers of a format, with ties to even."""
    if name in ("f16", "f32", "tf32", "f64", "s8"):
        return np.asarray(values, {"f16": "f2", "f64": "f8", "s8": "i1"}.get(name, "f4"))
    if name == "bf16":
        return bfloats(values)
    half = len(FORMATS[name]) // 2
    sizes = np.abs(values, dtype="f8").clip(0, np.nanmax(FORMATS[name]))
    distances = np.abs(sizes[..., None] - FORMATS[name][:half])
    patterns = np.nanargmin(distances * (1 + np.arange(half) % 2 * 1e-12), -1)
    is_negative = np.signbit(values) & ((patterns > 0) | ("fnuz" not in name))
    return (patterns + half * is_negative).astype("u1")


def words(array, kind="i4"):
    """Returns the same bytes of each thread as integers."""
    packed = np.ascontiguousarray(array).reshape(THREADS, -1).view(kind)
    return packed[:, 0] if packed.shape[1] == 1 else packed


def from_lanes(values, source, width=32):
    return values[TID // width * width + source]


def scalar_type(array):
    if array.dtype.metadata:
        return array.dtype.metadata["llvm"]
    floats = {2: "half", 4: "float", 8: "double"}
    return floats[array.itemsize] if array.dtype.kind == "f" else f"i{8 * array.itemsize}"


def type_of(array):
    if array.dtype == bool:
        return "i1"
    return scalar_type(array) if array.ndim == 1 else f"<{array.shape[1]} x {scalar_type(array)}>"


def struct_of(array):
    return "{ " + ", ".join([scalar_type(array)] * array.shape[1]) + " }"


@dataclass
class Case:
    """Each thread gets its row of input N as `%xN`, and the address of that row as `%pN`.

    The `body` defines `%r`, which has to be the thread's row of `want`.
    """

    body: str
    inputs: list
    want: np.ndarray = None
    returns: str = ""
    target: str = "cuda:90"
    tolerance: float = 0
    has_signed_zeros: bool = False
    #: Fields of the request to add, and words that the reply's stop or output has to have.
    request: dict = field(default_factory=dict)
    stops: str = ""
    prints: str = ""
    head: str = ""

    def on(self, target):
        self.target = target
        return self

    def after(self, setup):
        self.body = setup + "\n" + self.body
        return self

    def names(self):
        """Returns the functions that it calls, and then the mnemonics of its assembly."""
        assembly = ";".join(re.findall(r'asm (?:sideeffect )?"(.*?)"', self.body))
        statements = re.split(r";|\\0A", assembly)
        found = (re.match(r"[\s{}]*(?:\w+: )?(?:@\S+ )?([a-z][\w.:]*)", one) for one in statements)
        return re.findall(r"@([\w.]+)\(", self.body), [one[1] for one in found if one]

    def module(self):
        is_amd = self.target.startswith("hip")
        read = "llvm.amdgcn.workitem.id.x" if is_amd else "llvm.nvvm.read.ptx.sreg.tid.x"
        lines = [f"%tid = call i32 @{read}()"]
        for number, array in enumerate(self.inputs):
            lines += [
                f"%o{number} = mul i32 %tid, {array[0].nbytes}",
                f"%p{number} = getelementptr i8, ptr addrspace(1) %in{number}, i32 %o{number}",
                f"%x{number} = load {type_of(array)}, ptr addrspace(1) %p{number}, align {array.itemsize}",
            ]
        lines.append(self.body)
        if self.want is not None:
            lines += [
                f"%offset = mul i32 %tid, {self.want[0].nbytes}",
                "%target = getelementptr i8, ptr addrspace(1) %out, i32 %offset",
                f"store {self.returns or type_of(self.want)} %r, ptr addrspace(1) %target, align {self.want.itemsize}",
            ]
        text = "\n".join(lines)
        declarations = {
            name: f"declare {result} @{name}({re.sub(r' (?!x )[-%@!0-9tf][^ ,]*(?=,|$)', '', operands)})"
            for result, name, operands in re.findall(
                r"call (.*) @([\w.]+)\((.*)\)(?:, !.*)?$", text, re.M
            )
        }
        names = [f"in{number}" for number in range(len(self.inputs))] + ["out"]
        parameters = ", ".join(f"ptr addrspace(1) %{name}" for name in names)
        return (
            "@global_smem = external addrspace(3) global [0 x i8], align 1024\n"
            + "\n".join([self.head, *declarations.values()])
            + f"\ndefine {'amdgpu' if is_amd else 'ptx'}_kernel void @kernel({parameters}) {{\n"
            + f"entry:\n{text}\nret void\n}}\n"
        )

    def buffers(self):
        output = b"" if self.want is None else bytes(self.want.nbytes)
        return [array.tobytes() for array in self.inputs] + [output]

    def emulate(self):
        """Returns the worker's reply, and its blobs."""
        width = 64 if "gfx9" in self.target else 32
        blobs = [self.module().encode(), *self.buffers()]
        addresses = [number << 36 for number in range(1, len(blobs))]
        header = {
            "kernel": "kernel",
            "machine": {
                "target": self.target,
                "warps": THREADS // width,
                "warp_size": width,
                "shared": SHARED_BYTES,
            },
            "grid": [1, 1, 1],
            "arguments": addresses,
            "regions": [{"address": one, "name": f"buffer {one >> 36}"} for one in addresses],
            "sizes": [len(blob) for blob in blobs],
            **self.request,
        }
        packet = json.dumps(header).encode() + b"\n" + b"".join(blobs)
        done = subprocess.run([WORKER, "--once"], input=packet, stdout=subprocess.PIPE, check=True)
        line, rest = done.stdout.split(b"\n", 1)
        reply = json.loads(line)
        ends = np.cumsum([0, *reply["sizes"]])
        return reply, [rest[start:end] for start, end in zip(ends, ends[1:])]

    def check(self, output):
        got = np.frombuffer(output, self.want.dtype).reshape(self.want.shape)
        if self.tolerance:
            np.testing.assert_allclose(got, self.want, self.tolerance, self.tolerance)
        else:
            np.testing.assert_array_equal(got, self.want)
        if self.has_signed_zeros:
            np.testing.assert_array_equal(np.signbit(got), np.signbit(self.want))


def _operands(arguments):
    inputs = [one for one in arguments if not isinstance(one, str)]
    numbers = iter(range(len(inputs)))
    texts = [
        one if isinstance(one, str) else f"{type_of(one)} %x{next(numbers)}" for one in arguments
    ]
    return inputs, ", ".join(texts)


def call(name, *arguments, want, **more):
    """Calls a function. An argument is an array over the threads, or the text of an operand."""
    inputs, operands = _operands(arguments)
    result = more.get("returns") or type_of(want)
    return Case(f"%r = call {result} @{name}({operands})", inputs, want, **more)


def assembly(text, *arguments, want, tied=0, **more):
    """Runs inline assembly with an output for each column of `want`.

    The first `tied` arguments are tied to the first outputs.
    """

    def letter(kind):
        if more.get("target", "").startswith("hip"):
            return "v"
        letters = {"i1": "b", "i16": "h", "half": "h", "i64": "l", "float": "f", "double": "d"}
        return "l" if kind == "ptr" else letters.get(kind, "r")

    inputs, operands = _operands(arguments)
    kinds = [one.split()[0] if isinstance(one, str) else type_of(one) for one in arguments]
    outputs = ["=" + letter(scalar_type(want))] * want[0].size
    constraints = ",".join([*outputs, *map(str, range(tied)), *map(letter, kinds[tied:])])
    result = scalar_type(want) if want.ndim == 1 else struct_of(want)
    body = f'%r = call {result} asm sideeffect "{text}", "{constraints}"({operands})'
    return Case(body, inputs, want, result, **more)


def effect(text, constraints="", operands=""):
    """Returns a call of inline assembly that has no result."""
    return f'call void asm sideeffect "{text}", "{constraints}"({operands})'


def own_slot(size, name="%own", start=0, index="%tid"):
    """Defines the address of a thread's `size` bytes of shared memory, as a pointer and a number."""
    return (
        f"{name}.size = mul i32 {index}, {size}\n{name}.offset = add i32 {name}.size, {start}\n"
        f"{name} = getelementptr i8, {SMEM}, i32 {name}.offset\n"
        f"{name}.number = ptrtoint ptr addrspace(3) {name} to i32\n"
    )
