#include "pipeline/ir/Editor.h"

#include "pipeline/Syntax.h"
#include "pipeline/ir/Dominance.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::ir {
namespace {

/// Each erased value is replaced by a function argument of its own, so that
/// distinct values stay distinct. Once a function has this many arguments,
/// values of the same type share one.
constexpr size_t maxInputs = 48;

constexpr StringRef caseSegments = "case_operand_segments";

/// Decrements the size of the segment that contains `index`, in the segment
/// sizes stored in `attribute`.
void shrinkSegment(Op &op, StringRef attribute, size_t index) {
  std::vector<int64_t> sizes = numbersOf(op.get(attribute));
  for (int64_t &size : sizes) {
    if (index < static_cast<size_t>(size)) {
      --size;
      op.set(attribute, withNumbers(op.get(attribute), sizes));
      return;
    }
    index -= size;
  }
}

/// Appends empty dictionaries to `arg_attrs` or `res_attrs`, if `op` has it,
/// so that it keeps one entry for each argument or result.
void appendEmptyEntries(Op &op, StringRef attribute, size_t count = 1) {
  if (!op.has(attribute))
    return;
  std::vector<std::string> entries = syntax::elementsOf(op.get(attribute));
  entries.resize(entries.size() + count, "{}");
  op.set(attribute, syntax::withElements("[]", entries));
}

} // namespace

const Symbols &Editor::symbols() {
  if (!symbolCache)
    symbolCache.emplace(module);
  return *symbolCache;
}

void Editor::finish() {
  for (const auto &[function, indices] : std::exchange(erasedInputs, {}))
    eraseInputs(function, indices);
  for (const auto &[function, indices] : std::exchange(erasedResults, {}))
    eraseFunctionResults(function, indices);
  for (const auto &[op, indices] : std::exchange(erasedCases, {}))
    eraseCases(op, indices);
  argumentCache.clear();
  for (auto [op, region] : rerouted)
    if (!module[op].erased)
      eraseUnreachable(module[op].regions[region]);
  for (OpId op : module.walk())
    for (size_t i = 0; i < module[op].operands.size(); ++i) {
      ValueId erased = module[op].operands[i];
      if (module.isErased(erased) && !pendingCallOperands.contains(erased))
        module.replaceUses(
            erased, standIn(scopeOf(module, op), module.typeOf(erased), false));
    }
  // A caller reuses its own arguments where it can. Otherwise a recursive
  // function would gain arguments forever.
  while (!pendingCallOperands.empty()) {
    auto [erased, call] = *pendingCallOperands.begin();
    pendingCallOperands.erase(erased);
    if (module.isUsed(erased))
      module.replaceUses(
          erased, standIn(scopeOf(module, call), module.typeOf(erased), true));
  }
  declareAddedInputs();
}

/// Returns a constant or a splat to stand in for a value of `type`. Returns
/// null if a function argument will do, or if nothing runnable will. The
/// constant is 1, which hides fewer bugs than 0.
ValueId Editor::runnableStandIn(OpId scope, const Text &type, bool mayShare) {
  TypeParts parts(type.str());
  if (module[scope].name() == "tt.func" && !parts.isShaped())
    return {};
  ValueId &made = standInCache[{scope, type.str().str()}];
  OpId first = module[module.entryOf(scope)].first;
  if (!made)
    made = insertConstant(first, type, /*one=*/true);
  if (!made && parts.head == "tensor<" && module[scope].name() == "tt.func")
    return splatStandIn(scope, type, mayShare);
  return made;
}

ValueId Editor::splatStandIn(OpId scope, const Text &type, bool mayShare) {
  ValueId &made = standInCache[{scope, type.str().str()}];
  if (made)
    return made;
  BlockId entry = module.entryOf(scope);
  OpId splat = module.createOp("tt.splat");
  module.insertOperand(splat, 0,
                       standIn(scope, TypeParts(type.str()).element, mayShare));
  module.place(splat, entry, module[entry].first);
  return made = module.addResult(splat, type);
}

ValueId Editor::standIn(OpId scope, const Text &type, bool mayShare) {
  if (ValueId made =
          keepsRunnable ? runnableStandIn(scope, type, mayShare) : ValueId())
    return made;
  if (mayBecomeArgument && module[scope].name() == "tt.func" &&
      type.str().starts_with("tensor<") && !mayBecomeArgument(type.str()))
    return splatStandIn(scope, type, mayShare);
  BlockId entry = module.entryOf(scope);
  auto [cached, isNew] = argumentCache.try_emplace(scope);
  auto &arguments = cached->second;
  if (isNew && module[scope].regions.size() == 1)
    for (ValueId argument : module[entry].arguments)
      arguments.try_emplace(module.typeOf(argument), argument);
  auto shared = arguments.find(type);
  if (shared != arguments.end() &&
      (mayShare || module[entry].arguments.size() >= maxInputs))
    return shared->second;
  if (addedInputs.contains(scope) ||
      Signature::parse(module[scope].get("function_type"))) {
    ValueId input = addInputLater(scope, type);
    arguments.try_emplace(type, input);
    return input;
  }
  if (shared != arguments.end())
    return shared->second;
  OpId first = module[entry].first;
  if (ValueId constant = insertConstant(first, type))
    return constant;
  OpId poison = module.createOp("ub.poison");
  module.place(poison, entry, first);
  return module.addResult(poison, type);
}

