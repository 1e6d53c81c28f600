#ifndef TRI_REDUCE_SUPPORT_ERROR_H
#define TRI_REDUCE_SUPPORT_ERROR_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <source_location>
#include <string>
#include <vector>

namespace trireduce {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::Twine;

/// The program's exit statuses.
enum class ExitCode {
  Success = 0,
  /// The command's question is answered with no: `replay` met a failure, or
  /// there is no failure to reduce.
  Negative = 1,
  BadInput = 2,
  /// A compiler, pass or device is missing.
  Missing = 3,
  Interrupted = 130,
};

/// An error as a plain value, which can be stored and copied.
struct ErrorReport {
  Error toError() const;
  /// Returns the message and the notes, each on a line.
  std::string text() const;

  ExitCode code = ExitCode::BadInput;
  /// Says what was wrong, where, and what to do next. It is shown as one line,
  /// so a line break that came from an input or a file name cannot forge
  /// another.
  std::string message;
  /// Further lines, each of which starts with words of our own.
  std::vector<std::string> notes;
  /// Whether `toError` makes a `Rejection`.
  bool isRejection = false;
};

/// An error that is meant for the user.
class UserError : public llvm::ErrorInfo<UserError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)

  explicit UserError(ErrorReport report) : report(std::move(report)) {}
  void log(llvm::raw_ostream &os) const override { os << report.text(); }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  ErrorReport report;
};

/// The test case is at fault: it cannot be printed, lowered or launched. A
/// search or a fuzzer turns that one case down and goes on. Any other error
/// means that the machine or a worker is at fault, and has to end the work.
class Rejection : public llvm::ErrorInfo<Rejection, UserError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  using ErrorInfo::ErrorInfo;
};

/// The work was stopped, by a signal or because its answer is no longer wanted.
class Interruption : public llvm::ErrorInfo<Interruption, UserError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  using ErrorInfo::ErrorInfo;
};

Error makeError(ExitCode code, const Twine &message,
                std::vector<std::string> notes = {});
Error badInput(const Twine &message, std::vector<std::string> notes = {});
Error missing(const Twine &message);
Error interrupted();

/// Turns `error` into a `Rejection` with the same text and exit code.
Error asRejection(Error error);

/// Consumes `error`. One that is no `UserError` counts as bad input.
ErrorReport takeReport(Error error);

/// Returns `error` with `context` and a colon before its text.
Error withContext(const Twine &context, Error error);

/// Returns `error`, or success if it is an `Interruption`.
Error unlessInterrupted(Error error);

/// Returns `error`, or success if it is a `Rejection`.
Error unlessRejected(Error error);

/// Aborts with a message unless `holds`. Unlike `assert`, it is checked in
/// every build, since a broken invariant could otherwise read as "passes".
void assertInvariant(
    bool holds, const char *invariant,
    std::source_location where = std::source_location::current());

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_ERROR_H
