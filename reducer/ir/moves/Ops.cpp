/// Moves that take ops, or their operands, away.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

/// Lists from the end, so that uses go before their definitions, and each op
/// before its contents, so that a loop goes in one trial.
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

Edits eraseOps(const MoveInput &subject) {
  Edits edits;
  listErasable(subject.module, subject.module.root, edits);
  return edits;
}

Edits dropOperands(const MoveInput &subject) {
  const Module &module = subject.module;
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
      // An op has segments because some of them are optional. Not so the first.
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
