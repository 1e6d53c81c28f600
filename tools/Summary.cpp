/// How a session is shown: as a report, as rows and as JSON.

#include "tools/Describe.h"
#include "tools/Explain.h"
#include "tools/Session.h"

#include "llvm/ADT/StringExtras.h"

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

Report Session::report() const {
  Report report{reduction,     compiler, failure,
                replayFlags(), {},       reduction.notes};
  for (const auto &[name, value] : diagnosis.facts)
    if (name != "kernel" && name != "inductor_metadata")
      report.facts["In the log, " + name] = value;
  if (launch)
    report.notes.push_back(
        "attach its launch and arrays; reduced.launch.json is " +
        launch->str("reduced"));
  return report;
}

std::vector<std::vector<std::string>> Session::describeFailure() const {
  std::vector<std::vector<std::string>> rows;
  if (failure)
    rows.push_back({"failure", describeWithLimit(failure, limits)});
  if (!condition.empty())
    rows.push_back({"condition", condition});
  rows.push_back({"compiler", compiler.name});
  if (!skippedPasses.empty())
    rows.push_back({"skipped", llvm::join(skippedPasses, ", ")});
  if (inputRate)
    rows.push_back(
        {"flaky",
         "the input " + inputRate->describe() +
             (resultRate ? "\nthe result " + resultRate->describe() : "")});
  for (const std::string &note : reduction.notes)
    rows.push_back({"note", note});

  if (reduction.stoppedEarly)
    rows.push_back({"note", "the search was stopped early; run it on the "
                            "result to go on"});
  return rows;
}

json::Object Session::toJson() const {
  return json::Object{
      {"compiler", trireduce::toJson(compiler)},
      {"failure", trireduce::toJson(failure)},
      {"pipeline", jsonText(reduction.result.pipeline.str())},
      {"needed_passes", jsonTexts(reduction.neededPasses.passNames())},
      {"skipped_passes", jsonTexts(skippedPasses)},
      {"passes", json::Object{{"before", reduction.before.passes},
                              {"after", reduction.after.passes}}},
      {"logged", diagnosis.problems.empty()
                     ? json::Value(nullptr)
                     : nameOf(compare(diagnosis.lead(), failure))},
      {"input_rate", rateToJson(inputRate)},
      {"result_rate", rateToJson(resultRate)},
      {"notes", jsonTexts(reduction.notes)},
      {"stopped_early", reduction.stoppedEarly},
      {"time_limit", limits.seconds},
      {"trials", reduction.trials},
      {"compiler_seconds", reduction.compilerSeconds},
      {"own_cpu_seconds", static_cast<double>(std::clock()) / CLOCKS_PER_SEC},
      {"seconds", seconds}};
}

std::string Session::replayCommandFor(StringRef path) const {
  std::vector<std::string> words = {
      "tri-reduce", "replay",
      (path.starts_with("-") && path != "-" ? "./" : "") + path.str()};
  llvm::append_range(words, replayFlags());
  return shellJoin(words);
}

std::vector<std::string> Session::replayFlags() const {
  std::vector<std::string> words = compiler.flags;
  if (failure.kind == Failure::Kind::Hang)
    words.insert(
        words.end(),
        {"--timeout",
         StringRef(formatSeconds(limits.seconds / 2)).drop_back(2).str()});
  if (limits.megabytes != Limits().megabytes)
    words.insert(words.end(),
                 {"--memory-limit", std::to_string(limits.megabytes)});
  return words;
}

} // namespace trireduce
