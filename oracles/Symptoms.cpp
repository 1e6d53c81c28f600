#include "oracles/Symptoms.h"

#include "pipeline/backends/Runtime.h"

#include "llvm/ADT/Twine.h"

#include <re2/re2.h>

#include <csignal>

namespace trireduce {
namespace {

using Kind = Failure::Kind;

enum class Reason { InLine, Before, BeforeAndInLine, InLineAndAfter };

/// The groups `message`, `file`, `line` and `function` fill the failure.
struct Symptom {
  /// A line without it is not matched at all.
  StringRef marker;
  const char *pattern;
  Kind kind;
  Reason reason = Reason::InLine;
};

const Symptom symptoms[] = {
    // glibc, then libstdc++.
    {"Assertion ",
     R"((?P<file>[^\s:]+):(?P<line>\d+): (?P<function>.*): Assertion [`'](?P<message>.*)' failed)",
     Kind::Assertion},
    {"Assertion ", R"(Assertion [`'](?P<message>.*)' failed)", Kind::Assertion},
    // macOS, MSVC, then Google's libc.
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

std::optional<Failure> match(const Symptom &symptom, const RE2 &pattern,
                             StringRef line) {
  std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
  if (!pattern.Match({line.data(), line.size()}, 0, line.size(),
                     RE2::UNANCHORED, groups.data(),
                     static_cast<int>(groups.size())))
    return std::nullopt;
  auto group = [&](const char *name) {
    auto found = pattern.NamedCapturingGroups().find(name);
    return found == pattern.NamedCapturingGroups().end()
               ? std::string()
               : std::string(groups[found->second]);
  };
  Failure failure{.kind = symptom.kind,
                  .message = group("message"),
                  .file = group("file"),
                  .function = group("function")};
  StringRef(group("line")).getAsInteger(10, failure.line);
  return failure;
}

/// Whether the line before `LLVM ERROR` says why, rather than being other
/// output.
bool explainsFatalError(StringRef line) {
  static const RE2 reason(
      R"((?i)^[^\s/<].*\b(?:unsupported|not supported|cannot|invalid|unknown|unexpected)\b|^unsupported)");
  return !line.contains("error: ") && !line.contains("warning: ") &&
         RE2::PartialMatch(line.str(), reason);
}

} // namespace

std::optional<Failure> readLastWords(StringRef before, StringRef line,
                                     StringRef after) {
  static const std::vector<std::unique_ptr<RE2>> patterns = [] {
    std::vector<std::unique_ptr<RE2>> compiled;
    for (const Symptom &symptom : symptoms)
      compiled.push_back(std::make_unique<RE2>(symptom.pattern, RE2::Latin1));
    return compiled;
  }();
  for (size_t i = 0; i < patterns.size(); ++i) {
    const Symptom &symptom = symptoms[i];
    std::optional<Failure> failure;
    if (line.contains(symptom.marker))
      failure = match(symptom, *patterns[i], line);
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
  static const RE2 place(R"re(([^\s"(]+?)"?:(\d+):\d+)re", RE2::Latin1);
  std::vector<StringRef> errors = errorsIn(line);
  if (errors.empty())
    return std::nullopt;
  Failure failure{.kind = Kind::PassFailure, .message = errors[0].str()};
  RE2::PartialMatch({line.data(), line.find("error: ")}, place, &failure.file,
                    &failure.line);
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
