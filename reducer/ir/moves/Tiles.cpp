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

bool canBeRange(const Module &module, ValueId tile) {
  TypeParts type(module.typeOf(tile).str());
  if (type.head != "tensor<" ||
      (!type.layout.empty() && type.extents.size() > 1))
    return false;
  if (!StringRef(type.element).starts_with("!tt.ptr"))
    return type.element == "i32" || isFloatType(type.element);
  ValueId base = baseOf(module, tile);
  return base && module.typeOf(base).str() == type.element;
}

/// Inserts a tile like `old` that counts up from 0, or from the base of its
/// pointers: along one axis, or else through all its elements.
ValueId insertRange(Module &module, OpId next, ValueId old,
                    std::optional<size_t> axis) {
  TypeParts whole(module.typeOf(old).str()), part = whole, indices = whole;
  int64_t count = axis ? whole.extents[*axis]
                       : std::reduce(whole.extents.begin(), whole.extents.end(),
                                     int64_t{1}, std::multiplies<>());
  indices.extents = part.extents = {count};
  indices.element = "i32";
  auto insert = [&](StringRef name, ArrayRef<ValueId> operands) {
    return insertBefore(module, next, name, operands, part.str());
  };
  ValueId value =
      insertBefore(module, next, "tt.make_range", {}, indices.str());
  module[module[value].op].set("start", "0 : i32");
  module[module[value].op].set("end", std::to_string(count) + " : i32");
  if (isFloatType(part.element))
    value = insert("arith.sitofp", value);
  else if (part.element != "i32")
    value =
        insert("tt.addptr", {insert("tt.splat", baseOf(module, old)), value});
  for (size_t other = 0; axis && other < whole.extents.size(); ++other) {
    if (other == *axis)
      continue;
    part.extents.insert(part.extents.begin() + other, 1);
    value = insert("tt.expand_dims", value);
    module[module[value].op].set("axis", std::to_string(other) + " : i32");
  }
  if (std::exchange(part.extents, whole.extents) != whole.extents)
    value = insert(axis ? "tt.broadcast" : "tt.reshape", value);
  return value;
}

void replaceWithRange(Module &module, OpId next, ValueId old,
                      std::optional<size_t> axis) {
  module.replaceUses(old, insertRange(module, next, old, axis));
  eraseIfDead(module, module[old].op);
}

size_t rankOf(const Module &module, ValueId tile) {
  return TypeParts(module.typeOf(tile).str()).extents.size();
}

void replaceCombiner(Module &module, OpId op, bool adds) {
  BlockId body = module.entryOf(op);
  OpId yield = module[body].last;
  std::vector<OpId> old = module.opsIn(body);
  ArrayRef<ValueId> arguments = module[body].arguments;
  for (size_t index = 0, count = arguments.size() / 2; index < count; ++index) {
    Text type = module.typeOf(arguments[index]);
    StringRef name = isFloatType(type.str())
                         ? (adds ? "arith.addf" : "arith.maxnumf")
                         : (adds ? "arith.addi" : "arith.maxsi");
    module.setOperand(yield, index,
                      insertBefore(module, yield, name,
                                   {arguments[index], arguments[count + index]},
                                   type));
  }
  for (OpId unused : ArrayRef(old).drop_back())
    module.erase(unused);
}

} // namespace

Edits useRanges(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  if (!input.failure.isMiscompile() || !kernelOf(module))
    return edits;
  std::vector<OpId> ops = module.walk();
  for (OpId op : llvm::reverse(ops))
    for (ValueId tile : module[op].results) {
      if (!module.isUsed(tile) || !canBeRange(module, tile))
        continue;
      auto add = [&](std::optional<size_t> axis) {
        edits.alone.emplace_back([=](Draft &draft) {
          replaceWithRange(draft.module, op, tile, axis);
        });
      };
      add(std::nullopt);
      for (size_t axis = 0, rank = rankOf(module, tile);
           rank > 1 && axis < rank; ++axis)
        add(axis);
    }
  return edits;
}

Edits simplifyCombiners(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk()) {
    if (StringRef name = module[op].name();
        !input.failure.isMiscompile() ||
        (name != "tt.reduce" && name != "tt.scan"))
      continue;
    for (bool adds : {true, false})
      edits.alone.emplace_back(
          [=](Draft &draft) { replaceCombiner(draft.module, op, adds); });
    // The results of an argmax differ from row to row, and those of a maximum
    // of the same indices do not. With the rows' own numbers, they do again.
    for (size_t axis = 0; axis < rankOf(module, module[op].operands[0]); ++axis)
      edits.alone.emplace_back([=](Draft &draft) {
        replaceCombiner(draft.module, op, /*adds=*/false);
        for (size_t index = 0; index < draft.module[op].operands.size();
             ++index)
          if (ValueId old = draft.module[op].operands[index];
              canBeRange(draft.module, old)) {
            draft.module.setOperand(op, index,
                                    insertRange(draft.module, op, old, axis));
            eraseIfDead(draft.module, draft.module[old].op);
          }
      });
  }
  return edits;
}

} // namespace trireduce::moves
