/// A detector looks for one kind of failure in an input, and creates the oracle
/// that holds candidates to what it found. Oracles.def lists them.

#ifndef TRI_REDUCE_ORACLES_DETECTOR_H
#define TRI_REDUCE_ORACLES_DETECTOR_H

#include "oracles/Oracle.h"
#include "oracles/devices/DeviceKind.h"
#include "pipeline/Resolve.h"
#include "support/Observer.h"

#include <memory>

namespace trireduce {

/// How far an oracle takes a test case. That decides which passes and which
/// compiler the test case needs, and whether it has a launch.
enum class OracleStage {
  Passes,
  /// Triton's own stages go on from the passes to a binary.
  Codegen,
  /// The program is run before and after its passes.
  Comparison,
  /// The program is run after its passes, if it has any.
  Run,
};

inline bool runsProgram(OracleStage stage) {
  return stage == OracleStage::Comparison || stage == OracleStage::Run;
}

inline CompileStage compileStageOf(OracleStage stage) {
  return stage == OracleStage::Codegen ? CompileStage::Codegen
                                       : CompileStage::Passes;
}

/// The limits that the user has set on each run.
struct TrialLimits {
  /// Returns the limits of an input's first run, of which nothing is known yet.
  /// That run ends at an interrupt.
  Limits forFirstRun() const;

  /// Does the same where a search follows, which gives up sooner on small IR.
  Limits forFirstRunOfSearch(const TestCase &input) const;

  /// If it is empty, the limit follows the measured runs.
  std::optional<double> seconds;
  size_t megabytes = Limits().megabytes;
};

struct DetectorContext {
  /// Returns the context for running the same input on `other`. It leaves out
  /// what only judges the candidates of a search.
  DetectorContext on(Compiler &other, Observer &otherObserver) const {
    return {other, stage, otherObserver, inputName, limits, device, seed};
  }

  Compiler &compiler;
  OracleStage stage;
  Observer &observer;
  /// What messages call the input.
  std::string inputName;
  TrialLimits limits;
  DeviceKind device = DeviceKind::Cpu;
  /// For a kernel that comes with no launch.
  uint64_t seed = 0;
  /// If it is set, a kernel has to fail under these passes too, and to stay fit
  /// for a GPU.
  std::optional<Pipeline> realPipeline;
  /// If it is not empty, this regular expression replaces the input's failure.
  std::string match;
  /// How many runs may go side by side.
  unsigned jobs = 1;
  /// This is as in `ExtractedReproducer`, so that messages name the log's
  /// lines.
  std::vector<uint32_t> logLines;
  /// The launch file beside the input, if the oracle does not run it.
  std::string skippedLaunch;
};

/// What a search starts from.
struct Baseline {
  /// The input in the form that fails: with threads only if it needs them, and
  /// with a sized launch if it is run.
  TestCase testCase;
  /// It is empty under a condition of the user's that needs no failure.
  Failure failure;
  std::unique_ptr<Oracle> oracle;
  /// These two are set only if the input is flaky.
  std::optional<FailureRate> rate;
  std::function<Expected<FailureRate>(const TestCase &)> measureRate;
};

/// Any thread may call `detect`. A detector has to outlive its oracles.
class Detector {
public:
  virtual ~Detector() = default;

  /// Runs `input` once, and returns its failure, which is empty if it passes.
  /// An input that cannot be judged at all is a `Rejection`.
  virtual Expected<Failure> detect(const TestCase &input,
                                   const Limits &limits) = 0;

  /// Runs `input` as often as it takes to know its failure. Returns nothing if
  /// it passes.
  virtual Expected<std::optional<Baseline>>
  createOracle(const TestCase &input) = 0;

  /// Says that `input` passes, and what might still make it fail.
  virtual std::string
  explainPassing(const TestCase &input,
                 const ResolvedPipeline &resolved) const = 0;
};

using DetectorFactory =
    Expected<std::unique_ptr<Detector>>(const DetectorContext &);

/// A row of Oracles.def.
struct OracleKind {
  StringRef name;
  OracleStage stage;
  DetectorFactory *createDetector;
};

/// Returns the table of oracles. The first is the default.
ArrayRef<OracleKind> allOracles();

/// Returns the oracle of this name, or null.
const OracleKind *findOracle(StringRef name);

/// Returns the first oracle that takes a test case as far as `stage`.
const OracleKind &oracleFor(OracleStage stage);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DETECTOR_H
