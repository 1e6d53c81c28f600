/// `tri-reduce replay`.

#include "tools/Load.h"
#include "tools/Output.h"

namespace trireduce {
namespace {

/// The replay on one compiler.
struct Row {
  Compiler::Info compiler;
  Resolved resolved;
  Failure failure;
  double seconds = 0;
};

Error replayOn(const Options &options, StringRef python,
               const Reproducer &input, Row &row) {
  auto compiler =
      chooseCompiler(options, python, input.ir, /*willConfirm=*/false);
  if (!compiler)
    return compiler.takeError();
  row.compiler = (*compiler)->info();
  auto resolved = fitPipeline(options, **compiler, input);
  if (!resolved)
    return resolved.takeError();
  row.resolved = std::move(*resolved);
  auto replayed =
      replayInput(options, **compiler, {input.ir, row.resolved.pipeline},
                  firstLimits(options));
  if (!replayed)
    return replayed.takeError();
  row.failure = std::move(replayed->failure);
  row.seconds = replayed->outcome.seconds;
  return Error::success();
}

json::Object toJson(const Row &row) {
  return json::Object{{"compiler", trireduce::toJson(row.compiler)},
                      {"status", row.failure ? "fails" : "passes"},
                      {"failure", trireduce::toJson(row.failure)},
                      {"skipped_passes", jsonTexts(row.resolved.unknownPasses)},
                      {"option_notes", jsonTexts(row.resolved.optionNotes)},
                      {"seconds", row.seconds}};
}

/// A compiler that cannot run the input gets its reason, and stops no other.
Expected<ExitCode> replayOnEach(const Options &options,
                                const Reproducer &input) {
  json::Array results;
  std::vector<std::vector<std::string>> table;
  ExitCode code = ExitCode::Success;
  for (const std::string &python : options.pythons) {
    Row row{{.name = "no Triton", .path = python}};
    Error error = replayOn(options, python, input, row);
    json::Object result = toJson(row);
    std::string text = row.failure ? "fails: " + row.failure.headline()
                       : row.resolved.unknownPasses.empty()
                           ? "passes"
                           : "passes, without the passes that it lacks";
    if (error) {
      ErrorReport report = takeReport(std::move(error));
      if (report.code == ExitCode::Interrupted)
        return interrupted();
      result["status"] = "cannot-run";
      result["error"] = jsonText(report.message);
      text = "cannot run: " + StringRef(report.message).split('\n').first.str();
      code = code == ExitCode::Success ? report.code : code;
    } else if (row.failure) {
      code = ExitCode::Negative;
    }
    results.push_back(std::move(result));
    table.push_back({row.compiler.name, python, text});
  }
  if (options.json)
    printJson(json::Object{{"results", std::move(results)}});
  else
    llvm::outs() << formatTable(table);
  return code;
}

} // namespace

Expected<ExitCode> replayCommand(const Options &options) {
  auto input = loadInput(options);
  if (!input)
    return input.takeError();
  if (options.pythons.size() > 1)
    return replayOnEach(options, *input);
  Row row;
  if (Error error =
          replayOn(options, options.pythons.empty() ? "" : options.pythons[0],
                   *input, row))
    return error;
  if (options.json)
    printJson(json::Object{{"results", json::Array{toJson(row)}}});
  else if (row.failure)
    llvm::outs() << "fails: "
                 << describeWithLimit(row.failure, firstLimits(options))
                 << "\n";
  else
    llvm::outs() << "passes: " << explainPassing(row.compiler, row.resolved)
                 << "\n";
  return row.failure ? ExitCode::Negative : ExitCode::Success;
}

} // namespace trireduce
