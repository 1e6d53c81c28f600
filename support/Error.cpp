#include "support/Error.h"

namespace trireduce {
namespace {

class UserError : public llvm::ErrorInfo<UserError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)

  explicit UserError(ErrorReport report) : report(std::move(report)) {}
  void log(llvm::raw_ostream &os) const override { os << report.message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  ErrorReport report;
};

} // namespace

Error makeError(ExitCode code, const Twine &message) {
  return llvm::make_error<UserError>(ErrorReport{code, message.str()});
}

Error badInput(const Twine &message) {
  return makeError(ExitCode::BadInput, message);
}

Error missing(const Twine &message) {
  return makeError(ExitCode::Missing, message);
}

Error interrupted() { return makeError(ExitCode::Interrupted, "interrupted"); }

ErrorReport takeReport(Error error) {
  ErrorReport report{ExitCode::BadInput, ""};
  llvm::handleAllErrors(
      std::move(error), [&](const UserError &user) { report = user.report; },
      [&](const llvm::ErrorInfoBase &other) {
        report.message = other.message();
      });
  return report;
}

Error withContext(const Twine &context, Error error) {
  ErrorReport report = takeReport(std::move(error));
  return makeError(report.code, context + ": " + report.message);
}

} // namespace trireduce
