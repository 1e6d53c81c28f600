/// Moves that erase ops or their operands.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

/// Adds an edit for each erasable op in `parent`. Ops are listed from last to
/// first, so that uses are erased before their definitions. Each op comes
/// before its contents, so that a whole loop can be erased in one trial.
void listErasable(const Module &module, OpId parent, Edits &edits) {
  for (const Region &region : llvm::reverse(module[parent].regions))
    for (BlockId block : llvm::reverse(region))
      for (OpId op = module[block].last; op; op = module[op].previous) {
        if (!module[op].has("sym_name") && !isTerminator(module, op))
          edits.batched.emplace_back(
              [op](Draft &draft) { draft.module.erase(op); });
        listErasable(module, op, edits);
      }
}

Edit eraseOperands(OpId op, Span span) {
  return [op, span](Draft &draft) {
    for (size_t index = span.end(); index-- > span.begin;)
      draft.eraseOperand(op, index);
  };
}

} // namespace

Edits eraseOps(const MoveInput &input) {
  Edits edits;
  listErasable(input.module, input.module.root, edits);
  return edits;
}

Edits dropOperands(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId id : module.walk()) {
    const Op &op = module[id];
    size_t count = op.operands.size();
    if (count == 0 || !op.successors.empty() || op.has("callee"))
      continue;
    if (std::optional<unsigned> required = infoOf(op).requiredOperands) {
      for (size_t kept = *required; kept < count; ++kept)
        edits.alone.push_back(eraseOperands(id, {kept, count - kept}));
    } else if (op.has(segmentSizes)) {
      // An op has operand segments because some are optional. The first is
      // assumed to be required.
      auto segments = static_cast<int>(numbersOf(op.get(segmentSizes)).size());
      for (int segment = segments - 1; segment > 0; --segment)
        if (Span span = segmentOf(op, segment); span.size > 0)
          edits.alone.push_back(eraseOperands(id, span));
    } else if (!isKnownDialect(op)) {
      edits.alone.push_back(eraseOperands(id, {count - 1, 1}));
    }
  }
  return edits;
}

} // namespace trireduce::moves
