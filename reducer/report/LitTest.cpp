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
  // The passes run without a word, so the test has to say what was wrong.
  if (replay.oracle->stage == OracleStage::Codegen && !failure.message.empty())
    text += "// It failed after these passes. Add a check for the IR that they "
            "should leave.\n";
  return text + "// CHECK: module\n" +
         escapeLines(
             withoutDirectives(anonymized(StringRef(result.ir).rtrim()))) +
         "\n";
}

} // namespace trireduce
