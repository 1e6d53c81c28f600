#ifndef TRI_REDUCE_TOOLS_INTAKE_H
#define TRI_REDUCE_TOOLS_INTAKE_H

#include "corpus/Store.h"
#include "tools/Session.h"
#include "tools/Triaged.h"

namespace trireduce {

/// Puts failures into a store, and reduces those that it has to.
class Intake {
public:
  static Expected<Intake> open(const Options &options, Compilers &compilers);

  /// Records `input` under `key`, and returns its bucket. Fails only if the
  /// store cannot be written, or on an interrupt.
  Expected<std::string> add(const Triaged &input, StringRef key);

  const Store store;

private:
  Intake(Store store, Compilers &compilers)
      : store(std::move(store)), compilers(compilers) {}

  Expected<std::string> classify(const Triaged &input, const Check &check);
  Error save(const std::string &bucket, const Session &session,
             const Triaged &input);

  Compilers &compilers;
  /// The passes and ops of each bucket's smallest reproducer.
  std::map<std::string, std::pair<size_t, size_t>> smallest;
  /// The buckets that need no reduction. One that was cut short gets another
  /// in a later run.
  std::set<std::string> settled;
  /// The buckets of the generic reproducers that this run has reduced, by hash.
  std::map<std::string, std::string> reducedBefore;
};

/// The compiler's name in the table by version.
std::string versionOf(const Options &options, const Compiler::Info &compiler);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_INTAKE_H