ValueId Editor::insertConstant(OpId op, const Text &type, bool one) {
  std::optional<std::string> value = constantOf(type.str(), one);
  if (!value)
    return {};
  OpId constant = module.createOp(
      module[op].dialect() == "llvm" ? "llvm.mlir.constant" : "arith.constant");
  module[constant].set("value", *value);
  module[constant].location = module[op].location;
  module.place(constant, module[op].parent, op);
  return module.addResult(constant, type);
}

void Editor::replaceOp(OpId op, ValueId value) {
  module.replaceUses(module[op].results[0], value);
  module.erase(op);
}

void Editor::insertOperand(OpId op, size_t index, ValueId value, int segment) {
  module.insertOperand(op, index, value);
  std::vector<int64_t> sizes = numbersOf(module[op].get(segmentSizes));
  if (segment < 0 || segment >= std::ssize(sizes))
    return;
  ++sizes[segment];
  module[op].set(segmentSizes,
                 withNumbers(module[op].get(segmentSizes), sizes));
}

void Editor::eraseOperand(OpId op, size_t index) {
  Op &data = module[op];
  if (data.has(caseSegments))
    if (Span cases = segmentOf(data, 2); index >= cases.begin)
      shrinkSegment(data, caseSegments, index - cases.begin);
  shrinkSegment(data, segmentSizes, index);
  data.operands.erase(data.operands.begin() + index);
}

void Editor::eraseResult(ValueId result) {
  Op &op = module[std::exchange(module[result].op, {})];
  auto *place = llvm::find(op.results, result);
  shrinkSegment(op, "resultSegmentSizes", place - op.results.begin());
  op.results.erase(place);
}

void Editor::eraseRegion(OpId op, unsigned region) {
  std::vector<Region> &regions = module[op].regions;
  clearRegion(op, region);
  regions.erase(regions.begin() + region);
  for (; region < regions.size(); ++region)
    for (BlockId block : regions[region])
      module[block].region = region;
}

void Editor::clearRegion(OpId op, unsigned region) {
  while (!module[op].regions[region].empty())
    module.erase(module[op].regions[region].back());
}

void Editor::eraseBlockArgument(ValueId argument) {
  llvm::erase(module[std::exchange(module[argument].block, {})].arguments,
              argument);
}

void Editor::setSignature(OpId function, const Signature &signature) {
  module[function].set("function_type", signature.str());
}

ValueId Editor::addInput(OpId function, const Text &type) {
  ValueId input = addInputLater(function, type);
  declareAddedInputs();
  return input;
}

void Editor::declareAddedInputs() {
  for (const auto &[function, added] : std::exchange(addedInputs, {})) {
    Signature signature = signatureOf(module[function]);
    llvm::append_range(signature.inputs, added.types);
    setSignature(function, signature);
    appendEmptyEntries(module[function], "arg_attrs", added.types.size());
    for (OpId call : added.calls)
      appendEmptyEntries(module[call], "arg_attrs", added.types.size());
  }
}

/// Rewriting the signature for each of many arguments would take quadratic
/// time.
ValueId Editor::addInputLater(OpId function, const Text &type) {
  if (!addedInputs.contains(function))
    addedInputs[function] = {signatureOf(module[function]).inputs.size(),
                             symbols().callsOf(module, function)};
  AddedInputs &added = addedInputs[function];
  size_t index = added.declared + added.types.size();
  added.types.push_back(type.str().str());
  for (OpId call : added.calls) {
    ValueId passed = placeholder(type);
    pendingCallOperands[passed] = call;
    insertOperand(call, callArguments(module[call]).begin + index, passed,
                  infoOf(module[call]).callArguments.value_or(-1));
  }

  BlockId entry = module.entryOf(function);
  ValueId input = module.createValue(type);
  module[input].block = entry;
  auto &arguments = module[entry].arguments;
  arguments.insert(arguments.begin() + std::min(index, arguments.size()),
                   input);
  return input;
}

void Editor::addFunctionResult(OpId function, OpId returnOp, ValueId value) {
  const Text &type = module.typeOf(value);
  for (OpId other : returnsOf(module, function))
    module.insertOperand(other, module[other].operands.size(),
                         other == returnOp ? value : placeholder(type));
  for (OpId call : symbols().callsOf(module, function)) {
    module.addResult(call, type);
    appendEmptyEntries(module[call], "res_attrs");
  }
  Signature signature = signatureOf(module[function]);
  signature.results.push_back(type.str().str());
  setSignature(function, signature);
  appendEmptyEntries(module[function], "res_attrs");
}

void Editor::inlineBlock(BlockId block, OpId op) {
  std::vector<OpId> ops = module.opsIn(block);
  if (!ops.empty() && isTerminator(module, ops.back()))
    ops.pop_back();
  for (OpId moved : ops)
    module.place(moved, module[op].parent, op);
}

void Editor::replaceTerminator(OpId old, StringRef name,
                               ArrayRef<ValueId> operands,
                               ArrayRef<BlockId> successors) {
  OpId op = module.createOp(name);
  for (auto [index, operand] : llvm::enumerate(operands))
    module.insertOperand(op, index, operand);
  module[op].successors.assign(successors.begin(), successors.end());
  module[op].location = module[old].location;
  module.place(op, module[old].parent, old);
  module.erase(old);
  noteRerouted(module[op].parent);
}

void Editor::noteRerouted(BlockId block) {
  rerouted.emplace(module[block].parent, module[block].region);
}

void Editor::eraseUnreachable(const Region &region) {
  std::vector<BlockId> reachable = reachableBlocks(module, region);
  llvm::sort(reachable);
  for (BlockId block : Region(region))
    if (!llvm::binary_search(reachable, block))
      module.erase(block);
}

} // namespace trireduce::ir
