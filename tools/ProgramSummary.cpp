#include "tools/ProgramSummary.h"

#include "tools/Describe.h"
#include "tools/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

/// `--json` has them all.
constexpr size_t mostCompilationsShown = 5;

StringRef describe(Fate fate) {
  switch (fate) {
  case Fate::Caught:
    return "it was caught, and the program went on";
  case Fate::EndedThread:
    return "it ended a thread";
  case Fate::FailedTest:
    return "it made the test fail";
  case Fate::Unfinished:
  case Fate::EndedProcess:
    return "it ended the process";
  case Fate::Hung:
    break;
  }
  return "it never ended";
}

std::string describe(const Compilation &compilation) {
  std::string text =
      compilation.kernelName.empty() ? "IR" : compilation.kernelName;
  if (!compilation.config.empty())
    text += " (" + printable(compilation.config, 300) + ")";
  if (!compilation.tests.empty())
    text += " in " + printable(compilation.tests[0], 200);
  if (compilation.tests.size() > 1)
    text += " and " + countOf(compilation.tests.size() - 1, "other test");
  return text + "; " + describe(compilation.fate).str();
}

std::vector<Row> describeEnding(const CapturedProgram &program) {
  if (program.otherEnding.empty() || program.compilations.empty())
    return {};
  return {
      {"ended with", printable(program.otherEnding, 600)},
      {"",
       "No compilation raised that, so it may have another cause than this:"}};
}

/// Lists each failure but that of the compilation `shown`, if that is its only
/// one.
std::vector<Row> listFailures(const CapturedProgram &program,
                              std::optional<size_t> shown) {
  std::vector<Row> rows;
  for (const ProgramFailure &one : program.failures) {
    std::vector<size_t> others = one.compilations;
    bool isShown = std::erase(others, shown) > 0;
    if (others.empty())
      continue;
    rows.push_back({isShown ? "same in"
                    : shown ? "also"
                            : "failure",
                    isShown       ? countOf(others.size(), "other compilation")
                    : one.failure ? one.failure.headline()
                                  : printable(one.reason, 600)});
    for (size_t index : ArrayRef(others).take_front(mostCompilationsShown))
      rows.push_back(
          {"", (shown ? "  --pick " + std::to_string(index + 1) + ": " : "  ") +
                   describe(program.compilations[index])});
    if (others.size() > mostCompilationsShown)
      rows.push_back(
          {"", "  and " +
                   std::to_string(others.size() - mostCompilationsShown) +
                   " more, which --json lists"});
  }
  return rows;
}

json::Object failureToJson(const CapturedProgram &program,
                           const ProgramFailure &one) {
  json::Array compilations;
  for (size_t index : one.compilations) {
    const Compilation &compilation = program.compilations[index];
    compilations.push_back(
        json::Object{{"pick", index + 1},
                     {"kernel", jsonTextOrNull(compilation.kernelName)},
                     {"config", jsonTextOrNull(compilation.config)},
                     {"target", jsonTextOrNull(compilation.target)},
                     {"tests", jsonTexts(compilation.tests)},
                     {"fate", nameOf(compilation.fate)},
                     {"copies", compilation.copies}});
  }
  return json::Object{{"failure", toJson(one.failure)},
                      {"reason", jsonTextOrNull(one.reason)},
                      {"compilations", std::move(compilations)}};
}

std::vector<Row> summarize(const ScriptResult &script, StringRef path) {
  const KernelReduction &reduction = script.reduction;
  std::vector<Row> rows;
  rows.reserve(reduction.notes.size());
  for (const std::string &note : reduction.notes)
    rows.push_back({"note", note});
  if (reduction.stoppedEarly)
    rows.push_back({"note", "the search on the script was stopped early"});
  rows.push_back({"tokens", llvm::formatv("{0} -> {1}", reduction.tokensBefore,
                                          reduction.tokensAfter)});
  rows.push_back({"took", countOf(reduction.trials, "trial") + ", " +
                              formatSeconds(script.seconds)});
  if (!path.empty()) {
    rows.push_back({"wrote", path == "-" ? "stdout" : path.str()});
    // Triton has to read a kernel's source from a file.
    if (path != "-")
      rows.push_back({"run", script.commandFor(path)});
  }
  return rows;
}

} // namespace

