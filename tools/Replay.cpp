/// `tri-reduce replay`.

#include "tools/Describe.h"
#include "tools/Explain.h"
#include "tools/Output.h"
#include "tools/Prepare.h"

namespace trireduce {
namespace {

/// The replay on one compiler.
struct Row {
  Compiler::Info compiler;
  ResolvedPipeline resolved;
  Failure failure;
  double seconds = 0;
  std::string ifPassing;
  /// With the failure in the log, if there is one.
  StringRef agreement;
};

Error replayOn(const Loaded &loaded, StringRef python, Row &row) {
  Compilers compilers;
  auto prepared = Prepared::choose(loaded, compilers, python);
  if (const Compiler *compiler = compilers.latest())
    row.compiler = compiler->info();
  if (!prepared)
    return prepared.takeError();

  row.resolved = prepared->resolved;
  row.ifPassing = explainPassing(loaded.options, *prepared);
  prepared->printWarnings();
  Stopwatch stopwatch;
  if (Error error =
          firstFailure(loaded.options, *prepared).moveInto(row.failure))
    return error;
  row.seconds = stopwatch.seconds();
  const Problem &logged = loaded.diagnosis.lead();
  if (logged.stage != Stage::None)
    row.agreement = nameOf(compare(logged, row.failure));
  if (std::string difference = explainDifference(logged, row.failure);
      !difference.empty())
    printWarning(difference);
  return Error::success();
}

json::Object toJson(const Row &row) {
  return json::Object{{"compiler", trireduce::toJson(row.compiler)},
                      {"status", row.failure ? "fails" : "passes"},
                      {"failure", trireduce::toJson(row.failure)},
                      {"skipped_passes", jsonTexts(row.resolved.unknownPasses)},
                      {"option_notes", jsonTexts(row.resolved.optionNotes)},
                      {"logged", jsonTextOrNull(row.agreement)},
                      {"seconds", row.seconds}};
}

/// A compiler that cannot run the input gets its reason, and stops no other.
Expected<ExitCode> replayOnEach(const Loaded &loaded) {
  const Options &options = loaded.options;
  json::Array results;
  std::vector<std::vector<std::string>> table;
  ExitCode code = ExitCode::Success;
  for (const std::string &python : options.pythons) {
    Row row{{.name = "no Triton", .path = python}};
    Error error = replayOn(loaded, python, row);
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
  auto loaded = Loaded::from(options);
  if (!loaded)
    return loaded.takeError();
  if (options.pythons.size() > 1)
    return replayOnEach(*loaded);
  Row row;
  if (Error error = replayOn(*loaded, options.python(), row))
    return error;
  if (options.json)
    printJson(json::Object{{"results", json::Array{toJson(row)}}});
  else if (row.failure)
    llvm::outs() << "fails: "
                 << describeWithLimit(row.failure, firstLimits(options))
                 << "\n";
  else
    llvm::outs() << "passes: " << row.ifPassing << "\n";
  return row.failure ? ExitCode::Negative : ExitCode::Success;
}

} // namespace trireduce
