#include "tools/Summary.h"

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
      {"skipped_passes", jsonTexts(result.skippedPasses)},
      {"passes", json::Object{{"before", reduction.before.passes},
                              {"after", reduction.after.passes}}},
      {"logged", diagnosis.problems.empty()
                     ? json::Value(nullptr)
                     : nameOf(compare(diagnosis.lead(), result.failure))},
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

ExitCode exitCodeAfterSearch() {
  return wasInterrupted() ? ExitCode::Interrupted : ExitCode::Success;
}

} // namespace trireduce
