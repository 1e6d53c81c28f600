/// Moves on the pipeline alone.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {

Edits isolatePass(const MoveInput &input) {
  Edits edits;
  // A pass can run more than once, and only a trial shows which run fails.
  for (bool keepsEarlier : {false, true})
    for (auto [index, pass] : llvm::enumerate(input.passes))
      if (pass.name == input.failure.outerPass ||
          pass.name == input.failure.pass)
        edits.alone.emplace_back([index, keepsEarlier](Draft &draft) {
          draft.passes.resize(index + 1);
          if (!keepsEarlier)
            draft.passes = {draft.passes.back()};
        });
  return edits;
}

Edits dropPasses(const MoveInput &input) {
  Edits edits;
  size_t count = input.passes.size();
  // The last pass is the one that fails, once `isolatePass` has run.
  bool lastFails = count > 0 && input.passes.back().name == input.failure.pass;
  for (size_t index = count; index-- > 0;)
    (lastFails && index + 1 == count ? edits.alone : edits.batched)
        .emplace_back(
            [index](Draft &draft) { draft.passes[index].name.clear(); });
  return edits;
}

Edits dropOptions(const MoveInput &input) {
  Edits edits;
  if (!input.mayOmitOptions)
    return edits;
  for (auto [index, pass] : llvm::enumerate(input.passes))
    for (const PassOption &option : pass.options)
      edits.batched.emplace_back([index, option](Draft &draft) {
        std::erase(draft.passes[index].options, option);
      });
  return edits;
}

} // namespace trireduce::moves
