#ifndef TRI_REDUCE_REDUCER_IR_FIDELITY_H
#define TRI_REDUCE_REDUCER_IR_FIDELITY_H

#include "oracles/Detector.h"
#include "oracles/GuardedOracle.h"
#include "reducer/ir/Translator.h"
#include "reducer/search/Trials.h"

namespace trireduce {

/// The rules that hold a search to the input's own bug, and that have to ask
/// the compiler about the input first. `IrDomain` has those that do not.
class Fidelity {
public:
  Fidelity(Compiler &compiler, const Baseline &baseline, GuardedOracle &oracle,
           Trials &trials)
      : compiler(compiler), baseline(baseline), oracle(oracle), trials(trials) {
  }

  /// Holds later candidates to the way in which this one reaches the failure.
  Error anchor(const TestCase &testCase);

  /// Has `translator` write back what the compiler's parser skips of the
  /// input's layouts.
  Error keepSpelling(Translator &translator);

  /// If `best` shows a codegen failure under `triton.compile`, which is how a
  /// maintainer will try it, holds later candidates to that too.
  Error holdToOwnStages(const TestCase &best, const Limits &limits);

  bool failsUnderOwnStages() const { return isHeldToOwnStages; }
  /// Returns what the user should know about these rules.
  ArrayRef<std::string> notes() const { return remarks; }

private:
  Compiler &compiler;
  const Baseline &baseline;
  GuardedOracle &oracle;
  Trials &trials;
  bool isHeldToOwnStages = false;
  std::vector<std::string> remarks;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_FIDELITY_H
