#ifndef TRI_REDUCE_TOOLS_INTAKE_H
#define TRI_REDUCE_TOOLS_INTAKE_H

#include "corpus/store/Store.h"
#include "tools/Session.h"
#include "tools/Triaged.h"

namespace trireduce {

/// Puts failures into a store, and reduces those that it has to.
class Intake {
public:
  static Expected<Intake> open(const Options &options, Compilers &compilers);

  /// Records `input` under `key`, and returns its bucket. That is "none", and
  /// nothing is recorded, if a later run can do more. Fails only if the store
  /// cannot be written, or on an interrupt.
  Expected<std::string> add(const Triaged &input, StringRef key);

  const Store store;

private:
  Intake(Store store, Compilers &compilers)
      : store(std::move(store)), compilers(compilers) {}

  Expected<std::string> classify(const Triaged &input, const Check &check);
  Error noteForm(const std::string &bucket, const Reduction &reduction);
  Error save(const std::string &bucket, const Session &session,
             const Triaged &input);

  Compilers &compilers;
  /// Of each bucket's smallest reproducer: its passes, its ops, and whether it
  /// was cut short.
  std::map<std::string, std::tuple<size_t, size_t, bool>> smallest;
  /// How many more of each bucket's inputs may be reduced, where that is not
  /// the full number.
  std::map<std::string, int> triesLeft;
  /// The buckets and forms that this run has noted.
  std::set<std::string> forms;
  /// The buckets of the generic reproducers that this run has reduced, by hash.
  std::map<std::string, std::string> reducedBefore;
};

/// The options that can change what becomes of an input.
std::string mannerOf(const Options &options);

/// The compiler's name in the table by version.
std::string versionOf(const Options &options, const Compiler::Info &compiler);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_INTAKE_H
