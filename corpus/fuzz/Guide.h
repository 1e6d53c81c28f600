#ifndef TRI_REDUCE_CORPUS_FUZZ_GUIDE_H
#define TRI_REDUCE_CORPUS_FUZZ_GUIDE_H

#include "corpus/fuzz/FuzzRun.h"
#include "pipeline/probe/BreakpointPlan.h"

#include <deque>

namespace trireduce {

/// An input that has compiled, and the statements that it was the first of its
/// round to reach.
struct Reach {
  KeptInput input;
  StatementsByPass statements;
  /// If it was inherited, this is its name in the store.
  std::string name;
};

/// Knows which lines of one build of Triton the inputs of one kind have
/// reached, and keeps the inputs that reach more.
class Guide {
public:
  /// Goes on from the earlier coverage of `run`, with the inputs for which
  /// `isUsable` holds. A build that lacks line tables is a `Rejection`.
  static Expected<Guide>
  open(FuzzRun &run, const Compiler::Info &compiler, bool isGenerated,
       llvm::function_ref<bool(const KeptInput &)> isUsable);

  /// Returns a breakpoint for each statement whose line has not been reached.
  Expected<std::shared_ptr<const BreakpointPlan>> breakpoints();

  /// Returns one of the kept inputs, more likely a late one, or null.
  const KeptInput *pick(Random &random) const;
  /// Returns an input that was kept for the build before this one, if any is
  /// left. Such an input has to be run as it is, and given to `add`.
  std::optional<Reach> takeInherited();

  /// Keeps the input if it has reached a new line.
  Error add(const Reach &reach);
  /// Writes what has been added since the last call.
  Error flush();

  size_t linesReached() const { return reachedCount; }

private:
  explicit Guide(Store store) : store(std::move(store)) {}

  using Line = std::pair<std::string, uint64_t>;
  void indexLines(const LineTable &table);
  /// Returns whether the line was new.
  bool reach(size_t line);
  void load(ArrayRef<BuildCoverage> builds,
            llvm::function_ref<bool(const KeptInput &)> isUsable,
            Observer &observer);

  Store store;
  std::string build;
  /// Each line that has a statement, in order, and whether it is reached.
  std::vector<Line> lines;
  std::vector<bool> isReached;
  size_t reachedCount = 0;
  /// The address of each statement, in order, with the index of its line.
  std::vector<std::pair<uint32_t, uint32_t>> statements;
  /// It is null once another line has been reached.
  std::shared_ptr<const BreakpointPlan> plan;

  std::vector<KeptInput> inputs;
  std::deque<Reach> inherited;
  CoverageRecord unwritten;
  /// A run writes one record even if it adds nothing, which tells its start.
  bool hasWritten = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_GUIDE_H
