#include "oracles/devices/simt/emulator/Emitter.h"

namespace trireduce::simt {
namespace {

LaneFunction copierOf(ScalarType type) {
  auto same = [](auto value) { return value; };
  return type.isWide() ? lanewise::Loop<decltype(same), uint64_t>::portable
                       : lanewise::Loop<decltype(same), uint32_t>::portable;
}

} // namespace

Reg Emitter::createRegister(ScalarType type, bool isInvariant) {
  registers.push_back({isInvariant});
  return {static_cast<uint32_t>(registers.size() - 1), type};
}

void Emitter::add(Step step, ArrayRef<Reg> results, ArrayRef<Reg> inputs,
                  bool isInvariant) {
  step.results = results.size();
  step.inputs = inputs.size();
  step.firstOperand = code.operands.size();
  step.site = site;
  for (ArrayRef<Reg> operands : {results, inputs})
    for (Reg reg : operands)
      code.operands.push_back(2 * reg.id + reg.type.isWide());
  (isInvariant ? code.steps : body).push_back(step);
}

Reg Emitter::constant(ScalarType type, uint64_t bits) {
  bits &= llvm::maxUIntN(type.bits);
  auto [entry, isNew] = constants.try_emplace({bits, type.isWide()});
  if (isNew) {
    Reg reg = createRegister(type, /*isInvariant=*/true);
    registers.back().constant = bits;
    add({.kind = Step::Kind::Fill, .isPure = true, .number = bits}, reg, {},
        /*isInvariant=*/true);
    entry->second = reg.id;
  }
  return {entry->second, type};
}

std::optional<uint64_t> Emitter::constantOf(Reg reg) const {
  return registers[reg.id].constant;
}

Reg Emitter::perThread(const Twine &name,
                       std::function<uint32_t(unsigned)> function) {
  auto [entry, isNew] = named.try_emplace(name.str());
  if (isNew)
    entry->second = addAction(
        {.isPure = true}, {i32}, {},
        [function = std::move(function)](Issue &issue) {
          issue.active.forEachThread([&](unsigned thread) {
            issue.setResult(0, thread, function(thread));
          });
        },
        /*isInvariant=*/true)[0];
  return entry->second;
}

Reg Emitter::threadId() {
  return perThread("thread", [](unsigned thread) { return thread; });
}

Reg Emitter::laneId() {
  return perThread("lane", [size = machine.warpSize](unsigned thread) {
    return thread % size;
  });
}

Reg Emitter::blockId(unsigned axis) {
  return derive({i32}, {}, [axis](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      issue.resultLanes(0)[thread] = issue.block.id[axis];
    });
  })[0];
}

Reg Emitter::apply(LaneFunction function, ScalarType type,
                   ArrayRef<Reg> inputs) {
  if (llvm::all_of(inputs, [&](Reg reg) { return constantOf(reg); })) {
    // Only the first lane counts, and on a little-endian host it is in the same
    // place for either width.
    std::array<std::array<uint64_t, 32>, 4> lanes = {};
    for (auto [index, reg] : llvm::enumerate(inputs))
      lanes[index + 1][0] = *constantOf(reg);
    function(lanes[0].data(), lanes[1].data(), lanes[2].data(), lanes[3].data(),
             32);
    return constant(type, lanes[0][0]);
  }
  auto idOf = [&](size_t index) {
    return inputs[std::min(index, inputs.size() - 1)].id;
  };
  auto [entry, isNew] = expressions.try_emplace(
      {reinterpret_cast<uintptr_t>(function), idOf(0), idOf(1), idOf(2)});
  Known &known = entry->second;
  if (!isNew &&
      (known.basicBlock == basicBlock || registers[known.id].isInvariant))
    return {known.id, type};
  bool isInvariant = llvm::all_of(
      inputs, [&](Reg reg) { return registers[reg.id].isInvariant; });
  Reg result = createRegister(type, isInvariant);
  known = {result.id, basicBlock};
  add({.kind = Step::Kind::Lanewise, .isPure = true, .function = function},
      result, inputs, isInvariant);
  return result;
}

