#include "tools/Summary.h"

#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

json::Value rateToJson(const std::optional<FailureRate> &rate) {
  if (!rate)
    return nullptr;
  return json::Object{{"runs", rate->runs},
                      {"failures", rate->failures},
                      {"symptoms", rate->symptoms.size()}};
}

/// Returns an empty string if no launch was written.
std::string launchPath(const ReduceResult &result, const std::string &output) {
  return result.reduction.result.launch && !isStream(output)
             ? launchPathFor(output)
             : "";
}

} // namespace

std::vector<Row> describeFailure(const ReduceResult &result,
                                 const SearchSettings &search) {
  std::vector<Row> rows;
  if (result.failure)
    appendRows(rows, "failure", describe(result.failure, result.limits));
  if (!search.match.empty())
    rows.push_back({"condition", shellJoin({"--match", search.match})});
  if (!search.script.empty())
    rows.push_back({"condition", shellJoin({"--test", search.script})});
  rows.push_back({"compiler", result.replay.compiler.name});
  if (!result.passesOn.empty())
    rows.push_back({"passes on", result.passesOn});
  if (!result.skippedPasses.empty())
    rows.push_back({"skipped", llvm::join(result.skippedPasses, ", ")});
  if (result.inputRate)
    rows.push_back({"flaky", "the input " + result.inputRate->describe()});
  if (result.resultRate)
    rows.push_back({"", "the result " + result.resultRate->describe()});
  for (const std::string &note : result.reduction.notes)
    rows.push_back({"note", note});
  if (result.reduction.stoppedEarly)
    rows.push_back(
        {"note",
         "the search was stopped early; run it on the result to go on"});
  return rows;
}

Row describePasses(const ReduceResult &result) {
  return {"passes", llvm::formatv("{0} -> {1}", result.reduction.before.passes,
                                  result.reduction.after.passes)};
}

Row describeTime(const ReduceResult &result) {
  return {"took", countOf(result.reduction.trials, "trial") + ", " +
                      formatSeconds(result.seconds)};
}

json::Object toJson(const ReduceResult &result) {
  const Reduction &reduction = result.reduction;
  const Diagnosis &diagnosis = result.diagnosis;
  return json::Object{
      {"compiler", toJson(result.replay.compiler)},
      {"failure", toJson(result.failure)},
      {"pipeline", jsonText(reduction.result.reproducer.pipeline.str())},
      {"needed_passes", jsonTexts(reduction.neededPasses.passNames())},
      {"passes_on", jsonTextOrNull(result.passesOn)},
      {"explain", jsonTextOrNull(result.explainCommand)},
      {"fix_check", jsonTextOrNull(result.fixCheck)},
      {"skipped_passes", jsonTexts(result.skippedPasses)},
      {"passes", json::Object{{"before", reduction.before.passes},
                              {"after", reduction.after.passes}}},
      {"logged", diagnosis.problems.empty()
                     ? json::Value(nullptr)
                     : nameOf(compare(diagnosis.closestTo(result.failure),
                                      result.failure))},
      {"input_rate", rateToJson(result.inputRate)},
      {"result_rate", rateToJson(result.resultRate)},
      {"notes", jsonTexts(reduction.notes)},
      {"stopped_early", reduction.stoppedEarly},
      {"time_limit", result.limits.seconds},
      {"trials", reduction.trials},
      {"compiler_seconds", reduction.compilerSeconds},
      {"own_cpu_seconds", static_cast<double>(std::clock()) / CLOCKS_PER_SEC},
      {"seconds", result.seconds}};
}

std::vector<Row> summarize(const ReduceResult &result,
                           const SearchSettings &search,
                           const ReduceOutputs &outputs) {
  const Reduction &reduction = result.reduction;
  std::vector<Row> rows = describeFailure(result, search);
  if (reduction.before.ops > 0)
    rows.push_back({"ops", llvm::formatv("{0} -> {1}", reduction.before.ops,
                                         reduction.after.ops)});
  rows.push_back(describePasses(result));
  if (!reduction.neededPasses.empty())
    rows.push_back(
        {"needed", llvm::join(reduction.neededPasses.passNames(), ", ") +
                       " (on the original IR)"});
  rows.push_back(describeTime(result));
  for (const SavedSideFailure &saved : result.savedSideFailures)
    rows.push_back(
        {"also met",
         saved.path + (saved.lacksPasses ? " (after dropping passes)" : "")});
  for (const std::string &path : outputs.all())
    if (!path.empty())
      rows.push_back({"wrote", path == "-" ? "stdout" : path});
  if (std::string launch = launchPath(result, outputs.reproducer);
      !launch.empty())
    rows.push_back({"wrote", launch + ", and its arrays"});
  if (!result.explainCommand.empty())
    rows.push_back(describeExplain(result.explainCommand));
  if (!result.fixCheck.empty())
    appendRows(rows, "retest",
               {"a fix may lie in an earlier pass, or add one, so try it on "
                "the original too:",
                result.fixCheck});
  if (result.failure && !outputs.reproducer.empty())
    rows.push_back({"replay", result.replay.forFile(outputs.reproducer)});
  return rows;
}

json::Object toJson(const ReduceResult &result, const std::string &output) {
  json::Array sideFailures;
  for (const SavedSideFailure &saved : result.savedSideFailures)
    sideFailures.push_back(json::Object{{"path", jsonText(saved.path)},
                                        {"failure", toJson(saved.failure)},
                                        {"lacks_passes", saved.lacksPasses}});
  json::Object object = toJson(result);
  object["output"] = jsonText(output);
  object["ops"] = json::Object{{"before", result.reduction.before.ops},
                               {"after", result.reduction.after.ops}};
  object["launch"] = jsonTextOrNull(launchPath(result, output));
  object["replay"] = jsonText(result.replay.forFile(output));
  object["finds"] = std::move(sideFailures);
  return object;
}

ExitCode exitCodeAfterSearch() {
  return wasInterrupted() ? ExitCode::Interrupted : ExitCode::Success;
}

} // namespace trireduce
