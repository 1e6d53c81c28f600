"""Random kernels that stress the lowering, each with the exact result that NumPy gives.

A kernel takes an input of 32-bit integers and an output of zeros. Every float in it is a small
whole number, so no order of summing changes a bit. Odd seeds give TTGIR with random layouts, and
even ones give TTIR, which may also multiply matrices.
"""

from __future__ import annotations

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

SIZE = 16384
COMBINERS: dict[str, Any] = {
    "add": np.add,
    "max": np.maximum,
    "min": np.minimum,
    "xor": np.bitwise_xor,
}
INTEGER_OPS = {"add": "addi", "max": "maxsi", "min": "minsi", "xor": "xori"}
FLOAT_OPS = {"add": "addf", "max": "maxnumf", "min": "minnumf"}


@dataclass(frozen=True)
class Tile:
    name: str
    values: Any
    layout: str
    element: str = "i32"

    def __str__(self) -> str:
        shape = "".join(f"{extent}x" for extent in self.values.shape)
        return f"tensor<{shape}{self.element}{self.layout and ', ' + self.layout}>"


class Kernel:
    def __init__(self, seed: int, target: str) -> None:
        self.random = random.Random(seed)
        self.target, self.has_layouts = target, seed % 2 == 1
        self.warps = self.random.choice([1, 2, 4, 4, 8])
        self.lanes = 64 if "gfx9" in target else 32
        self.input = np.random.default_rng(seed).integers(-999, 999, SIZE, "i4")
        self.lines: list[str] = []
        steps = [self.reduce, self.reduce, self.scan, self.transpose, self.gather, self.histogram]
        steps += (
            [self.convert] * 2 if self.has_layouts else [self.multiply, self.multiply, self.reshape]
        )
        tile = self.load((self.extent(), self.extent()), self.layout())
        for _ in range(self.random.randint(1, 4)):
            tile = self.random.choice(steps)(tile)
        self.want = self.store(tile)

    def extent(self, least: int = 0) -> int:
        return 1 << self.random.randint(least, 6)

    def layout(self) -> str:
        def split(total: int) -> list[int]:
            first = 1 << self.random.randrange(total.bit_length())
            return [first, total // first]

        if not self.has_layouts:
            return ""
        return (
            f"#ttg.blocked<{{sizePerThread = {split(self.random.choice([1, 2, 4, 8]))}, "
            f"threadsPerWarp = {split(self.lanes)}, warpsPerCTA = {split(self.warps)}, "
            f"order = {self.random.choice([[0, 1], [1, 0]])}}}>"
        )

    def emit(self, text: str, like: Tile, **changes: Any) -> Tile:
        """Add an op, in whose `text` RESULT stands for the type of its result."""
        tile = replace(like, name=f"%v{len(self.lines)}", **changes)
        self.lines.append(f"{tile.name} = {text.replace('RESULT', str(tile))}")
        return tile

    def unary(self, op: str, tile: Tile, attributes: str = "", **changes: Any) -> Tile:
        arrow = "to" if op.startswith("arith") else "->"
        return self.emit(f"{op} {tile.name} {attributes} : {tile} {arrow} RESULT", tile, **changes)

    def binary(self, op: str, function: Any, left: Tile, right: Tile | int) -> Tile:
        if isinstance(right, int):
            right = self.emit(
                f"arith.constant dense<{right}> : RESULT", left, values=left.values * 0 + right
            )
        values = function(left.values, right.values)
        return self.emit(f"arith.{op} {left.name}, {right.name} : RESULT", left, values=values)

    def cast(self, tile: Tile, element: str) -> Tile:
        if element == tile.element:
            return tile
        if element[0] == "i" and tile.element[0] == "i":
            op = "trunci" if int(element[1:]) < int(tile.element[1:]) else "extsi"
        else:
            op = "fptosi" if element[0] == "i" else "sitofp"
        return self.unary("arith." + op, tile, element=element)

    def sliced(self, layout: str, axis: int) -> str:
        return layout and f"#ttg.slice<{{dim = {axis}, parent = {layout}}}>"

    def spread(self, line: Tile, axis: int, like: Tile) -> Tile:
        values = np.expand_dims(line.values, axis)
        tile = self.unary(
            "tt.expand_dims", line, f"{{axis = {axis} : i32}}", values=values, layout=like.layout
        )
        if values.shape == like.values.shape:
            return tile
        return self.unary("tt.broadcast", tile, values=np.broadcast_to(values, like.values.shape))

    def pointers(self, base: str, shape: tuple[int, ...], layout: str) -> Tile:
        """Return pointers to a tile in row-major or column-major order. Their values are offsets."""
        like = Tile("", np.zeros(shape, "i4"), layout)
        parts = []
        for axis, stride in enumerate(self.random.choice([(shape[1], 1), (1, shape[0])])):
            line = Tile("", np.arange(shape[axis], dtype="i4"), self.sliced(layout, 1 - axis))
            line = self.emit(
                f"tt.make_range {{end = {shape[axis]} : i32, start = 0 : i32}} : RESULT", line
            )
            parts.append(
                self.spread(self.binary("muli", np.multiply, line, stride), 1 - axis, like)
            )
        offsets = self.binary("addi", np.add, *parts)
        start = self.emit(
            f"tt.splat {base} : !tt.ptr<i32> -> RESULT", offsets, element="!tt.ptr<i32>"
        )
        return self.emit(f"tt.addptr {start.name}, {offsets.name} : RESULT, {offsets}", start)

    def load(self, shape: tuple[int, ...], layout: str) -> Tile:
        at = self.pointers("%in", shape, layout)
        return self.emit(
            f"tt.load {at.name} : {at}", at, values=self.input[at.values], element="i32"
        )

    def store(self, tile: Tile) -> Any:
        at = self.pointers("%out", tile.values.shape, tile.layout)
        kind = self.random.choice(["", "", "add", "xor"])
        if kind:
            self.emit(
                f"tt.atomic_rmw {kind}, relaxed, gpu, {at.name}, {tile.name} : ({at}, {tile}) -> RESULT",
                tile,
            )
        else:
            self.lines.append(f"tt.store {at.name}, {tile.name} : {at}")
        want = np.zeros(SIZE, "i4")
        want[at.values] = tile.values
        return want

    def combine(self, op: str, tile: Tile) -> tuple[Tile, Tile, int]:
        """Apply a reduction or a scan in some type. Return its operand, its result and its axis."""
        name, axis = self.random.choice(list(COMBINERS)), self.random.randrange(2)
        element = self.random.choice(
            ["i16", "i32", "i32", "i64", *["f16", "f32", "f64"] * (name != "xor")]
        )
        if element != "i32":
            tile = self.binary("andi", np.bitwise_and, tile, 15)
        typed = self.cast(tile, element)
        combiner = (INTEGER_OPS if element[0] == "i" else FLOAT_OPS)[name]
        order = self.random.choice([1, -1])
        more, changes = "", {}
        if op == "scan":
            more = f", reverse = {str(order < 0).lower()}"
            turn = (slice(None),) * axis + (slice(None, None, order),)
            changes["values"] = COMBINERS[name].accumulate(tile.values[turn], axis, "i4")[turn]
        else:
            changes = {
                "values": COMBINERS[name].reduce(tile.values, axis, "i4"),
                "layout": self.sliced(tile.layout, axis),
            }
        text = (
            f'"tt.{op}"({typed.name}) <{{axis = {axis} : i32{more}}}> ({{\n^bb0(%a: {element}, %b: {element}):\n'
            f"%c = arith.{combiner} %a, %b : {element}\ntt.{op}.return %c : {element}\n}}) : ({typed}) -> RESULT"
        )
        return tile, self.cast(self.emit(text, typed, **changes), "i32"), axis

    def reduce(self, tile: Tile) -> Tile:
        _, line, axis = self.combine("reduce", tile)
        return self.binary("subi", np.subtract, tile, self.spread(line, axis, tile))

    def scan(self, tile: Tile) -> Tile:
        return self.combine("scan", tile)[1]

    def convert(self, tile: Tile) -> Tile:
        element = self.random.choice(["i8", "i16", "i32", "i64"])
        narrow = self.cast(self.binary("andi", np.bitwise_and, tile, 127), element)
        return self.cast(self.unary("ttg.convert_layout", narrow, layout=self.layout()), "i32")

    def transpose(self, tile: Tile) -> Tile:
        layout = tile.layout
        for pair in set(layout.replace("]", "[").split("[")[1::2]):
            layout = layout.replace(f"[{pair}]", "(" + ", ".join(pair.split(", ")[::-1]) + ")")
        layout = layout.replace("(", "[").replace(")", "]")
        return self.unary(
            "tt.trans", tile, "{order = array<i32: 1, 0>}", values=tile.values.T, layout=layout
        )

    def reshape(self, tile: Tile) -> Tile:
        rows = self.extent()
        if not rows <= tile.values.size <= 64 * rows:
            return tile
        return self.unary("tt.reshape", tile, values=tile.values.reshape(rows, -1))

    def gather(self, tile: Tile) -> Tile:
        axis = self.random.randrange(2)
        at = self.binary(
            "andi",
            np.bitwise_and,
            self.load(tile.values.shape, tile.layout),
            tile.values.shape[axis] - 1,
        )
        text = (
            f"tt.gather {tile.name}[{at.name}] {{axis = {axis} : i32}} : ({tile}, {at}) -> RESULT"
        )
        return self.emit(text, tile, values=np.take_along_axis(tile.values, at.values, axis))

    def histogram(self, tile: Tile) -> Tile:
        _, line, axis = self.combine("reduce", tile)
        bins = len(line.values)
        line = self.binary("andi", np.bitwise_and, line, bins - 1)
        counts = self.unary(
            "tt.histogram", line, values=np.bincount(line.values, minlength=bins).astype("i4")
        )
        return self.binary("addi", np.add, tile, self.spread(counts, axis, tile))

    def multiply(self, tile: Tile) -> Tile:
        element = self.random.choice(["f16", "f16", "bf16", "f32", "i8"])
        rows, depth = tile.values.shape
        if rows < 16 or depth < 32:
            rows, depth = self.extent(4), self.extent(5)
            tile = self.load((rows, depth), "")
        other = self.load((depth, self.extent(4)), "")
        left, right = (
            self.cast(self.binary("andi", np.bitwise_and, one, 7), element) for one in (tile, other)
        )
        sums = Tile("", left.values @ right.values, "", "i32" if element == "i8" else "f32")
        zeros = self.emit(f"arith.constant dense<{0 if element == 'i8' else 0.0}> : RESULT", sums)
        precision = ", inputPrecision = tf32" * (
            element == "f32" and self.target.startswith("cuda")
        )
        text = f"tt.dot {left.name}, {right.name}, {zeros.name}{precision} : {left} * {right} -> RESULT"
        return self.cast(self.emit(text, sums), "i32")

    def write(self, stem: Path) -> Path:
        """Write the kernel, with its target recorded and its launch beside it. Return its path."""
        attributes = (
            f'attributes {{"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = {self.warps} : i32, '
            f'ttg.target = "{self.target}", "ttg.threads-per-warp" = {self.lanes} : i32}} '
        )
        pointer = "!tt.ptr<i32> {tt.divisibility = 16 : i32}"
        body = "\n".join(self.lines)
        path = stem.with_suffix(".ttgir" if self.has_layouts else ".ttir")
        path.write_text(
            f"module {attributes * self.has_layouts}{{\n"
            f"// tri-reduce: --target {self.target} --compile-option num_warps={self.warps}\n"
            f"tt.func public @kernel(%in: {pointer}, %out: {pointer}) {{\n{body}\ntt.return\n}}\n}}\n"
        )
        arrays = {f"{stem.name}.in.npy": self.input, f"{stem.name}.out.npy": self.want * 0}
        for name, array in arrays.items():
            np.save(stem.with_name(name), array)
        stem.with_suffix(".launch.json").write_text(json.dumps({"grid": [1], "args": list(arrays)}))
        return path
