/// Reads, writes and copies the cells that hold values, and tracks their
/// taints.

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {
namespace {

/// Returns the type in which a cell stores an element of `type`.
std::string storageType(StringRef type) {
  return type == "f32" || type == "f64" ? type.str()
                                        : "i" + std::to_string(bitsOf(type));
}

/// Returns the format of a float type narrower than 32 bits, which the host has
/// to emulate. Returns null for any other type.
const FloatFormat *narrowFloat(StringRef type) {
  return bitsOf(type) < 32 ? floatFormat(type) : nullptr;
}

} // namespace

std::string computeType(StringRef type) {
  return narrowFloat(type) ? "f32" : storageType(type);
}

Type Lowering::typeOf(StringRef text) {
  std::optional<Type> type = Type::parse(text);
  if (!type)
    refuse("the type " + text);
  return type.value_or(Type());
}

Slot Lowering::allocate(const Type &type) {
  Slot slot{kernel.cells, type};
  kernel.cells += type.cells();
  return slot;
}

const Slot &Lowering::operator[](ir::ValueId value) {
  auto [place, isNew] = slots.try_emplace(value);
  if (isNew)
    place->second = allocate(typeOf(module.typeOf(value).str()));
  return place->second;
}

std::vector<Slot> Lowering::slotsOf(ArrayRef<ir::ValueId> values) {
  std::vector<Slot> all;
  for (ir::ValueId value : values)
    all.push_back((*this)[value]);
  return all;
}

const Slot *Lowering::optional(const Op &op, size_t position) {
  return position < op.operands.size() ? &(*this)[op.operands[position]]
                                       : nullptr;
}

const Slot *Lowering::segment(const Op &op, int index) {
  auto segments =
      static_cast<int>(ir::numbersOf(op.get(ir::segmentSizes)).size());
  ir::Span span = ir::segmentOf(op, index < 0 ? segments + index : index);
  return span.size > 0 ? optional(op, span.begin) : nullptr;
}

void Lowering::alias(ir::ValueId value, const Slot &slot) {
  slots[value] = {slot.first, typeOf(module.typeOf(value).str())};
}

Val Lowering::cell(const Slot &slot, int64_t index) {
  return advance({"%frame", "!llvm.ptr"}, slot.first + index);
}

Val Lowering::cell(const Slot &slot, const Val &index) {
  return slot.type.cells() == 1 ? cell(slot) : advance(cell(slot), index);
}

Element Lowering::read(const Val &cell, StringRef type) {
  Val value = load(cell, storageType(type));
  if (type == "f16")
    value = op("arith.extf", op("arith.bitcast", value, "f16"), "f32");
  else if (type == "bf16")
    value = op("arith.bitcast",
               arith("shli", resize(value, "i32", false), integer(16, "i32")),
               "f32");
  else if (const FloatFormat *format = narrowFloat(type))
    value = call(
        "triDecode",
        {integer(format - floatFormats.data()), resize(value, "i64", false)},
        "f32");
  return {value, load(shadowAddress(cell), "i32")};
}

void Lowering::write(const Val &cell, StringRef type, const Element &element,
                     bool towardZero) {
  Val value = element.value;
  const FloatFormat *format = floatFormat(type);
  if (type == "f16" && value.type == "f32" && !towardZero)
    value = op("arith.bitcast", op("arith.truncf", value, "f16"), "i16");
  else if (narrowFloat(type) || (format && towardZero))
    value = resize(call("triEncode",
                        {integer(format - floatFormats.data()),
                         resize(value, "f64"), integer(towardZero)},
                        "i64"),
                   "i" + std::to_string(format->bits()));
  else if (format)
    value = resize(value, type);
  // The runtime copies whole bytes out of a cell.
  store(cell, value.type == "i1" ? resize(value, "i8", false) : value);
  store(shadowAddress(cell), element.shadow);
}

void Lowering::map(
    const Op &op,
    llvm::function_ref<Element(ArrayRef<Element>, StringRef)> compute) {
  const Slot &result = (*this)[op.results[0]];
  loop(result.type.count(), [&](const Val &index) {
    std::vector<Element> operands;
    operands.reserve(op.operands.size());
    for (ir::ValueId operand : op.operands)
      operands.push_back(get((*this)[operand], index));
    put(result, index, compute(operands, computeType(result.type.element)));
  });
}

void Lowering::copy(const Slot &to, const Slot &from) {
  if (to.first != from.first)
    loop(to.type.cells(), [&](const Val &index) {
      copyCell(cell(to, index), cell(from, index));
    });
}

void Lowering::copyAll(ArrayRef<Slot> to, ArrayRef<Slot> from) {
  std::vector<Slot> sources = from.vec();
  for (auto [index, source] : llvm::enumerate(sources))
    if (llvm::is_contained(
            llvm::map_range(to.take_front(index),
                            [](const Slot &slot) { return slot.first; }),
            source.first)) {
      Slot saved = allocate(source.type);
      copy(saved, source);
      source = saved;
    }
  for (auto [target, source] : llvm::zip(to, sources))
    copy(target, source);
}

void Lowering::fill(const Slot &slot, Taint taint) {
  loop(slot.type.cells(), [&](const Val &index) {
    write(cell(slot, index), "i64", {integer(0), shadow(taint)});
  });
}

View Lowering::viewOf(const Val &base, ArrayRef<int64_t> strides) {
  View view{base};
  for (int64_t stride : strides)
    view.strides.push_back(integer(stride));
  return view;
}

View Lowering::viewOf(const Slot &slot) {
  if (slot.type.kind != Type::Kind::Shared)
    return viewOf(cell(slot), stridesOf(slot.type.shape));
  // An undefined view must not be dereferenced, so any taint on it ends the
  // run.
  Element base = read(cell(slot), "i64");
  use(base);
  trapIf(compare("ne", withoutOverflow(base.shadow), defined()),
         abi::Trap::Unsupported);
  View view{op("llvm.inttoptr", base.value, "!llvm.ptr")};
  for (int64_t axis = 1; axis < slot.type.cells(); ++axis)
    view.strides.push_back(load(cell(slot, axis), "i64"));
  return view;
}

Val Lowering::cell(const View &view, ArrayRef<Val> point) {
  Val place = view.base;
  for (auto [index, stride] : llvm::zip(point, view.strides))
    place = advance(place, arith("muli", index, stride));
  return place;
}

void Lowering::copy(const View &to, const View &from, ArrayRef<int64_t> shape) {
  nest(shape, [&](ArrayRef<Val> point, const Val & /*position*/) {
    copyCell(cell(to, point), cell(from, point));
  });
}

Slot Lowering::contentsOf(const Slot &slot) {
  if (slot.type.kind != Type::Kind::Shared)
    return slot;
  Slot contents = allocate(slot.type.withElement(slot.type.element));
  View view = viewOf(slot);
  nest(slot.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    // Pipelined loops read ahead, so this is a fault only if the value is used.
    Element element = read(cell(view, point), "i64");
    Val taint = arith("shrui", element.shadow, integer(abi::siteBits, "i32"));
    Val unwritten = compare(
        "eq", taint, integer(static_cast<int64_t>(Taint::Unwritten), "i32"));
    write(cell(contents, position), "i64",
          {element.value,
           select(unwritten, shadow(Taint::Uninitialized), element.shadow)});
  });
  return contents;
}

