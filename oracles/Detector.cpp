#include "oracles/Detector.h"

#include "support/Interrupt.h"

namespace trireduce {

// Rows may share a factory.
// NOLINTBEGIN(readability-redundant-declaration,bugprone-macro-parentheses)
#define TRI_REDUCE_ORACLE(name, stage, factory) DetectorFactory factory;
#include "oracles/Oracles.def"
// NOLINTEND(readability-redundant-declaration,bugprone-macro-parentheses)

Limits TrialLimits::forFirstRun() const {
  // Real pipelines take up to a quarter of this on very large kernels.
  constexpr double defaultSeconds = 60;
  return {seconds.value_or(defaultSeconds), megabytes, wasInterrupted};
}

Limits TrialLimits::forFirstRunOfSearch(const TestCase &input) const {
  // A kernel of 3,000 ops has 400 KB of text, and its passes take 15 s.
  constexpr size_t fewestSeconds = 20, bytesPerSecond = 4000;
  Limits limits = forFirstRun();
  // Neither a script nor bytecode tells by its size how much work it is.
  if (!seconds && !input.kernel && !isBytecode(input.reproducer.ir))
    limits.seconds = std::min(
        limits.seconds,
        static_cast<double>(std::max(fewestSeconds, input.reproducer.ir.size() /
                                                        bytesPerSecond)));
  return limits;
}

ArrayRef<OracleKind> allOracles() {
  static const OracleKind table[] = {
#define TRI_REDUCE_ORACLE(name, stage, factory)                                \
  {name, OracleStage::stage, factory},
#include "oracles/Oracles.def"
  };
  return table;
}

const OracleKind *findOracle(StringRef name) {
  const OracleKind *kind = std::ranges::find(
      allOracles().begin(), allOracles().end(), name, &OracleKind::name);
  return kind == allOracles().end() ? nullptr : kind;
}

const OracleKind &oracleFor(OracleStage stage) {
  const OracleKind *kind = std::ranges::find(
      allOracles().begin(), allOracles().end(), stage, &OracleKind::stage);
  assertInvariant(kind != allOracles().end(), "each stage has an oracle");
  return *kind;
}

} // namespace trireduce
