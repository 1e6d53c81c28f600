/// Steps that move the elements of tiles.

#include "corpus/generate/steps/Steps.h"

#include <numeric>

namespace trireduce::generate {
namespace {

constexpr size_t maxRank = 5;

/// Returns a tile, which is sometimes one of pointers.
Value anyTileOrPointers(Builder &b, size_t leastRank = 1) {
  std::optional<Value> found =
      b.find([&](const Value &one) { return one.type.rank() >= leastRank; });
  return found ? *found : anyTile(b, leastRank);
}

Value reshaped(Value value, const Shape &shape) {
  if (value.shape() != shape)
    value.text = format("tl.reshape({}, {})", {value, shape});
  value.type.shape = shape;
  return value;
}

} // namespace

void addBroadcast(Builder &b) {
  Value value = anyValue(b);
  Shape shape = value.shape();
  size_t axis = b.random.below(shape.size() + 1);
  shape.insert(shape.begin() + static_cast<ptrdiff_t>(axis), b.pickExtent());
  while (!b.isSmallEnough(shape) && shape[axis] > 1)
    shape[axis] /= 2;
  if (shape.size() > (b.has(Feature::HighRanks) ? maxRank : 2))
    return void(b.define(value));
  ValueType type = tileOf(b, value.element(), shape);
  if (!value.shape().empty())
    value.text =
        format("tl.expand_dims({}, {})",
               {inLayout(value, withoutAxis(type, axis).layout), axis});
  if (b.random.oneIn(2) && !b.isGluon)
    return void(b.define({format("tl.broadcast_to({}, {})", {value, shape}),
                          type, value.range}));
  Value other = operand(b, type);
  b.define({format("tl.where({}, {}, {})", {condition(b, type), value, other}),
            type, value.range.unite(other.range)});
}

void addTranspose(Builder &b) {
  Value value = anyTileOrPointers(b, 2);
  Shape order(value.type.rank()), before = value.shape();
  std::iota(order.rbegin(), order.rend(), 0);
  if (order.size() > 2)
    b.random.shuffle(order);
  for (auto [extent, axis] : llvm::zip(value.type.shape, order))
    extent = before[axis];
  value.text = format("tl.permute({}, {})", {value, order});
  b.define(withKnownLayout(b, value));
}

void addReshape(Builder &b) {
  Value value = anyTileOrPointers(b);
  Shape shape(b.pickRank(), 1);
  size_t favourite = b.random.below(shape.size());
  for (int64_t left = sizeOf(value.shape()); left > 1; left /= 2)
    shape[b.random.oneIn(3) ? favourite : b.random.below(shape.size())] *= 2;
  b.define(shape == value.shape() ? value
                                  : withKnownLayout(b, reshaped(value, shape)));
}

void addJoin(Builder &b) {
  Value left = anyTile(b), right = operand(b, left.type);
  Value joined{format("tl.join({}, {})", {left, right}), left.type,
               left.range.unite(right.range)};
  joined.type.shape.push_back(2);
  if (!b.isSmallEnough(joined.shape()) || joined.type.rank() > maxRank)
    return void(b.define(left));
  if (b.random.oneIn(2)) {
    Shape interleaved = left.shape();
    interleaved.back() *= 2;
    joined = reshaped(joined, interleaved);
  }
  b.define(withKnownLayout(b, joined));
}

void addSplit(Builder &b) {
  Value whole = anyTile(b);
  Shape shape = whole.shape();
  if (shape.back() < 2 || shape.size() >= maxRank)
    return void(b.define(whole));
  shape.back() /= 2;
  Value half = whole;
  half.type.shape = shape;
  // The halves are either interleaved, or side by side as in an epilogue.
  Shape paired = shape, order(shape.size() + 1);
  bool isSideBySide = b.random.oneIn(2);
  paired.insert(paired.end() - (isSideBySide ? 1 : 0), 2);
  whole = reshaped(whole, paired);
  if (isSideBySide) {
    std::iota(order.begin(), order.end(), 0);
    std::swap(order.end()[-1], order.end()[-2]);
    whole.text = format("tl.permute({}, {})", {whole, order});
  }
  // In Gluon, one thread has to hold both elements of a pair.
  if (b.isGluon) {
    Value any = constant(tileOf(b, half.element(), shape), 0);
    whole.text = format("tl.convert_layout({}, tl.join({}, {}).type.layout)",
                        {whole, any, any});
  }
  std::string names[] = {b.newName("x"), b.newName("x")};
  b.emit(format("{}, {} = tl.split({})", {names[0], names[1], whole}));
  for (const std::string &name : names) {
    half.text = name;
    if (b.isGluon)
      b.define(withKnownLayout(b, half));
    else
      b.offer(half);
  }
}

/// The compiler chooses the order, so only what does not depend on it is kept.
void addReorder(Builder &b) {
  Value value = convert(anyTile(b), elementNamed("int32"), Range::within(127));
  int64_t size = sizeOf(value.shape());
  std::string flat =
      format("tl.reshape({}, [{}], can_reorder=True)", {value, size});
  if (b.random.oneIn(2) && value.type.rank() == 1)
    flat = format("tl.cat({}, {}, can_reorder=True)",
                  {value, operand(b, value.type, Range::within(127))});
  b.define({format("tl.sum({}, 0)", {flat}),
            {value.type.element},
            Range::within(size * 2 * 127)});
}

void addGather(Builder &b) {
  Value source = anyTile(b);
  size_t axis = b.random.below(source.type.rank());
  int64_t extent = source.shape()[axis];
  ValueType type = source.type.with(elementNamed("int32"));
  if (Shape shape = type.shape; b.random.oneIn(2)) {
    shape[axis] = b.pickExtent();
    if (b.isSmallEnough(shape))
      type = tileOf(b, *type.element, shape);
  }
  Value indices = operand(b, type);
  b.define({format("tl.gather({}, {} & {}, {})",
                   {source, indices, extent - 1, axis}),
            type.with(source.element()), source.range});
}

} // namespace trireduce::generate
