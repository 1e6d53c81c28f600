#ifndef TRI_REDUCE_CORPUS_FUZZ_STRATEGY_H
#define TRI_REDUCE_CORPUS_FUZZ_STRATEGY_H

#include "corpus/fuzz/FuzzRun.h"
#include "corpus/fuzz/Guide.h"

namespace trireduce {

/// What one round has done.
struct Round {
  FuzzCounts counts{.rounds = 1};
  std::vector<Reach> reaches;
  /// A line for each input that was turned down, or could not be compared.
  std::vector<std::string> details;
  /// Why it could not run to its end.
  std::optional<ErrorReport> error;
  /// Adds its failures to the store. The rounds call it in their order.
  std::function<Error()> storeFailures = [] { return Error::success(); };
};

/// A way to make inputs.
class Strategy {
public:
  /// Runs a round under these breakpoints, which may be null. Any thread may
  /// call it.
  using Work = std::function<Round(const Breakpoints *)>;

  virtual ~Strategy() = default;

  virtual Compiler &compiler() const = 0;
  virtual bool generates() const = 0;
  /// Returns whether this run can start from an input of an earlier one.
  virtual bool canUse(const KeptInput &input) const = 0;
  /// Is called once the run has opened its store.
  virtual void begin() {}

  /// Makes each choice of a round that depends on earlier rounds. `guide` may
  /// be null.
  virtual Work plan(uint64_t number, Guide *guide) = 0;
};

/// Mutates the seeds of the request.
Expected<std::unique_ptr<Strategy>> createMutating(FuzzRun &run);
/// Generates Python kernels.
Expected<std::unique_ptr<Strategy>> createGenerating(FuzzRun &run);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_STRATEGY_H
