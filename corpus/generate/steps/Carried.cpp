/// Variables that loops and branches carry.

#include "corpus/generate/steps/Steps.h"

namespace trireduce::generate {
namespace {

/// Returns the values that may be assigned to a carried variable.
Range assignable(const Element &element) {
  return element.isNumeric()
             ? element.range().intersect(Range::within(element.limit / 2))
             : element.range();
}

/// Returns one of the blocks that a variable can be carried out of.
size_t pickDepth(Builder &b) {
  size_t inner = b.blocks.size() - 1, outer = b.functionDepth() + 1;
  return b.random.oneIn(3) ? outer + b.random.below(inner - outer + 1) : inner;
}

/// Returns a carried variable that the current function may assign to.
Variable *findCarried(Builder &b, Builder::Filter isSuitable) {
  std::vector<Variable *> choices;
  for (OpenBlock &block : llvm::drop_begin(b.blocks, b.functionDepth()))
    for (Variable &variable : block.variables)
      if (variable.isCarried && isSuitable(variable.value))
        choices.push_back(&variable);
  return choices.empty() ? nullptr : b.random.pick(choices);
}

} // namespace

Variable &carry(Builder &b, size_t depth, const ValueType &type,
                Range contents) {
  Variable *carried = nullptr;
  b.writeBefore(depth, [&] {
    Range range = type.isPointer ? contents : type.element->range();
    std::optional<Value> earlier = b.find([&](const Value &one) {
      return type.isPointer && one.type == type && one.range == contents;
    });
    size_t choice = b.random.below(4);
    Value first = earlier && choice > 0 ? *earlier
                  : type.isPointer      ? inputPointers(b, type, contents)
                  : choice == 0         ? operand(b, type, Range::within(7))
                                        : constant(type, choice == 1 ? 1 : 0);
    std::string name = b.newName(type.isPointer ? "q" : "acc");
    b.emit(name + " = " + first.text);
    carried = &b.offer({name, type, range});
    carried->isCarried = true;
    carried->assigned = first.range;
  });
  return *carried;
}

int64_t roomIn(Builder &b, const Variable &carried) {
  const Element &element = carried.value.element();
  return element.isNumeric()
             ? (element.limit / 2 - carried.added) / b.trips() / 2
             : 0;
}

void noteAdded(Builder &b, Variable &carried, int64_t magnitude) {
  carried.added += magnitude * b.trips();
  carried.isUsed = false;
}

void update(Builder &b, Variable &carried, const Value &value) {
  const Value &target = carried.value;
  carried.isUsed = false;
  if (target.type.isPointer)
    return b.emit(format("{} = {}", {target, value}));
  size_t choice = b.random.below(6);
  if (int64_t room = roomIn(b, carried); choice > 2 && room > 0) {
    Value term = fit(value, Range::within(room));
    noteAdded(b, carried, term.range.magnitude());
    return b.emit(format("{} += {}", {target, term}));
  }
  const Element &element = target.element();
  Value next = fit(value, assignable(element));
  carried.assigned = carried.assigned.unite(next.range);
  if (choice == 0 && element.isNumeric())
    b.emit(format("{} = tl.maximum({}, {}).to({})",
                  {target, target, next, element}));
  else if (choice == 1)
    b.emit(format("{} = tl.where({}, {}, {})",
                  {target, condition(b), next, target}));
  else
    b.emit(format("{} = {}", {target, next}));
}

void useLeftovers(Builder &b) {
  std::vector<std::pair<Value, uint64_t>> leftovers;
  for (Variable &variable : b.blocks.back().variables)
    if (!std::exchange(variable.isUsed, true))
      leftovers.emplace_back(variable.value, variable.seed);
  for (const auto &[value, seed] : leftovers) {
    b.random = Random(seed);
    if (b.blocks.back().isFunction() || b.random.oneIn(4)) {
      store(b, value);
      continue;
    }
    // Both arms of a branch may well assign to one variable.
    Variable *carried = findCarried(b, [&](const Value &one) {
      return one.type == value.type &&
             (!value.type.isPointer || one.range == value.range);
    });
    if (!carried || b.random.oneIn(3))
      carried = &carry(b, pickDepth(b), value.type, value.range);
    update(b, *carried, value);
  }
}

/// Later steps of the block may read what its last iteration has left.
void addCarry(Builder &b) {
  if (b.blocks.back().isFunction())
    return;
  const Element &element = b.pickElement();
  size_t rank = b.random.oneIn(3) ? 0 : b.pickRank();
  ValueType type = tileOf(b, element, b.pickShape(rank));
  type.isPointer = b.sometimes(Feature::CarriedPointers);
  carry(b, pickDepth(b), type, element.inputRange());
}

/// Has a loop or a branch hand on one pointer in place of another.
void addPointerFlow(Builder &b) {
  b.random.pick({addFor, addFor, addWhile, addIf})(b);
  if (b.blocks.back().isFunction())
    return;
  const Element &element = b.pickElement();
  size_t rank = b.random.oneIn(2) ? 0 : b.pickRank();
  ValueType type = tileOf(b, element, b.pickShape(rank));
  type.isPointer = true;
  Variable &carried = carry(b, pickDepth(b), type, element.inputRange());
  if (b.random.oneIn(2))
    b.offer(loadFrom(b, carried.value));
  update(b, carried,
         rank == 0 && b.random.oneIn(2) ? b.input(element)
                                        : inputPointers(b, type));
}

void addUpdate(Builder &b) {
  Variable *carried = findCarried(b, [](const Value &) { return true; });
  if (!carried)
    return addCarry(b);
  const Value &target = carried->value;
  if (!target.type.isPointer)
    return update(b, *carried, operand(b, target.type));
  std::optional<Value> other = b.find([&](const Value &one) {
    return one.type == target.type && one.range == target.range &&
           one.text != target.text;
  });
  if (other || b.random.oneIn(3))
    return update(b, *carried,
                  other ? *other : inputPointers(b, target.type, target.range));
  b.reserve(7 * b.trips());
  b.emit(
      format("{} += {}",
             {target, broadcastable(b, target.type.with(elementNamed("int32")),
                                    Range{0, 7})}));
}

} // namespace trireduce::generate
