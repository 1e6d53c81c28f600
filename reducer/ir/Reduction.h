#ifndef TRI_REDUCE_REDUCER_IR_REDUCTION_H
#define TRI_REDUCE_REDUCER_IR_REDUCTION_H

#include "oracles/Detector.h"
#include "reducer/ir/Move.h"
#include "reducer/ir/SideFailures.h"
#include "reducer/ir/Size.h"

#include <deque>

namespace trireduce {

struct ReductionSettings {
  std::vector<Move> moves;
  OracleStage stage = OracleStage::Passes;
  /// Other ways to write the input's pipeline, which are easier to reduce. The
  /// first that is interesting is used.
  std::vector<Pipeline> equivalentPipelines;
  unsigned jobs = 1;
  size_t megabytes = Limits().megabytes;
  /// Stops after the passes, and leaves the IR as it is written.
  bool passesOnly = false;
  bool keepsSideFailures = true;
  /// Takes any candidate that fails in the same words, however odd it is and
  /// whichever way it gets there.
  bool isLoose = false;
  /// Ends with an error at the first candidate that the compiler refuses.
  bool isStrict = false;
  /// Is polled between trials. Returning true stops the search, which keeps its
  /// best result.
  std::function<bool()> shouldStop = [] { return false; };
  /// Gets each candidate that becomes the best, in generic form. An error ends
  /// the search.
  std::function<Error(const TestCase &)> onBest = [](const TestCase &) {
    return Error::success();
  };
};

struct Reduction {
  /// It has been confirmed in a new process, exactly as it is written.
  TestCase result;
  /// The failure that the confirmation showed. It is empty if there was no time
  /// for one, or if the condition needs no failure.
  Failure confirmedFailure;
  /// The IR of the result, with the locations that the input had. It is empty
  /// if only the passes were reduced.
  ir::Module module;
  /// The fewest passes under which the input's own IR fails.
  Pipeline neededPasses;
  Size before, after;
  /// For a wrong result, what the result's passes make of its IR.
  std::string irAfterPasses;
  /// Whether Triton's own stages were seen to fail on the result's IR alone.
  bool failsUnderOwnStages = false;
  std::vector<SideFailure> sideFailures;
  /// The last candidates that ran the failing pass and passed. They differ from
  /// the result in little but what the failure needs.
  std::deque<std::shared_ptr<const TestCase>> passingNeighbours;
  size_t trials = 0;
  double compilerSeconds = 0;
  bool stoppedEarly = false;
  /// What the user should know about the result.
  std::vector<std::string> notes;
};

/// Reduces the test case of `baseline`: first the passes, then the IR and the
/// passes together.
Expected<Reduction> reduceIr(Compiler &compiler, const Baseline &baseline,
                             const ReductionSettings &settings,
                             Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_REDUCTION_H
