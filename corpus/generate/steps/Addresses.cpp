/// The offsets, pointers and masks of a kernel's accesses.

#include "corpus/generate/steps/Steps.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace trireduce::generate {
namespace {

/// Returns offsets for a load, several of which may be the same.
Value loadOffsets(Builder &b, const ValueType &type) {
  const Element &int32 = elementNamed("int32");
  if (type.shape.empty())
    return b.programId;
  Value offsets = distinctOffsets(b, type);
  if (!b.sometimes(Feature::Indirection))
    return offsets;
  if (size_t choice = b.random.below(4); choice == 0) {
    offsets.text =
        format("({} % {})", {offsets, b.integer(b.random.pick({5, 16, 48}))});
  } else if (choice == 1) {
    offsets.text = format("({} // {})", {offsets, b.random.pick({2, 4, 32})});
  } else {
    // The rows come from a table, as those of a paged cache do.
    Value index = indexAlong(type, 0);
    b.reserve(index.range.high);
    int64_t stride = b.random.pick({1, 16});
    offsets.text =
        format("(tl.load({} + {}) * {} + {})",
               {b.input(int32, Range{0, 7}), index, stride, offsets});
    offsets.range.high += 7 * stride;
  }
  return offsets;
}

} // namespace

Value distinctOffsets(Builder &b, const ValueType &type) {
  Value offsets{"0", type.with(elementNamed("int32"))};
  if (type.shape.empty())
    return offsets;
  std::vector<size_t> order(type.rank());
  std::iota(order.rbegin(), order.rend(), 0);
  if (b.random.oneIn(4))
    b.random.shuffle(order);
  std::vector<std::string> terms(type.rank());
  int64_t stride = b.sometimes(Feature::Strides, 8) ? 2 : 1;
  for (size_t axis : order) {
    Value index = indexAlong(type, axis);
    if (b.sometimes(Feature::AxisHints) && type.rank() == 1)
      index.text = format("tl.max_contiguous(tl.multiple_of({}, {}), {})",
                          {index, type.shape[axis], type.shape[axis]});
    if (b.sometimes(Feature::LongOffsets))
      index.text += ".to(tl.int64)";
    terms[axis] = b.sometimes(Feature::Strides)
                      ? format("{} * {}", {index, b.integer(stride)})
                  : stride == 1 ? index.text
                                : format("{} * {}", {index, stride});
    offsets.range.high += index.range.high * stride;
    int64_t padding = b.random.pick({1, 4, 16});
    stride =
        stride * type.shape[axis] +
        (b.sometimes(Feature::Strides, 4) && axis == order[0] ? padding : 0);
  }
  offsets.text = terms.size() == 1 && !StringRef(terms[0]).contains(" * ")
                     ? terms[0]
                     : "(" + llvm::join(terms, " + ") + ")";
  return offsets;
}

Value inputPointers(Builder &b, const ValueType &type,
                    std::optional<Range> contents) {
  Value pointers = b.input(*type.element, contents),
        offsets = loadOffsets(b, type);
  b.reserve(offsets.range.high);
  pointers.text = format("({} + {})", {pointers, offsets});
  pointers.type = {type.element, type.shape, type.layout, /*isPointer=*/true};
  return pointers;
}

std::string privatePointers(Builder &b, const ValueType &type, Range contents) {
  Value offsets = distinctOffsets(b, type), slot = b.slot();
  int64_t size = offsets.range.high + 1;
  auto buffer = [&] {
    return b.addArgument("out", {.kind = GeneratedArgument::Kind::Buffer,
                                 .number = size * (slot.range.high + 1),
                                 .element = type.element,
                                 .range = contents});
  };
  std::string start = buffer();
  if (b.sometimes(Feature::CarriedPointers, 8))
    start = format("({} if pid > 0 else {})", {start, buffer()});
  return type.shape.empty()
             ? format("{} + {}", {start, slot})
             : format("{} + {} * {} + {}", {start, slot, size, offsets});
}

Value boundsMask(Builder &b, const ValueType &type) {
  if (type.shape.empty() || b.random.oneIn(4))
    return condition(b, b.random.oneIn(2) ? type : ValueType());
  Value index = indexAlong(type, b.random.below(type.rank()));
  int64_t extent = index.range.high + 1;
  return {
      format("({} < {})",
             {index, b.integer(b.random.pick(
                         {extent, extent - 1, extent / 2, extent / 2 + 1}))}),
      index.type.with(elementNamed("int1")),
      {0, 1}};
}

} // namespace trireduce::generate