std::vector<Row> describeFailures(const CapturedProgram &program) {
  std::vector<Row> rows = describeEnding(program);
  llvm::append_range(rows, listFailures(program, std::nullopt));
  return rows;
}

json::Object toJson(const CapturedProgram &program) {
  json::Array failures;
  for (const ProgramFailure &one : program.failures)
    failures.push_back(failureToJson(program, one));
  return json::Object{{"failures", std::move(failures)},
                      {"ended_with", jsonTextOrNull(program.otherEnding)}};
}

std::vector<Row> summarize(const ProgramResult &result,
                           const SearchSettings &search) {
  const ReduceOutputs &written = result.written;
  std::vector<Row> rows = describeEnding(result.program), ofIr;
  if (result.ir)
    ofIr = summarize(
        *result.ir, search,
        {.reproducer = written.reproducer, .litTest = written.litTest});
  else
    appendRows(ofIr, "failure",
               describe(result.script->failure, result.script->limits));
  // The place in the user's program follows the failure and its details.
  auto afterFailure =
      std::find_if(ofIr.begin() + 1, ofIr.end(),
                   [](const Row &row) { return !row[0].empty(); });
  rows.insert(rows.end(), ofIr.begin(), afterFailure);
  if (result.script)
    llvm::append_range(rows, result.script->describePath());
  if (result.chosen)
    rows.push_back(
        {"kernel", describe(result.program.compilations[*result.chosen])});
  rows.insert(rows.end(), afterFailure, ofIr.end());
  if (!result.ir)
    rows.insert(rows.end(), {{"compiler", result.script->compiler.name},
                             describeExplain(result.explainCommand)});
  if (result.script)
    llvm::append_range(rows, summarize(*result.script, written.script));
  else if (!written.script.empty())
    rows.push_back({"wrote", written.script});
  if (!written.report.empty())
    rows.push_back(
        {"wrote", written.report == "-" ? "stdout" : written.report});
  llvm::append_range(rows, listFailures(result.program, result.chosen));
  return rows;
}

json::Object toJson(const ProgramResult &result) {
  const std::optional<ScriptResult> &script = result.script;
  const std::string &path = result.written.script;
  json::Object object =
      result.ir
          ? toJson(*result.ir, result.written.reproducer)
          : json::Object{{"compiler", toJson(script->compiler)},
                         {"failure", toJson(script->failure)},
                         {"output", jsonTextOrNull(path)},
                         {"replay", jsonText(script->commandFor(path))},
                         {"notes", jsonTexts(script->reduction.notes)},
                         {"stopped_early", script->reduction.stoppedEarly},
                         {"trials", script->reduction.trials},
                         {"seconds", script->seconds}};
  for (auto &[key, value] : toJson(result.program))
    object[key] = std::move(value);
  object["explain"] = jsonText(result.explainCommand);
  object["python"] = nullptr;
  // The script of a launch is the IR's, and has no reduction of its own.
  if (!script && !path.empty())
    object["python"] = json::Object{{"output", jsonText(path)}};
  if (!script)
    return object;
  const KernelReduction &reduction = script->reduction;
  object["python"] = json::Object{
      {"output", jsonTextOrNull(path)},
      {"run", jsonTextOrNull(path.empty() ? "" : script->commandFor(path))},
      {"failure", toJson(script->failure)},
      {"calls", JsonWriter::valueOf(script->calls)},
      {"value", jsonTextOrNull(script->value)},
      {"history", JsonWriter::valueOf(script->history)},
      {"tokens", json::Object{{"before", reduction.tokensBefore},
                              {"after", reduction.tokensAfter}}},
      {"notes", jsonTexts(reduction.notes)},
      {"stopped_early", reduction.stoppedEarly},
      {"trials", reduction.trials},
      {"compiler_seconds", reduction.compilerSeconds},
      {"seconds", script->seconds}};
  return object;
}

} // namespace trireduce
