#ifndef TRI_REDUCE_CORPUS_TRIAGE_STORECOMPILATION_H
#define TRI_REDUCE_CORPUS_TRIAGE_STORECOMPILATION_H

#include "corpus/triage/Intake.h"
#include "reducer/driver/CapturedProgram.h"

namespace trireduce {

/// A compilation that has failed in a captured program.
struct FailedCompilation {
  const CapturedProgram &program;
  const ProgramFailure &failure;
  size_t index = 0;
  /// What messages call it.
  std::string name;
  Whereabouts where;
  InputKey key;
  Setup setup;
  /// Returns the time until the whole run ends, if it has an end.
  std::function<std::optional<double>()> secondsLeft = [] {
    return std::nullopt;
  };
  bool reducesScript = true;
};

struct StoredCompilation {
  /// It is `noBucket` if the failure has to wait for a later run.
  std::string bucket;
  /// It is empty unless this call has reduced one.
  std::string script;
};

/// Adds it to the store. A bucket gets both reduced IR and a script.
Expected<StoredCompilation> storeCompilation(const FailedCompilation &failed,
                                             Intake &intake);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_STORECOMPILATION_H
