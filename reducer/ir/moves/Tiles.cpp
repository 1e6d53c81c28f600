/// Moves for a kernel whose result is wrong. Such a bug mostly needs elements
/// that differ, and combiners that are associative, so a constant or an operand
/// cannot take the place of what computes those.

#include "reducer/ir/moves/Moves.h"

#include <numeric>

namespace trireduce::moves {
namespace {

ValueId insertBefore(Module &module, OpId next, StringRef name,
                     ArrayRef<ValueId> operands, const Text &type) {
  OpId op = module.createOp(name);
  for (auto [index, operand] : llvm::enumerate(operands))
    module.insertOperand(op, index, operand);
  module.place(op, module[next].parent, next);
  return module.addResult(op, type);
}

/// Erases `op` if nothing uses it, and then what only it has used.
void eraseIfDead(Module &module, OpId op) {
  if (!op || module[op].erased || !module[op].regions.empty() ||
      module[op].name().contains("atomic") || module[op].has("callee") ||
      llvm::any_of(module[op].results,
                   [&](ValueId result) { return module.isUsed(result); }))
    return;
  SmallVector<ValueId, 4> operands = module[op].operands;
  module.erase(op);
  for (ValueId operand : operands)
    eraseIfDead(module, module[operand].op);
}

/// Returns the scalar that a tile of pointers starts from, if it is plain to
/// see.
ValueId baseOf(const Module &module, ValueId pointers) {
  while (TypeParts(module.typeOf(pointers).str()).isShaped()) {
    OpId source = module[pointers].op;
    if (!source || module[source].operands.empty() ||
        !module[source].regions.empty())
      return {};
    pointers = module[source].operands[0];
  }
  return pointers;
}

void replaceWithRange(Module &module, OpId op) {
  ValueId old = module[op].results[0];
  TypeParts whole(module.typeOf(old).str()), flat = whole, indices = whole;
  int64_t count = std::reduce(whole.extents.begin(), whole.extents.end(),
                              int64_t{1}, std::multiplies<>());
  indices.extents = flat.extents = {count};
  indices.element = "i32";
  ValueId value = insertBefore(module, op, "tt.make_range", {}, indices.str());
  module[module[value].op].set("start", "0 : i32");
  module[module[value].op].set("end", std::to_string(count) + " : i32");
  if (isFloatType(flat.element))
    value = insertBefore(module, op, "arith.sitofp", value, flat.str());
  else if (flat.element != "i32")
    value = insertBefore(
        module, op, "tt.addptr",
        {insertBefore(module, op, "tt.splat", baseOf(module, old), flat.str()),
         value},
        flat.str());
  if (whole.extents.size() > 1)
    value = insertBefore(module, op, "tt.reshape", value, whole.str());
  module.replaceUses(old, value);
  eraseIfDead(module, op);
}

} // namespace

Edits useRanges(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  if (!input.failure.isMiscompile() || !kernelOf(module))
    return edits;
  std::vector<OpId> ops = module.walk();
  for (OpId op : llvm::reverse(ops)) {
    if (module[op].results.size() != 1 || !module.isUsed(module[op].results[0]))
      continue;
    ValueId result = module[op].results[0];
    TypeParts type(module.typeOf(result).str());
    ValueId base = baseOf(module, result);
    if (type.head == "tensor<" &&
        (type.layout.empty() || type.extents.size() == 1) &&
        (type.element == "i32" || isFloatType(type.element) ||
         (StringRef(type.element).starts_with("!tt.ptr") && base &&
          module.typeOf(base).str() == type.element)))
      edits.alone.emplace_back(
          [op](Draft &draft) { replaceWithRange(draft.module, op); });
  }
  return edits;
}

Edits simplifyCombiners(const MoveInput &input) {
  Edits edits;
  for (OpId op : input.module.walk()) {
    if (StringRef name = input.module[op].name();
        !input.failure.isMiscompile() ||
        (name != "tt.reduce" && name != "tt.scan"))
      continue;
    for (auto [onIntegers, onFloats] : {std::pair("arith.addi", "arith.addf"),
                                        {"arith.maxsi", "arith.maxnumf"}})
      edits.alone.emplace_back([=](Draft &draft) {
        Module &module = draft.module;
        BlockId body = module.entryOf(op);
        OpId yield = module[body].last;
        std::vector<OpId> old = module.opsIn(body);
        ArrayRef<ValueId> arguments = module[body].arguments;
        for (size_t index = 0, count = arguments.size() / 2; index < count;
             ++index) {
          Text type = module.typeOf(arguments[index]);
          module.setOperand(
              yield, index,
              insertBefore(module, yield,
                           isFloatType(type.str()) ? onFloats : onIntegers,
                           {arguments[index], arguments[count + index]}, type));
        }
        for (OpId unused : ArrayRef(old).drop_back())
          module.erase(unused);
      });
  }
  return edits;
}

} // namespace trireduce::moves
