/// Loads, stores and atomics. Inputs are only read, and each store has a buffer
/// to itself, so no kernel races.

#include "corpus/generate/steps/Steps.h"

namespace trireduce::generate {
namespace {

std::string maskArgument(Builder &b, const ValueType &type) {
  return b.sometimes(Feature::Masks) ? ", mask=" + boundsMask(b, type).text
                                     : "";
}

std::string orderingArguments(Builder &b) {
  return b.random.pick({"", ", sem='relaxed'", ", sem='relaxed'",
                        ", sem='acquire', scope='cta'", ", sem='release'",
                        ", sem='relaxed', scope='sys'"});
}

/// Returns pointers that differ from one iteration of a loop to the next.
Value movingPointers(Builder &b, const ValueType &type,
                     std::optional<Range> contents) {
  size_t loop = b.loopDepth();
  int64_t step = b.random.pick<int64_t>({1, 16, 16, sizeOf(type.shape)});
  if (b.sometimes(Feature::CarriedPointers) && loop > 0) {
    Value pointers;
    b.writeBefore(loop,
                  [&] { pointers = b.name(inputPointers(b, type, contents)); });
    b.reserve(step * b.trips());
    b.blocks[loop].tail.push_back(format(
        "{} += {}",
        {pointers, b.random.oneIn(3) ? b.integer(step) : Piece(step).text}));
    return pointers;
  }
  Value pointers = inputPointers(b, type, contents);
  if (b.trips() == 1 ? b.random.oneIn(2) : !b.random.oneIn(8)) {
    Value slot = b.slot();
    b.reserve(step * slot.range.high);
    std::string start = format("{} * {}", {slot, step});
    if (b.sometimes(Feature::AxisHints))
      start = format("tl.multiple_of({}, {})", {start, step});
    pointers.text = format("({} + {})", {pointers, start});
  }
  return pointers;
}

/// Returns a value in a type that has atomics.
Value atomicOperand(Builder &b, bool takesHalves) {
  Value value = asNumber(anyValue(b));
  const Element &element = value.element();
  bool suits = element.bits >= 32 || (takesHalves && element.isFloat());
  return suits ? value : convert(value, elementNamed("int32"));
}

StringRef atomicFor(Builder &b, const Element &element) {
  if (element.bits < 32)
    return "add";
  return element.isFloat()
             ? b.random.pick({"add", "add", "max", "min"})
             : b.random.pick({"add", "add", "max", "min", "and", "or", "xor"});
}

} // namespace

Value loadFrom(Builder &b, const Value &pointers) {
  ValueType type = pointers.type.with(pointers.element());
  Value loaded{"", type, pointers.range};
  std::string more = maskArgument(b, type);
  if (!more.empty()) {
    Value other = constant(type, static_cast<int64_t>(b.random.below(2)));
    if (b.random.oneIn(4) && type.element->isNumeric())
      if (auto found =
              b.find([&](const Value &one) { return one.type == type; }))
        other = *found;
    loaded.range = loaded.range.unite(other.range);
    more += ", other=" + other.text;
  }
  if (StringRef hint = b.random.pick(
          {"cache_modifier='.cg'", "cache_modifier='.ca'", "volatile=True",
           "eviction_policy='evict_first'", "eviction_policy='evict_last'"});
      b.sometimes(Feature::CacheHints))
    more += ", " + hint.str();
  StringRef address = pointers.text;
  if (address.consume_front("("))
    address.consume_back(")");
  loaded.text = format("tl.load({}{})", {address, more});
  return b.name(loaded);
}

Value load(Builder &b, const ValueType &type, std::optional<Range> contents) {
  if (std::optional<Value> block =
          loadBlock(b, type, contents.value_or(type.element->inputRange())))
    return *block;
  return loadFrom(b, movingPointers(b, type, contents));
}

void store(Builder &b, const Value &value) {
  if (value.type.isPointer)
    return store(b, loadFrom(b, value));
  if (storeBlock(b, value))
    return;
  StringRef hint =
      b.random.pick({", cache_modifier='.cs'", ", cache_modifier='.wt'",
                     ", eviction_policy='evict_first'"});
  b.emit(format("tl.store({}, {}{}{})",
                {privatePointers(b, value.type), value,
                 maskArgument(b, value.type),
                 b.sometimes(Feature::CacheHints) ? hint : ""}));
}

void addLoad(Builder &b) {
  const Element &element = b.pickElement();
  size_t rank = b.random.oneIn(8) ? 0 : b.pickRank();
  b.offer(load(b, tileOf(b, element, b.pickShape(rank))));
}

void addPointer(Builder &b) {
  std::optional<Value> found =
      b.find([](const Value &one) { return one.type.isPointer; });
  if (!found || b.random.oneIn(4)) {
    const Element &element = b.pickElement();
    size_t rank = b.random.oneIn(2) ? 0 : b.pickRank();
    Value start = b.input(element);
    b.define(rank == 0 && b.random.oneIn(2)
                 ? start
                 : inputPointers(b, tileOf(b, element, b.pickShape(rank))));
    return;
  }
  Value pointers = *found;
  const Element &element = pointers.element();
  if (size_t choice = b.random.below(5); choice < 2) {
    std::optional<Value> other = b.find([&](const Value &one) {
      return one.type == found->type && one.text != found->text;
    });
    Value second = other ? *other : inputPointers(b, pointers.type);
    pointers.range = pointers.range.unite(second.range);
    pointers.text =
        choice == 0
            ? format("{} if {} else {}", {pointers, condition(b), second})
            : format("tl.where({}, {}, {})",
                     {condition(b, b.random.oneIn(2) ? pointers.type
                                                     : ValueType()),
                      pointers, second});
  } else if (choice == 2 && pointers.shape().empty()) {
    ValueType type = tileOf(b, element, b.pickShape(b.pickRank()));
    Value offsets = distinctOffsets(b, type);
    b.reserve(offsets.range.high);
    pointers.text = format("{} + {}", {pointers, offsets});
    pointers.type = {&element, type.shape, type.layout, /*isPointer=*/true};
  } else {
    const Element &index =
        elementNamed(b.sometimes(Feature::LongOffsets) ? "int64" : "int32");
    // A carried pointer may take this value, and so move in each iteration.
    b.reserve(7 * b.trips());
    pointers.text = format(
        "{} + {}",
        {pointers, broadcastable(b, pointers.type.with(index), Range{0, 7})});
  }
  b.define(pointers);
}

void addStore(Builder &b) { store(b, anyValue(b)); }

/// Programs, iterations and lanes meet at addresses, so the result is not used.
void addAtomic(Builder &b) {
  Value value = atomicOperand(b, /*takesHalves=*/true),
        offsets = distinctOffsets(b, value.type);
  int64_t meeting = b.slot().range.high + 1;
  if (b.random.oneIn(3) && !value.shape().empty()) {
    offsets.text = format("{} // 4", {offsets});
    meeting *= 4;
  }
  // The buffer starts with values of up to 7.
  int64_t most = (value.element().limit - 7) / meeting;
  if (most < 1)
    return store(b, value);
  value = fit(value, Range::within(most));
  b.emit(format("tl.atomic_{}({} + {}, {}{}{})",
                {atomicFor(b, value.element()),
                 b.addArgument("out", {.kind = GeneratedArgument::Kind::Buffer,
                                       .number = offsets.range.high + 1,
                                       .element = value.type.element,
                                       .range = value.element().inputRange()}),
                 offsets, value, maskArgument(b, value.type),
                 orderingArguments(b)}));
}

/// Each element has an address to itself, so the result is what that held.
void addExchange(Builder &b) {
  size_t choice = b.random.below(4);
  Value value = atomicOperand(b, /*takesHalves=*/choice > 1);
  // A float that is compared by its bits could be a zero of either sign.
  if (choice == 0)
    value = asInteger(value);
  value = fit(value, Range::within(value.element().limit - 7));
  Range contents = value.element().inputRange();
  std::string pointers = privatePointers(b, value.type, contents);
  b.define({choice == 0
                ? format("tl.atomic_cas({}, {}, {}{})",
                         {pointers, operand(b, value.type), value,
                          orderingArguments(b)})
                : format("tl.atomic_{}({}, {}{})",
                         {choice == 1 ? "xchg" : atomicFor(b, value.element()),
                          pointers, value, orderingArguments(b)}),
            value.type, contents});
}

void addDebug(Builder &b) {
  if (size_t choice = b.random.below(4); choice == 0 && !b.isGluon) {
    b.emit("tl.debug_barrier()");
  } else if (choice == 1) {
    b.emit(format("tl.device_print('x', {})",
                  {asNumber(operand(b, {&b.pickElement()}))}));
  } else {
    Value value = asNumber(choice == 2 ? anyValue(b) : smallScalar(b, 7));
    b.emit(format(choice == 2 ? "tl.device_assert({} >= {}, 'range')"
                              : "tl.assume({} >= {})",
                  {value, value.range.low}));
  }
}

} // namespace trireduce::generate
