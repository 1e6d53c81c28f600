/// How a step gets the values that it works on.

#include "corpus/generate/steps/Steps.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::generate {
namespace {

/// A pointer stands for the value that it points to.
Value dereferenced(Builder &b, const Value &value) {
  return value.type.isPointer ? loadFrom(b, value) : value;
}

Value loadRandom(Builder &b, size_t rank) {
  const Element &element = b.pickElement();
  return load(b, tileOf(b, element, b.pickShape(rank)));
}

} // namespace

Value anyValue(Builder &b) {
  std::optional<Value> found = b.find([](const Value &) { return true; });
  return found ? dereferenced(b, *found) : loadRandom(b, b.pickRank());
}

Value anyTile(Builder &b, size_t leastRank) {
  std::optional<Value> found =
      b.find([&](const Value &one) { return one.type.rank() >= leastRank; });
  return found ? dereferenced(b, *found) : loadRandom(b, b.pickRank(leastRank));
}

Value operand(Builder &b, const ValueType &type, std::optional<Range> wanted) {
  bool wantsNew = b.random.oneIn(4);
  std::optional<Value> found = b.find(
      [&](const Value &one) { return !wantsNew && one.shape() == type.shape; });
  return convert(found ? inLayout(dereferenced(b, *found), type.layout)
                       : load(b, type),
                 *type.element, wanted);
}

Value broadcastable(Builder &b, const ValueType &type,
                    std::optional<Range> wanted) {
  size_t choice = b.random.below(5);
  if (type.shape.empty() || choice >= 2)
    return operand(b, type, wanted);
  if (choice == 0 || type.rank() == 1)
    return operand(b, {type.element}, wanted);
  size_t axis = b.random.below(type.rank());
  Value line = operand(b, withoutAxis(type, axis), wanted);
  line.text = format("tl.expand_dims({}, {})", {line, axis});
  line.type = type;
  line.type.shape[axis] = 1;
  return line;
}

Value smallScalar(Builder &b, int64_t most) {
  const Element &int32 = elementNamed("int32");
  return b.random.oneIn(3) ? convert(b.programId, int32, Range{0, most})
                           : operand(b, {&int32}, Range{0, most});
}

Value condition(Builder &b, const ValueType &type) {
  const Element &boolean = elementNamed("int1");
  if (type.shape.empty() && b.random.oneIn(3))
    return {format("(pid {} {})", {b.random.pick({"<", "!=", ">="}),
                                   b.integer(b.random.pick({0, 1, 2}))}),
            {&boolean},
            {0, 1}};
  std::optional<Value> found = b.find([&](const Value &one) {
    return !one.type.isPointer && one.shape() == type.shape;
  });
  // A branch may well depend on a whole tile.
  if (!found && type.shape.empty())
    if (std::optional<Value> row = b.find([](const Value &one) {
          return !one.type.isPointer && one.type.rank() == 1;
        }))
      found = Value{format("tl.max({}, 0)", {asNumber(*row)}),
                    {&elementNamed("int32")},
                    row->range};
  Value value = found ? inLayout(*found, type.layout)
                      : load(b, type.with(elementNamed("int32")));
  if (&value.element() == &boolean)
    return value;
  return {format("({} {} {})",
                 {asNumber(value), b.random.pick({">", "<", "!=", "<="}),
                  b.random.pick({0, 1, 2})}),
          type.with(boolean),
          {0, 1}};
}

Value constant(const ValueType &type, int64_t number) {
  const Element &element =
      type.element->isFp8() ? elementNamed("float32") : *type.element;
  std::string layout = type.layout.empty() ? "" : ", " + type.layout;
  return convert(
      {number == 0 && !type.shape.empty()
           ? format("tl.zeros({}, {}{})", {type.shape, element, layout})
           : format("tl.full({}, {}, {}{})",
                    {type.shape, number, element, layout}),
       type.with(element),
       {number, number}},
      *type.element);
}

Value indexAlong(const ValueType &type, size_t axis) {
  ValueType line = type;
  std::vector<StringRef> subscripts(type.rank(), "None");
  subscripts[axis] = ":";
  for (size_t other = type.rank(); other-- > 0;)
    if (other != axis)
      line = withoutAxis(line, other);
  Value index{
      format("tl.arange(0, {}{}){}",
             {type.shape[axis], line.layout.empty() ? "" : ", " + line.layout,
              type.rank() > 1 ? "[" + llvm::join(subscripts, ", ") + "]" : ""}),
      {&elementNamed("int32"), Shape(type.rank(), 1), type.layout},
      {0, type.shape[axis] - 1}};
  index.type.shape[axis] = type.shape[axis];
  return index;
}

} // namespace trireduce::generate
