/// Accesses to whole blocks, through tensor descriptors and block pointers.

#include "corpus/generate/steps/Steps.h"

namespace trireduce::generate {
namespace {

/// A tensor whose first axis holds a block for each slot.
struct BlockedTensor {
  BlockedTensor(Builder &b, const ValueType &type, Range contents)
      : type(type), contents(contents), slot(b.slot()), shape(type.shape) {
    shape[0] *= slot.range.high + 1;
    // The last block is then partly out of bounds.
    if (b.sometimes(Feature::Masks) && type.rank() > 1 && type.shape[0] > 1)
      shape[0] -= 1;
    strides = stridesOf(shape);
  }

  std::string addArgument(Builder &b, StringRef prefix,
                          const Shape &block = {}) const {
    using Kind = GeneratedArgument::Kind;
    return b.addArgument(
        prefix, {.kind = block.empty() ? Kind::Buffer : Kind::Descriptor,
                 .number = sizeOf(shape),
                 .element = type.element,
                 .range = contents,
                 .shape = block.empty() ? Shape() : shape,
                 .block = block});
  }

  std::string offsets() const {
    std::string text = format("[{} * {}", {slot, type.shape[0]});
    for (size_t axis = 1; axis < type.rank(); ++axis)
      text += ", 0";
    return text + "]";
  }

  /// Returns the name of a descriptor, which the host or the kernel makes.
  std::string descriptor(Builder &b, StringRef prefix,
                         const Shape &block) const {
    bool isOfHost = b.has(Feature::HostDescriptors) && !b.isApart() &&
                    !b.sometimes(Feature::Descriptors);
    if (isOfHost)
      return addArgument(b, prefix, block);
    std::string name;
    size_t outermost = b.functionDepth() + 1;
    b.writeBefore(b.random.oneIn(4) ? b.blocks.size() : outermost, [&] {
      name = b.newName("d");
      b.emit(format("{} = tl.make_tensor_descriptor({}, {}, {}, {})",
                    {name, addArgument(b, prefix), shape, strides, block}));
    });
    return name;
  }

  std::string blockPointer(Builder &b, StringRef prefix) const {
    Shape order;
    for (size_t axis = type.rank(); axis-- > 0;)
      order.push_back(static_cast<int64_t>(axis));
    return format(
        "tl.make_block_ptr({}, {}, {}, {}, {}, {})",
        {addArgument(b, prefix), shape, strides, offsets(), type.shape, order});
  }

  /// Returns the rows of this slot's block, the last one first.
  std::string reversedRows() const {
    return format("({} + 1) * {} - 1 - tl.arange(0, {})",
                  {slot, type.shape[0], type.shape[0]});
  }

  const ValueType &type;
  Range contents;
  Value slot;
  Shape shape, strides;
};

enum class Route { None, Descriptor, Rows, BlockPointer };

Route routeFor(Builder &b, const ValueType &type) {
  bool wantsBlock = !b.random.oneIn(4),
       wantsRows = b.sometimes(Feature::DescriptorGathers);
  const Element &element = *type.element;
  if (!wantsBlock || type.shape.empty() ||
      element.kind == Element::Kind::Boolean)
    return Route::None;
  // The copy engines take rows of 16 bytes or more, and gather only some.
  int64_t rowBytes = type.shape.back() * element.bits / 8;
  if (rowBytes < 16 ||
      (!b.has(Feature::Descriptors) && !b.has(Feature::HostDescriptors)))
    return b.has(Feature::BlockPointers) ? Route::BlockPointer : Route::None;
  bool hasGathers = b.capability() < 90 || b.capability() / 10 == 10;
  return wantsRows && hasGathers && type.rank() == 2 && type.shape[0] >= 8 &&
                 rowBytes >= 32 && element.bits <= 32
             ? Route::Rows
             : Route::Descriptor;
}

} // namespace

std::optional<Value> loadBlock(Builder &b, const ValueType &type,
                               Range contents) {
  Route route = routeFor(b, type);
  if (route == Route::None)
    return std::nullopt;
  BlockedTensor tensor(b, type, contents);
  std::string text =
      route == Route::BlockPointer
          ? format("tl.load({}, boundary_check=[0], padding_option='zero')",
                   {tensor.blockPointer(b, "in")})
      : route == Route::Rows
          ? format("{}.gather({}, 0)",
                   {tensor.descriptor(b, "in", {1, type.shape[1]}),
                    tensor.reversedRows()})
          : format("{}.load({})",
                   {tensor.descriptor(b, "in", type.shape), tensor.offsets()});
  return b.name({text, type, contents.unite({})});
}

bool storeBlock(Builder &b, const Value &value) {
  Route route = routeFor(b, value.type);
  if (route == Route::None)
    return false;
  BlockedTensor tensor(b, value.type, {});
  const Element &element = value.element();
  bool adds = b.random.oneIn(5) && element.bits == 32;
  if (route == Route::BlockPointer)
    b.emit(format("tl.store({}, {}, boundary_check=[0])",
                  {tensor.blockPointer(b, "out"), value}));
  else if (route == Route::Rows)
    b.emit(format("{}.scatter({}, {}, 0)",
                  {tensor.descriptor(b, "out", {1, value.shape()[1]}), value,
                   tensor.reversedRows()}));
  else
    b.emit(format("{}.{}({}, {})",
                  {tensor.descriptor(b, "out", value.shape()),
                   adds ? "atomic_add" : "store", tensor.offsets(), value}));
  return true;
}

} // namespace trireduce::generate
