/// Random layouts for the tiles of Gluon kernels.

#include "corpus/generate/steps/Steps.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace trireduce::generate {
namespace {

/// Returns `rank` factors of `total`, which is a power of two.
Shape factorsOf(Builder &b, int64_t total, size_t rank) {
  Shape factors(rank, 1);
  // Real layouts mostly put all of it on one axis.
  size_t favourite = b.random.below(rank);
  for (; total > 1; total /= 2)
    factors[b.random.oneIn(2) ? favourite : b.random.below(rank)] *= 2;
  return factors;
}

/// Deals out the bits of an index to registers, lanes and warps. Lanes and
/// warps that get none hold copies.
std::string linearLayout(Builder &b, const Shape &shape) {
  std::vector<Shape> bases;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    for (int64_t bit = 1; bit < shape[axis]; bit *= 2)
      bases.emplace_back(shape.size(), 0)[axis] = bit;
  auto laneBits = std::countr_zero<uint64_t>(b.warpSize),
       warpBits = std::countr_zero<uint64_t>(b.warps);
  bases.resize(
      std::max<size_t>(bases.size() + b.random.below(2), laneBits + warpBits),
      Shape(shape.size(), 0));
  b.random.shuffle(bases);
  auto listOf = [](ArrayRef<Shape> some) {
    return llvm::join(
        llvm::map_range(some, [](const Shape &one) { return Piece(one).text; }),
        ", ");
  };
  ArrayRef<Shape> all = bases;
  return b.addGlobal(
      format("tl.DistributedLinearLayout([{}], [{}], [{}], [], {})",
             {listOf(all.drop_front(laneBits + warpBits)),
              listOf(all.take_front(laneBits)),
              listOf(all.slice(laneBits, warpBits)), shape}));
}

std::string newLayout(Builder &b, const Shape &shape) {
  size_t rank = shape.size();
  if (b.sometimes(Feature::LinearLayouts))
    return linearLayout(b, shape);
  if (b.sometimes(Feature::MatrixLayouts) && rank == 2 &&
      std::ranges::max(shape) <= 64)
    if (std::string matrix = matrixLayout(b, b.random.oneIn(2));
        !matrix.empty())
      return matrix;
  if (b.sometimes(Feature::SliceLayouts)) {
    size_t axis = b.random.below(rank + 1);
    Shape parent = shape;
    parent.insert(parent.begin() + static_cast<ptrdiff_t>(axis), 1);
    return format("tl.SliceLayout({}, {})", {axis, blockedLayout(b, parent)});
  }
  return blockedLayout(b, shape);
}

} // namespace

std::string blockedLayout(Builder &b, const Shape &shape) {
  size_t rank = shape.size();
  Shape order(rank), registers, lanes, warps;
  std::iota(order.begin(), order.end(), 0);
  b.random.shuffle(order);
  // Where threads hold copies, each holds more. The bound rises until it is
  // met.
  for (int64_t most = 8;; ++most) {
    registers = factorsOf(b, b.random.pick({1, 1, 2, 4, 8}), rank);
    lanes = factorsOf(b, b.warpSize, rank);
    warps = factorsOf(b, b.warps, rank);
    int64_t held = 1;
    for (size_t axis = 0; axis < rank; ++axis)
      held *=
          std::max(registers[axis], shape[axis] / (lanes[axis] * warps[axis]));
    if (held <= most)
      break;
  }
  return b.addGlobal(format("tl.BlockedLayout({}, {}, {}, {})",
                            {registers, lanes, warps, order}));
}

std::string matrixLayout(Builder &b, bool hasLargeInstructions) {
  Shape warps = factorsOf(b, b.warps, 2);
  if (b.isFor("cuda:"))
    return b.addGlobal(
        format("tl.NVMMADistributedLayout([2, 0], {}, [16, 8])", {warps}));
  if (!b.isFor("hip:gfx9"))
    return "";
  return b.addGlobal(
      format("tl.amd.AMDMFMALayout({}, {}, {}, {})",
             {b.isFor("hip:gfx90a")   ? 2
              : b.isFor("hip:gfx950") ? 4
                                      : 3,
              hasLargeInstructions ? Shape{32, 32, 8} : Shape{16, 16, 16},
              b.random.oneIn(2), warps}));
}

ValueType tileOf(Builder &b, const Element &element, Shape shape) {
  ValueType type{&element, std::move(shape)};
  if (!b.isGluon || type.shape.empty())
    return type;
  for (const auto &[madeFor, layout] : b.layouts)
    if (madeFor == type.shape && b.random.oneIn(3))
      type.layout = layout;
  if (type.layout.empty())
    type.layout =
        b.layouts.emplace_back(type.shape, newLayout(b, type.shape)).second;
  return type;
}

ValueType withoutAxis(const ValueType &type, size_t axis) {
  ValueType rest = type;
  rest.shape.erase(rest.shape.begin() + static_cast<ptrdiff_t>(axis));
  rest.layout = type.layout.empty() || rest.shape.empty()
                    ? ""
                    : format("tl.SliceLayout({}, {})", {axis, type.layout});
  return rest;
}

Value inLayout(Value value, const std::string &layout) {
  if (value.type.layout != layout)
    value.text = format("tl.convert_layout({}, {})", {value, layout});
  value.type.layout = layout;
  return value;
}

Value withKnownLayout(Builder &b, Value value) {
  value.type.layout.clear();
  return inLayout(value, tileOf(b, value.element(), value.shape()).layout);
}

} // namespace trireduce::generate
