#ifndef TRI_REDUCE_SUPPORT_ERROR_H
#define TRI_REDUCE_SUPPORT_ERROR_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>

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

/// An error for the user. Its text says what was wrong, where, and what to do
/// next.
Error makeError(ExitCode code, const Twine &message);
Error badInput(const Twine &message);
Error missing(const Twine &message);
Error interrupted();

struct ErrorReport {
  Error toError() const { return makeError(code, message); }
  ExitCode code;
  std::string message;
};

/// Consumes `error`. One that `makeError` did not make counts as bad input.
ErrorReport takeReport(Error error);

/// `error` with `context` and a colon before its text.
Error withContext(const Twine &context, Error error);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_ERROR_H
