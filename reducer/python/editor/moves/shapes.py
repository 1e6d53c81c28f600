"""Moves that change sizes and ranks. Most have to change several places at once to stay valid."""

from __future__ import annotations

import ast

from draft import Edit, Edits, making, replacing, together
from subject import Subject
from syntax import callee, changed, operands
from values import Values

# Below this, a matrix instruction has other bugs than the one that is being reduced.
_SMALLEST_DOT = 16
# The MX formats have a scale for this many elements. The front end takes other ratios too.
_SCALED_BLOCK = 32


def _in_layout(subject: Subject, node: ast.AST) -> bool:
    while node in subject.parents and not callee(node).endswith("Layout"):
        node = subject.parents[node]
    return callee(node).endswith("Layout")


def _is_dot(node: ast.AST) -> bool:
    return "dot" in callee(node) or "mma" in callee(node)


def shorten_loops(subject: Subject) -> Edits:
    """Unroll less, which makes every later trial cheaper."""
    edits = []
    for node in subject.statements():
        if isinstance(node, ast.For) and callee(node.iter) == "static_range":
            bounds = vars(node.iter)["args"]
            stop = getattr(bounds[len(bounds) > 1], "value", None)
            counts = [1, 2, stop // 2] if type(stop) is int else []
            edits += [replacing(bounds[len(bounds) > 1], ast.Constant(n)) for n in counts]
    return Edits([], edits)


def shrink_sizes(subject: Subject) -> Edits:
    places: dict[int, list[ast.Constant]] = {}
    for node in subject.literals():
        if type(node.value) is int and node.value > 1 and not _in_layout(subject, node):
            places.setdefault(node.value, []).append(node)

    def resizing(sizes: dict[int, int]) -> Edit:
        return together(replacing(n, ast.Constant(sizes[k])) for k in sizes for n in places[k])

    sizes, edits = sorted(places, reverse=True), []
    dots = {callee(node) for _, node in subject.expressions() if _is_dot(node)}
    least = _SCALED_BLOCK if "dot_scaled" in dots else _SMALLEST_DOT if dots else 1
    for floor in (least, 2 * least):
        edits.append(resizing({size: min(size, floor) for size in sizes}))
        edits.append(resizing({size: size // 2 for size in sizes if size > floor}))
    for size in sizes:
        smaller = [other for other in sizes if other < size][:2]
        # One that is below a dot's sizes already, such as a number of scales, may shrink further.
        floor = least if size >= _SMALLEST_DOT else 1
        chosen = dict.fromkeys([*smaller, floor, size // 2])
        edits += [resizing({size: other}) for other in chosen if floor <= other < size]
        # One square shape throughout lets one variable serve for several.
        edits += [resizing({size: other}) for other in sizes if other > size >= least][-1:]
    return Edits([], edits)


def use_scalars(subject: Subject) -> Edits:
    edits = []
    for _, node in subject.expressions():
        kind = subject.type_of(node)
        if not kind or isinstance(node, ast.Name):
            continue
        tensors = [(o, t) for o in operands(node) if (t := subject.type_of(o)) and t.shape]
        if not tensors:
            edits += [making(node, Values(subject, node, kind).scalar())] if kind.shape else []
            continue
        first, given = tensors[0]
        reshapes = isinstance(node, ast.Subscript) or callee(node) == "trans" or _is_dot(node)
        if reshapes or len(kind.shape) < len(given.shape):
            edits.append(replacing(node, first))
    return Edits([], [together(edits)])


def lower_ranks(subject: Subject) -> Edits:
    """Drop the first or the last dimension of every shape that is written out."""
    shapes = [
        node
        for _, node in subject.expressions()
        if isinstance(node, (ast.Tuple, ast.List))
        and len(node.elts) > 1
        and callee(subject.parents[node]) in ("zeros", "full")
    ]
    ends = (slice(1, None), slice(None, -1))
    edits = [together(replacing(n, ast.List(n.elts[end], n.ctx)) for n in shapes) for end in ends]
    return Edits([], edits)


def unify_layouts(subject: Subject) -> Edits:
    layouts = [node for _, node in subject.expressions() if callee(node).endswith("Layout")]
    texts = {ast.unparse(node): node for node in layouts}
    edits = []
    for old in texts:
        places = [node for node in layouts if ast.unparse(node) == old]
        others = [texts[new] for new in texts if new != old]
        edits += [together(replacing(node, changed(new)) for node in places) for new in others]
    return Edits([], edits)
