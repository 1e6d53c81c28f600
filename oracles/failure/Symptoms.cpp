#include "oracles/failure/Symptoms.h"

#include "pipeline/backends/Records.h"
#include "support/Regex.h"

#include "llvm/ADT/Twine.h"

#include <csignal>

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// Where a fatal message gives its reason, relative to the matched line.
enum class Reason { InLine, Before, BeforeAndInLine, InLineAndAfter };

/// A pattern for one kind of fatal message. Its named groups `message`, `file`,
/// `line` and `function` fill in the fields of the `Failure`.
struct Symptom {
  /// The pattern is tried only on lines that contain this text.
  StringRef marker;
  Regex pattern;
  Kind kind;
  Reason reason = Reason::InLine;
};

const Symptom symptoms[] = {
    // These are the formats of glibc and libstdc++, with and without a
    // location.
    {"Assertion ",
     R"((?P<file>[^\s:]+):(?P<line>\d+): (?P<function>.*): Assertion [`'](?P<message>.*)' failed)",
     Kind::Assertion},
    {"Assertion ", R"(Assertion [`'](?P<message>.*)['`] failed)",
     Kind::Assertion},
    // These are the formats of macOS, MSVC and Google's libc, in that order.
    {"Assertion failed: ",
     R"(Assertion failed: \((?P<message>.*)\), function (?P<function>.*), file (?P<file>.*), line (?P<line>\d+))",
     Kind::Assertion},
    {"Assertion failed: ",
     R"(Assertion failed: (?P<message>.*), file (?P<file>.*), line (?P<line>\d+))",
     Kind::Assertion},
    {"assertion failed at",
     R"(assert.h assertion failed at (?P<file>\S+):(?P<line>\d+) in (?P<function>.*?): (?P<message>.*))",
     Kind::Assertion},
    {"UNREACHABLE executed",
     R"(UNREACHABLE executed(?: at (?P<file>.*):(?P<line>\d+))?!)",
     Kind::Unreachable, Reason::Before},
    {"LLVM ERROR: out of memory", "", Kind::OutOfMemory},
    {"std::bad_alloc", "terminate called", Kind::OutOfMemory},
    {"LLVM ERROR: ", R"((?P<message>LLVM ERROR: .*))", Kind::FatalError,
     Reason::BeforeAndInLine},
    {"terminate called", R"((?P<message>terminate called .*))",
     Kind::FatalError, Reason::InLineAndAfter},
};

std::optional<Failure> match(const Symptom &symptom, StringRef line) {
  Regex::Match groups = line.contains(symptom.marker)
                            ? symptom.pattern.find(line)
                            : Regex::Match();
  if (!groups)
    return std::nullopt;
  auto group = [&](const char *name) {
    return symptom.pattern.group(groups, name).str();
  };
  Failure failure{.kind = symptom.kind,
                  .message = group("message"),
                  .file = group("file"),
                  .function = group("function")};
  StringRef(group("line")).getAsInteger(10, failure.line);
  return failure;
}

/// Returns true if `line`, which precedes an `LLVM ERROR`, gives the reason for
/// it and is not unrelated output.
bool explainsFatalError(StringRef line) {
  static const Regex reason(
      R"((?i)^[^\s/<].*\b(?:unsupported|not supported|cannot|invalid|unknown|unexpected)\b|^unsupported)");
  return !line.contains("error: ") && !line.contains("warning: ") &&
         !line.contains(": note: ") && reason.matches(line);
}

} // namespace

std::optional<Failure> readFatalMessage(StringRef before, StringRef line,
                                        StringRef after) {
  for (const Symptom &symptom : symptoms) {
    std::optional<Failure> failure = match(symptom, line);
    if (!failure)
      continue;
    std::string &message = failure->message;
    if (symptom.reason == Reason::Before)
      message = before.trim();
    if (symptom.reason == Reason::BeforeAndInLine && explainsFatalError(before))
      message = (before.trim() + "\n" + message).str();
    if (symptom.reason == Reason::InLineAndAfter && after.contains("what():"))
      message += ("\n" + after.trim()).str();
    return failure;
  }
  return std::nullopt;
}

std::optional<Failure> readDiagnostic(StringRef line) {
  static const Regex place(R"re(([^\s"(]+?)"?:(\d+):\d+)re");
  std::vector<StringRef> errors = errorsIn(line);
  if (errors.empty())
    return std::nullopt;
  Failure failure{.kind = Kind::PassFailure, .message = errors[0].str()};
  if (Regex::Match where = place.find(line.split("error: ").first)) {
    failure.file = where[1];
    where[2].getAsInteger(10, failure.line);
  }
  return failure;
}

std::string signalName(int signal) {
  static const std::pair<int, const char *> names[] = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"},
      {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  for (auto [number, name] : names)
    if (number == signal)
      return name;
  return "signal " + std::to_string(signal);
}

} // namespace trireduce
