#ifndef TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H
#define TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H

#include "oracles/failure/Failure.h"
#include "reducer/ir/Candidate.h"
#include "reducer/ir/Translator.h"

#include <map>

namespace trireduce {

/// Another failure that a trial ran into.
struct SideFailure {
  /// For a file: the kind, the pass, and a hash that tells look-alikes apart.
  std::string name() const;

  Failure failure;
  Reproducer reproducer;
  /// Passes were missing, which the failing one may rely on.
  bool lacksPasses = false;
};

/// Keeps the smallest candidate for each other failure.
class SideFailures {
public:
  /// `best` is the size of what the candidate was made from.
  void note(const Candidate &candidate, const Failure &failure,
            const Size &best);

  /// The finds in custom form. A crash counts only if it comes again in a
  /// worker that has run nothing else.
  std::vector<SideFailure> verified(Compiler &compiler, Translator &translator,
                                    const Limits &limits) const;

private:
  std::map<std::string, SideFailure> finds;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_SIDEFAILURES_H
