#include "oracles/failure/Failure.h"

#include "oracles/failure/Masking.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// The signature uses several frames, because the top one alone is often an
/// accessor that many bugs pass through.
constexpr size_t framesInSignature = 3, framesShown = 5;

struct KindNames {
  StringRef key, prose;
};

KindNames namesOf(Kind kind) {
  switch (kind) {
  case Kind::None:
    return {"none", "no failure"};
  case Kind::Assertion:
    return {"assertion", "assertion"};
  case Kind::Unreachable:
    return {"unreachable", "UNREACHABLE"};
  case Kind::FatalError:
    return {"fatal-error", "fatal error"};
  case Kind::Signal:
    return {"signal", "signal"};
  case Kind::PassFailure:
    return {"pass-failure", "pass failure"};
  case Kind::Verifier:
    return {"verifier", "verifier failure"};
  case Kind::Codegen:
    return {"codegen", "codegen failure"};
  case Kind::Fault:
    return {"fault", "fault"};
  case Kind::WrongResult:
    return {"wrong-result", "wrong result"};
  case Kind::Race:
    return {"race", "race"};
  case Kind::Hang:
    return {"hang", "hang"};
  case Kind::OutOfMemory:
    return {"out-of-memory", "out of memory"};
  case Kind::OutOfResources:
    return {"out-of-resources", "out of resources"};
  case Kind::InvalidInput:
    return {"invalid-input", "invalid input"};
  case Kind::InvalidPipeline:
    return {"invalid-pipeline", "invalid pipeline"};
  case Kind::FrontendException:
    return {"frontend-exception", "exception in the front end"};
  case Kind::FrontendVerifier:
    return {"frontend-verifier", "verifier failure after the front end"};
  case Kind::FrontendAbort:
    return {"frontend-abort", "abort in the front end"};
  }
  return {};
}

bool isUtility(StringRef frame) {
  return frame.starts_with("llvm::") || frame.starts_with("std::");
}

/// Returns the first frame outside `llvm::` and `std::`, or "".
std::string firstCaller(const Failure &failure) {
  auto caller = llvm::find_if_not(failure.frames, isUtility);
  return caller == failure.frames.end() ? "" : withoutTemplates(*caller);
}

/// Returns that frame if the assertion is in a header of LLVM or the C++
/// library, and otherwise "". An assertion in a header such as Casting.h fires
/// for many bugs, and its caller tells them apart.
std::string callerOfAssertion(const Failure &failure) {
  StringRef file = failure.file;
  return file.contains("include/llvm/") || file.contains("include/c++/")
             ? firstCaller(failure)
             : "";
}

} // namespace

StringRef nameOf(Kind kind) { return namesOf(kind).key; }

std::string Failure::signature() const {
  std::vector<std::string> parts = {nameOf(kind).str()};
  switch (kind) {
  case Kind::Assertion:
    parts.insert(parts.end(), {message, function, callerOfAssertion(*this)});
    break;
  case Kind::Unreachable:
    parts.insert(parts.end(), {maskDiagnostic(message, /*keepScalars=*/true),
                               file, std::to_string(line)});
    break;
  case Kind::FatalError:
    parts.push_back(maskDiagnostic(message, /*keepScalars=*/true));
    break;
  case Kind::Signal:
    parts.push_back(maskDiagnostic(message));
    for (const std::string &frame :
         ArrayRef(frames).take_front(framesInSignature))
      parts.push_back(withoutTemplates(frame));
    break;
  case Kind::Fault:
  case Kind::WrongResult:
  case Kind::Race:
    parts.push_back(message);
    break;
  case Kind::Codegen:
    parts.push_back(maskDiagnostic(message, /*keepScalars=*/true));
    break;
  case Kind::PassFailure:
  case Kind::Verifier:
  case Kind::FrontendVerifier:
    parts.push_back(maskDiagnostic(message));
    break;
  case Kind::FrontendException:
    parts.push_back(exception);
    break;
  case Kind::FrontendAbort:
    parts.insert(parts.end(), {maskDiagnostic(message, /*keepScalars=*/true),
                               function, firstCaller(*this)});
    break;
  default:
    break;
  }
  return llvm::join(parts, "|");
}

bool Failure::isSameAs(const Failure &other) const {
  return beforePasses == other.beforePasses &&
         (pass == other.pass || pass.empty() || other.pass.empty()) &&
         signature() == other.signature();
}

std::string Failure::headline() const {
  std::string text = namesOf(kind).prose.str();
  if (!pass.empty())
    text += (kind == Kind::Verifier || kind == Kind::WrongResult ? " after "
                                                                 : " in ") +
            pass;
  if (outerPass != pass)
    text += " (run by " + outerPass + ")";
  if (beforePasses && kind != Kind::InvalidInput &&
      kind != Kind::InvalidPipeline)
    text += " while reading the input";
  if (!message.empty())
    text += ": " + replaceAll(message, "\n", " / ");
  else if (kind == Kind::PassFailure)
    text += ", with no diagnostic";
  if (!detail.empty())
    text += " (" + detail + ")";
  return printable(text, 600);
}

std::vector<std::string> Failure::details() const {
  std::vector<std::string> lines;
  if (!file.empty())
    lines.push_back("  at " + file + ":" + std::to_string(line));
  if (!function.empty())
    lines.push_back("  in " + printable(function, 300));
  if (kind == Kind::Signal || kind == Kind::FrontendAbort ||
      (kind == Kind::Assertion && !callerOfAssertion(*this).empty()))
    for (auto [index, frame] :
         llvm::enumerate(ArrayRef(frames).take_front(framesShown)))
      lines.push_back("  #" + std::to_string(index) + " " +
                      withoutTemplates(frame));
  return lines;
}

} // namespace trireduce
