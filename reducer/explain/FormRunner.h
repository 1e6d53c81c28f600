#ifndef TRI_REDUCE_REDUCER_EXPLAIN_FORMRUNNER_H
#define TRI_REDUCE_REDUCER_EXPLAIN_FORMRUNNER_H

#include "pipeline/backends/CompilerCache.h"
#include "reducer/explain/Change.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// What came of compiling the kernel, and of running it if it has a launch.
struct FormResult {
  Failure failure;
  bool reachedBinary = false, hasCheckedResults = false;
  /// The binary was assembled, but the machine has no linker that is fit for
  /// it.
  bool isUnlinked = false;
  /// Why the results of its launch could not be checked.
  std::string whyUnchecked;
};

/// Before Triton 3.5, AMD's back end calls the machine's own linker. Returns
/// whether that is missing or too old, and so fails on every kernel.
bool lacksLinker(const Failure &failure);

/// This says what `FormResult::isUnlinked` means.
constexpr StringRef unlinkedPhrase =
    "it was not linked, for lack of a recent ld.lld in TRITON_HIP_LLD_PATH";

/// Runs the forms of a subject on one compiler. Any thread may call it.
class FormRunner {
public:
  FormRunner(const Subject &subject, CompilerChoice choice,
             CompilerCache &compilers)
      : subject(subject), choice(std::move(choice)), compilers(compilers) {}

  /// Starts the compiler for `form`.
  Expected<Compiler &> open(const KernelForm &form) const;

  /// Runs `form` as far as it goes by itself. With `changes`, Triton IR goes on
  /// to a binary if it has a target. What this compiler cannot take at all is a
  /// `Rejection`.
  Expected<FormResult> run(const KernelForm &form, const Changes &changes = {},
                           const Cancelled &cancelled = nullptr) const;

private:
  struct Run;

  const Subject &subject;
  const CompilerChoice choice;
  CompilerCache &compilers;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_FORMRUNNER_H
