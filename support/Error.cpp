#include "support/Error.h"

#include <cstdlib>

namespace trireduce {

Error ErrorReport::toError() const {
  if (code == ExitCode::Interrupted)
    return llvm::make_error<Interruption>(*this);
  if (isRejection)
    return llvm::make_error<Rejection>(*this);
  return llvm::make_error<UserError>(*this);
}

std::string ErrorReport::text() const {
  std::string lines = message;
  for (const std::string &note : notes)
    lines += "\n" + note;
  return lines;
}

Error makeError(ExitCode code, const Twine &message,
                std::vector<std::string> notes) {
  return ErrorReport{code, message.str(), std::move(notes)}.toError();
}

Error badInput(const Twine &message, std::vector<std::string> notes) {
  return makeError(ExitCode::BadInput, message, std::move(notes));
}

Error missing(const Twine &message) {
  return makeError(ExitCode::Missing, message);
}

Error interrupted() { return makeError(ExitCode::Interrupted, "interrupted"); }

Error asRejection(Error error) {
  ErrorReport report = takeReport(std::move(error));
  report.isRejection = true;
  return report.toError();
}

ErrorReport takeReport(Error error) {
  ErrorReport report;
  llvm::handleAllErrors(
      std::move(error), [&](const UserError &user) { report = user.report; },
      [&](const llvm::ErrorInfoBase &other) {
        report.message = other.message();
      });
  return report;
}

Error withContext(const Twine &context, Error error) {
  ErrorReport report = takeReport(std::move(error));
  report.message = (context + ": " + report.message).str();
  return report.toError();
}

Error unlessInterrupted(Error error) {
  return llvm::handleErrors(std::move(error), [](const Interruption &) {});
}

Error unlessRejected(Error error) {
  return llvm::handleErrors(std::move(error), [](const Rejection &) {});
}

void assertInvariant(bool holds, const char *invariant,
                     std::source_location where) {
  if (holds)
    return;
  llvm::errs() << "tri-reduce: internal error at " << where.file_name() << ":"
               << where.line() << ": expected that " << invariant
               << ". Please report this, with the input.\n";
  std::abort();
}

} // namespace trireduce
