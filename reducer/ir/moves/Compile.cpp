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
  draft.compiled = Draft::Compiled::CleanedUp;
  if (std::vector<OpId> casts = strayCasts(draft.module);
      casts.size() > castsBefore)
    for (OpId cast : casts)
      draft.module.erase(cast);
  return true;
}

bool hasSchedule(const Module &module) {
  return llvm::any_of(module.walk(), [&](OpId op) {
    return llvm::any_of(module[op].attributes, [](const Attribute &attribute) {
      return isScheduleAttribute(attribute.name.str());
    });
  });
}

/// A pass that stops with an error of its own may be right to refuse the
/// schedule that it was given, and the fix is then in the pass that made it. So
/// a new schedule is erased, like a new cast.
void advance(Draft &draft, const MoveInput::Compile &compile, size_t count,
             bool isRefusal) {
  bool erasesSchedule = isRefusal && !hasSchedule(draft.module);
  if (!compileInPlace(draft, compile, ArrayRef(draft.passes).take_front(count)))
    return;
  draft.compiled = Draft::Compiled::Advanced;
  draft.passes.erase(draft.passes.begin(),
                     draft.passes.begin() + static_cast<ptrdiff_t>(count));
  if (erasesSchedule)
    for (OpId op : draft.module.walk())
      std::erase_if(draft.module[op].attributes,
                    [](const Attribute &attribute) {
                      return isScheduleAttribute(attribute.name.str());
                    });
}

} // namespace

Edits advanceIr(const MoveInput &input) {
  bool isRefusal = input.failure.kind == Failure::Kind::FatalError ||
                   input.failure.kind == Failure::Kind::PassFailure;
  Edits edits;
  for (size_t count = input.passes.size(); count-- > 1;)
    edits.alone.emplace_back([=, &compile = input.compile](Draft &draft) {
      advance(draft, compile, count, isRefusal);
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