Regs Emitter::addAction(Step step, ArrayRef<ScalarType> types,
                        ArrayRef<Reg> inputs, Action action, bool isInvariant) {
  Regs results;
  for (ScalarType type : types)
    results.push_back(createRegister(type, isInvariant));
  step.kind = Step::Kind::Act;
  step.number = code.actions.size();
  code.actions.push_back(std::move(action));
  add(step, results, inputs, isInvariant);
  return results;
}

Regs Emitter::derive(ArrayRef<ScalarType> results, ArrayRef<Reg> inputs,
                     Action action) {
  return addAction({.isPure = true}, results, inputs, std::move(action),
                   /*isInvariant=*/false);
}

Regs Emitter::act(ArrayRef<ScalarType> results, ArrayRef<Reg> inputs,
                  Action action) {
  Regs operands(inputs);
  bool isGuarded = guard && constantOf(*guard) != 1;
  if (isGuarded)
    operands.push_back(*guard);
  return addAction({.isGuarded = isGuarded}, results, operands,
                   std::move(action), /*isInvariant=*/false);
}

Reg Emitter::select(Reg condition, Reg ifTrue, Reg ifFalse) {
  if (std::optional<uint64_t> known = constantOf(condition))
    return *known != 0 ? ifTrue : ifFalse;
  if (ifTrue.id == ifFalse.id)
    return ifTrue;
  auto choose = [](uint32_t chosen, auto a, auto b) { return chosen ? a : b; };
  return ifTrue.type.isWide()
             ? map<uint32_t, uint64_t, uint64_t>(ifTrue.type, choose, condition,
                                                 ifTrue, ifFalse)
             : map<uint32_t, uint32_t, uint32_t>(ifTrue.type, choose, condition,
                                                 ifTrue, ifFalse);
}

Reg Emitter::variable(ScalarType type) {
  return createRegister(type, /*isInvariant=*/false);
}

Reg Emitter::copy(Reg source) {
  Reg result = variable(source.type);
  assign(result, source);
  return result;
}

void Emitter::assign(Reg variable, Reg source) {
  if (variable.id != source.id)
    add({.kind = Step::Kind::Lanewise,
         .isPure = true,
         .function = copierOf(variable.type)},
        variable, source);
}

Emitter::Label Emitter::createLabel() {
  labels.emplace_back();
  return labels.size() - 1;
}

void Emitter::place(Label label) {
  labels[label] = body.size();
  ++basicBlock;
}

void Emitter::jump(Label target) {
  add({.kind = Step::Kind::Jump, .number = target}, {}, {});
}

void Emitter::branchIf(Reg condition, Label target) {
  add({.kind = Step::Kind::Branch, .number = target}, {}, condition);
}

void Emitter::exit() { add({.kind = Step::Kind::Exit}, {}, {}); }

uint32_t Emitter::allocateLocal(size_t size, size_t alignment) {
  size_t start = llvm::alignTo(code.localBytes, alignment);
  code.localBytes = start + size;
  return start;
}

uint64_t Emitter::addConstants(StringRef bytes) {
  constexpr size_t alignment = 16;
  size_t start = llvm::alignTo(code.constants.size(), alignment);
  code.constants.resize(start);
  code.constants += bytes;
  return constantsAddress + start;
}

StringRef Emitter::stringAt(Reg address) const {
  uint64_t offset = constantOf(address).value_or(0) - constantsAddress;
  if (offset >= code.constants.size())
    refuse("a string that is no constant");
  return code.constants.c_str() + offset;
}

Code Emitter::finish() {
  code.bodyStart = code.steps.size();
  for (Step &step : body)
    if (step.kind == Step::Kind::Jump || step.kind == Step::Kind::Branch)
      step.number = code.bodyStart + labels[step.number];
  llvm::append_range(code.steps, body);
  code.slots = registers.size();
  // A step with no operands still points at an entry.
  code.operands.push_back(0);
  return std::move(code);
}

} // namespace trireduce::simt
