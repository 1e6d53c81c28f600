#include "oracles/crash/StackMatcher.h"

#include "pipeline/backends/Discovery.h"

namespace trireduce {

Expected<StackMatcher> StackMatcher::create(StringRef library, StringRef pass) {
  auto table = LineTable::open(library, lineTableFolder());
  auto plan = table ? BreakpointPlan::create(*table, pass, /*statements=*/{})
                    : table.takeError();
  if (!plan)
    return plan.takeError();
  return StackMatcher(library.str(),
                      std::make_unique<LineTable>(std::move(*table)),
                      std::move(*plan));
}

std::vector<SourceLine> StackMatcher::linesOf(const Outcome &outcome) const {
  // Further out, a stack tells how deeply the op is nested, and little else.
  constexpr size_t linesCompared = 3;
  std::vector<SourceLine> lines;
  if (outcome.stackOverflow)
    return lines;
  for (const Frame &frame :
       outcome.signal != 0 ? outcome.frames : outcome.diagnosticFrames) {
    std::optional<SourceLine> line =
        frame.library == library ? table->lineAt(frame.address) : std::nullopt;
    // A recursion counts once, however deep it goes.
    if (line && lines.size() < linesCompared &&
        !llvm::is_contained(lines, *line))
      lines.push_back(*line);
  }
  return lines;
}

std::string StackMatcher::whyDifferent(const Outcome &outcome) const {
  std::vector<SourceLine> lines = linesOf(outcome);
  for (auto [got, wanted] : llvm::zip(lines, expected))
    if (got != wanted)
      return "it fails in the same words, but by way of " + got.str() +
             " and not " + wanted.str();
  return "";
}

} // namespace trireduce
