#ifndef TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H
#define TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H

#include "oracles/failure/Failure.h"
#include "reducer/ir/Translator.h"
#include "support/Observer.h"

#include <map>

namespace trireduce {

/// A failure that a trial ran into, other than the one that is being reduced.
struct SideFailure {
  /// Returns a name for its file: the kind, the pass, and a hash that tells
  /// look-alikes apart.
  std::string name() const;

  Failure failure;
  Reproducer reproducer;
  /// Passes were missing, which the failing one may rely on.
  bool lacksPasses = false;
};

/// Keeps the smallest candidate for each side failure.
class SideFailures {
public:
  /// `passesOfBest` counts the passes of what the candidate was made from.
  void note(const Reproducer &candidate, const Failure &failure,
            size_t passesOfBest);

  /// Returns them in custom form. A failure counts only if it comes again in a
  /// worker that has run nothing else. `observer` is told of each that is lost.
  std::vector<SideFailure> verified(Compiler &compiler, CompileStage stopAfter,
                                    Translator &translator,
                                    const Limits &limits,
                                    Observer &observer) const;

private:
  std::map<std::string, SideFailure> bySignature;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H