Val Lowering::shadow(Taint taint) {
  return integer(taint == Taint::None ? 0 : abi::shadowOf(taint, currentSite),
                 "i32");
}

Val Lowering::worst(ArrayRef<Element> elements) {
  if (elements.empty())
    return defined();
  Val shadow = elements[0].shadow;
  // This uses a select because LLVM's fast instruction selector cannot handle
  // `umax`.
  for (const Element &element : elements.drop_front())
    shadow =
        select(compare("ugt", element.shadow, shadow), element.shadow, shadow);
  return shadow;
}

Val Lowering::taintIf(const Val &condition, Taint taint, const Val &shadow) {
  return worst(
      {{{}, shadow}, {{}, select(condition, this->shadow(taint), defined())}});
}

Val Lowering::withoutOverflow(const Val &shadow) {
  Val next = integer(abi::shadowOf(Taint::MaskedLane, 0), "i32");
  return select(compare("ult", shadow, next), defined(), shadow);
}

Val Lowering::use(const Element &element) {
  when(compare("ne", element.shadow, defined()),
       [&] { call("triUse", {site(), element.shadow}); });
  return element.value;
}

Val Lowering::isOn(const Slot *mask, const Val &index) {
  return mask ? use(get(*mask, index)) : integer(1, "i1");
}

void Lowering::checkAlignment(const Element &element, int64_t alignment) {
  Val rest =
      arith("andi", resize(element.value, "i64"), integer(alignment - 1));
  trapIf(arith("andi", compare("ne", rest, integer(0)),
               compare("eq", element.shadow, defined())),
         abi::Trap::FalseAlignment);
}

void Lowering::trapIf(const Val &condition, abi::Trap trap) {
  when(condition,
       [&] { call("triTrap", {site(), integer(static_cast<int64_t>(trap))}); });
}

} // namespace trireduce::compiler
