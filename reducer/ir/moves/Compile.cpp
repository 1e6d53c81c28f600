/// Moves that let the compiler make the edit.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

std::vector<OpId> strayCasts(const Module &module) {
  std::vector<OpId> casts = module.walk();
  std::erase_if(casts, [&](OpId op) {
    return module[op].name() != "builtin.unrealized_conversion_cast";
  });
  return casts;
}

/// Replaces the draft's module with what `passes` make of it.
///
/// A cast that a pass leaves behind may be the bug, and the next pass merely
/// its victim. A reproducer that started from that cast would still crash after
/// the fix. So new casts are erased: if the failure needs them the trial fails,
/// and the pass that left them stays in the pipeline.
bool compileInPlace(Draft &draft, const MoveInput::Compile &compile,
                    ArrayRef<Pass> passes) {
  std::optional<Module> compiled = compile(draft.module, passes);
  if (!compiled)
    return false;
  size_t castsBefore = strayCasts(draft.module).size();
  draft.module = std::move(*compiled);
  if (std::vector<OpId> casts = strayCasts(draft.module);
      casts.size() > castsBefore)
    for (OpId cast : casts)
      draft.module.erase(cast);
  return true;
}

} // namespace

Edits advanceIr(const MoveInput &input) {
  Edits edits;
  for (size_t count = input.passes.size(); count-- > 1;)
    edits.alone.emplace_back([count, &compile = input.compile](Draft &draft) {
      if (compileInPlace(draft, compile,
                         ArrayRef(draft.passes).take_front(count)))
        draft.passes.erase(draft.passes.begin(),
                           draft.passes.begin() +
                               static_cast<ptrdiff_t>(count));
    });
  return edits;
}

Edits runCleanups(const MoveInput &input) {
  std::vector<OpId> ops = input.module.walk();
  bool hasCalls = llvm::any_of(
      ops, [&](OpId op) { return input.module[op].has("callee"); });
  Edits edits;
  for (const char *name : {"canonicalize", "cse", "inline"})
    // The failing pass would only fail, perhaps after its whole time limit.
    if (name != input.failure.pass && (hasCalls || name != StringRef("inline")))
      edits.alone.emplace_back([name, &compile = input.compile](Draft &draft) {
        compileInPlace(draft, compile, Pass{name});
      });
  return edits;
}

} // namespace trireduce::moves
