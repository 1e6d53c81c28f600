/// Implements `tri-reduce explain`.

#include "reducer/driver/Explain.h"

#include "reducer/report/ExplanationText.h"
#include "support/Regex.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"
#include "tools/Summary.h"

#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

json::Value rowToJson(const ReleaseRow &row) {
  return json::Object{{"version", jsonTextOrNull(row.version)},
                      {"python", jsonTextOrNull(row.python)},
                      {"status", nameOf(row.status)},
                      {"rejects", row.rejects()},
                      {"failure", toJson(row.failure)},
                      {"given", jsonTextOrNull(row.given)},
                      {"reason", jsonTextOrNull(row.reason)}};
}

json::Value rewriteToJson(const std::optional<Rewrite> &rewrite) {
  if (!rewrite)
    return nullptr;
  return json::Object{{"pattern", jsonText(rewrite->patternName())},
                      {"op", jsonTextOrNull(rewrite->op)},
                      {"pass", jsonText(rewrite->pass)},
                      {"why", rewrite->why},
                      {"before", jsonTextOrNull(rewrite->before)},
                      {"after", jsonTextOrNull(rewrite->after)}};
}

json::Value workaroundToJson(const Workaround &workaround) {
  return json::Object{{"text", jsonText(workaround.text)},
                      {"cost", jsonText(workaround.cost)},
                      {"verified", jsonText(workaround.verified)},
                      {"results_checked", workaround.hasCheckedResults}};
}

std::string howToImport(StringRef path) {
  static const Regex module = R"(^([A-Za-z_]\w*)\.py$)";
  Regex::Match name = module.find(llvm::sys::path::filename(path));
  return name ? ("add `import " + name[1] + "` to the program").str()
              : "give it a name such as workaround.py, and import it in the "
                "program";
}

class ExplainSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    addReplay(flags, console, request.input, compiler, request.setup);
    flags.addProgram(request.input.command);
    flags
        .add("--releases", request.releases,
             "Try these releases of Triton too, and install those that the "
             "cache lacks")
        .valueName("all|3.5.1,3.9.0")
        .commaSeparated()
        .check([](const std::string &text) {
          static const Regex version =
              R"(^(?:all|\d+\.\d+\.\d+(?:(?:rc|\.post|\.dev)\d+)?)$)";
          return version.matches(text)
                     ? ""
                     : text + " is neither all nor a version such as 3.9.0";
        });
    flags
        .add("--workaround", request.workaround,
             "Write the first workaround as a Python module to import")
        .valueName("FILE");
    flags
        .add("--report", request.report,
             "Also write Markdown for an issue, with a reduced case")
        .valueName("FILE");
    flags.addSwitch(
        "--no-rerun", request.rerunsProgram,
        "Run a program only once, and not again with each workaround",
        /*ifGiven=*/false);
    addJobs(flags, request.search.jobs);
    constexpr double secondsForEachSearch = 60;
    request.search.maxSeconds = secondsForEachSearch;
    addMaxTime(flags, request.search);
  }

  Expected<ExitCode> run(Console &console) override {
    if (Error error = checkInput(request.input, "tri-reduce explain"))
      return error;
    // A program fails on its own Triton, and an input on the first that is
    // named.
    request.compiler = compiler.common;
    request.otherPythons = compiler.pythons;
    if (!request.input.isProgram() && !compiler.pythons.empty()) {
      request.compiler.python = compiler.pythons[0];
      request.otherPythons.erase(request.otherPythons.begin());
    }
    if (Error error =
            console.reserveOutputs({request.workaround, request.report}))
      return error;
    auto result = explain(request, console);
    if (!result)
      return result.takeError();
    if (console.printsJson)
      console.printJson(resultToJson(*result));
    else
      console.printTable(summarize(*result));
    return exitCodeAfterSearch();
  }

private:
  json::Object resultToJson(const ExplainResult &result) const {
    const Explanation &explanation = result.explanation;
    return json::Object{
        {"failure", toJson(explanation.failure)},
        {"kernel_bug", jsonTextOrNull(explanation.kernelBug)},
        {"kernel", jsonTextOrNull(explanation.kernelName)},
        {"compiler", explanation.compiler.name.empty()
                         ? nullptr
                         : toJson(explanation.compiler)},
        {"workarounds", json::Array(llvm::map_range(explanation.workarounds,
                                                    workaroundToJson))},
        {"workaround_file",
         jsonTextOrNull(result.wroteWorkaround ? request.workaround : "")},
        {"releases",
         json::Array(llvm::map_range(explanation.releases.rows, rowToJson))},
        {"introduced_in", jsonTextOrNull(explanation.releases.introducedIn)},
        {"fixed_in", jsonTextOrNull(explanation.releases.fixedIn)},
        {"rewrite", rewriteToJson(explanation.rewrite)},
        {"suspects", JsonWriter::valueOf(explanation.suspects)},
        {"gaps", JsonWriter::valueOf(explanation.gaps)},
        {"seconds", result.seconds}};
  }

  std::vector<Row> summarize(const ExplainResult &result) const {
    const Explanation &explanation = result.explanation;
    if (!explanation.kernelBug.empty())
      return {
          {"failure", explanation.kernelBug},
          {"blame",
           "the kernel, or how it is launched. `tri-reduce check` says more"}};
    std::vector<Row> rows = {{"failure", explanation.failure.headline()}};
    if (!explanation.kernelName.empty())
      rows.push_back({"kernel", explanation.kernelName});
    rows.push_back({"compiler", explanation.compiler.name});
    llvm::append_range(rows, describe(explanation));
    if (const std::optional<Rewrite> &rewrite = explanation.rewrite;
        rewrite && !rewrite->before.empty())
      appendRows(rows, rewrite->after.empty() ? "IR before" : "its effect",
                 describeEffect(*rewrite));
    rows.push_back({"took", formatSeconds(result.seconds)});
    if (result.wroteWorkaround && request.workaround != "-")
      rows.push_back({"wrote", request.workaround + "; " +
                                   howToImport(request.workaround)});
    if (!request.report.empty())
      rows.push_back(
          {"wrote", request.report == "-" ? "stdout" : request.report});
    return rows;
  }

  ExplainRequest request;
  CompilerFlags compiler;
};

} // namespace

std::unique_ptr<Subcommand> createExplainSubcommand() {
  return std::make_unique<ExplainSubcommand>();
}

} // namespace trireduce
