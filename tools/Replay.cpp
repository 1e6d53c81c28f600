/// Implements `tri-reduce replay`.

#include "reducer/driver/Replay.h"

#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

json::Object resultToJson(const ReplayResult &result) {
  json::Object object{
      {"compiler", toJson(result.compiler)},
      {"status", result.error     ? "cannot-run"
                 : result.failure ? "fails"
                                  : "passes"},
      {"failure", toJson(result.failure)},
      {"skipped_passes", jsonTexts(result.resolved.unknownPasses)},
      {"skipped_launch", jsonTextOrNull(result.skippedLaunch)},
      {"option_notes", jsonTexts(result.resolved.optionNotes)},
      {"logged",
       jsonTextOrNull(result.agreement ? nameOf(*result.agreement) : "")},
      {"seconds", result.seconds}};
  if (result.error)
    object["error"] = jsonText(result.error->text());
  return object;
}

std::string inOneLine(const ReplayResult &result) {
  if (result.error)
    return "cannot run: " + result.error->message;
  if (result.failure)
    return "fails: " + result.failure.headline();
  std::string line = "passes";
  if (!result.resolved.unknownPasses.empty())
    line += ", without the passes that it lacks";
  if (!result.skippedLaunch.empty())
    line += ", but its launch was not run";
  return line;
}

/// A failure on any compiler decides, and failing that the first error.
ExitCode exitCodeFor(ArrayRef<ReplayResult> results) {
  ExitCode code = ExitCode::Success;
  for (const ReplayResult &result : results)
    if (result.failure)
      code = ExitCode::Negative;
    else if (result.error && code == ExitCode::Success)
      code = result.error->code;
  return code;
}

class ReplaySubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    addReplay(flags, console, request.input, compiler, request.setup);
  }

  Expected<ExitCode> run(Console &console) override {
    if (Error error = checkInput(request.input, "tri-reduce replay"))
      return error;
    request.compilers = compiler.each();
    auto results = replay(request, console);
    if (!results)
      return results.takeError();
    if (results->size() == 1 && results->front().error)
      return results->front().error->toError();
    print(console, *results);
    return exitCodeFor(*results);
  }

private:
  void print(Console &console, ArrayRef<ReplayResult> results) const {
    json::Array array;
    std::vector<Row> rows;
    for (auto [result, choice] : llvm::zip(results, request.compilers)) {
      array.push_back(resultToJson(result));
      rows.push_back({result.compiler.name, choice.python, inOneLine(result)});
    }
    if (console.printsJson)
      console.printJson(json::Object{{"results", std::move(array)}});
    else if (results.size() > 1)
      console.printTable(rows);
    else if (results[0].failure)
      printFailure(console, results[0].failure,
                   request.setup.limits.forFirstRun());
    else
      console.printLine("passes: " + results[0].explanation);
  }

  ReplayRequest request;
  CompilerFlags compiler;
};

} // namespace

std::unique_ptr<Subcommand> createReplaySubcommand() {
  return std::make_unique<ReplaySubcommand>();
}

} // namespace trireduce
