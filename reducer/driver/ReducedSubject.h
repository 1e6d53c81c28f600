#ifndef TRI_REDUCE_REDUCER_DRIVER_REDUCEDSUBJECT_H
#define TRI_REDUCE_REDUCER_DRIVER_REDUCEDSUBJECT_H

#include "reducer/driver/ExplainedInput.h"
#include "reducer/driver/ReduceLoaded.h"

namespace trireduce {

/// The subject of an explanation, with its IR as it came and as it was reduced.
struct ReducedSubject {
  /// Reduces the IR of `input`, which has to outlive the result, and finds the
  /// forms in which the kernel fails. Those after the first are only tried if
  /// `needsAllForms`, since only other releases need them.
  static Expected<ReducedSubject>
  of(ExplainedInput &input, const CompilerChoice &choice,
     const SearchSettings &search, bool needsAllForms, CompilerCache &compilers,
     Observer &observer);

  Subject subject;
  std::optional<PreparedCase> whole;
  std::optional<ReduceResult> reduced;
  /// Why there is no reduced IR, though there is IR.
  std::string whyUnreduced;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REDUCEDSUBJECT_H
