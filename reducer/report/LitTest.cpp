#include "reducer/report/Anonymize.h"
#include "reducer/report/Report.h"
#include "support/Escape.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Lit and FileCheck read their directives anywhere in a line.
std::string withoutDirectives(StringRef text) {
  static const Regex directive =
      R"(\b(RUN|CHECK[\w-]*|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|END)([:.]))";
  return directive.replace(text, R"(\1 \2)");
}

std::string asRunLine(ArrayRef<std::string> words) {
  return withoutDirectives(escapeLine(
      replaceAll(replaceAll(shellJoin(words), "%", "%%"), "\n", " ")));
}

/// Returns a sentence for each reason why the test may pass on a compiler that
/// has the bug.
std::vector<StringRef> whatIsMissing(const Report &report) {
  using enum Failure::Kind;
  const Failure &failure = report.failure;
  const Pipeline &pipeline = report.reduction.result.reproducer.pipeline;
  if (failure.kind == Fault && pipeline.empty())
    return {"It faults only when it is run, which this test does not do. Add a "
            "check that runs it."};
  if (failure.kind == WrongResult || failure.kind == Fault)
    return {
        "These passes run without an error, so this test passes with the bug.",
        "Add a check for the IR that they should leave."};
  if (isCodegenStage(failure.pass))
    return {"It failed after these passes. Add a check for the IR that they "
            "should leave."};
  if (!failure)
    return {"These passes run without an error. Add a check for what it was "
            "reduced for."};
  std::vector<StringRef> lacks;
  if (failure.kind == Assertion)
    lacks.emplace_back("It needs a build with assertions to fail in that way.");
  if (failure.hitsLimit())
    lacks.emplace_back("It fails only under a limit on time or memory, such as "
                       "lit's --timeout.");
  if (report.isFlaky || failure.corruptsMemory)
    lacks.emplace_back("It may not fail in every run. A build with "
                       "AddressSanitizer makes it steady.");
  return lacks;
}

} // namespace

std::string Report::litTest() const {
  static const Regex versioned = R"(-\d+$)";
  const Reproducer &result = reduction.result.reproducer;
  ArrayRef<std::string> optCommand = replay.compiler.optCommand;
  std::vector<std::string> tool = replay.portableEnvironment();
  if (!tool.empty())
    tool.insert(tool.begin(), "env");
  tool.push_back(versioned.replace(optCommand[0], ""));
  // The tool's arguments are those that it needs besides `--run-reproducer`.
  std::vector<std::string> arguments = optCommand.drop_front(2);
  arguments.push_back("--pass-pipeline=" + result.pipeline.str());
  if (!result.pipeline.verifyEach)
    arguments.emplace_back("--verify-each=false");

  std::string text = "// RUN: " + anonymized(asRunLine(tool)) + " %s " +
                     anonymized(asRunLine(arguments)) + " | FileCheck %s\n\n";
  if (failure)
    text += "// This failed with: " +
            withoutDirectives(escapeLine(anonymized(failure.headline()))) +
            "\n";
  for (StringRef lack : whatIsMissing(*this))
    text += "// " + lack.str() + "\n";
  return text + "// CHECK: module\n" +
         escapeLines(
             withoutDirectives(anonymized(StringRef(result.ir).rtrim()))) +
         "\n";
}

} // namespace trireduce
