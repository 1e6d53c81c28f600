/// `tri-reduce INPUT`, the default command.

#include "support/Files.h"
#include "tools/Describe.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Session.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

std::string outputPath(const Options &options) {
  if (!options.output.empty() || options.input == "-")
    return options.output.empty() ? "-" : options.output;
  llvm::SmallString<128> input(options.input);
  if (!options.command.empty()) {
    auto script = llvm::find_if(options.command, [](StringRef word) {
      return word.ends_with(".py") || word.ends_with(".mlir");
    });
    input = script == options.command.end()
                ? "capture"
                : llvm::sys::path::filename(*script);
  } else if (llvm::sys::fs::is_directory(input)) {
    std::ignore = llvm::sys::fs::real_path(options.input, input);
    input += ".folder";
  }
  return stemOf(input) + ".reduced.mlir";
}

Error writeReports(const Options &options, const Session &session) {
  Report report = session.report();
  if (!options.report.empty())
    if (Error error = writeFile(options.report, report.markdown()))
      return error;
  return options.lit.empty() ? Error::success()
                             : writeFile(options.lit, report.litTest());
}

ExitCode listMoves(const Options &options) {
  json::Array array;
  std::vector<std::vector<std::string>> table;
  for (const Move &move : allMoves()) {
    array.push_back(
        json::Object{{"name", move.name}, {"summary", move.summary}});
    table.push_back({move.name.str(), move.summary.str()});
  }
  if (options.json)
    printJson(json::Object{{"moves", std::move(array)}});
  else
    llvm::outs() << formatTable(table);
  return ExitCode::Success;
}

struct SavedFind {
  const SideFailure *find;
  std::string path;
};

/// A find that cannot be saved costs a warning, not the result.
std::vector<SavedFind> saveFinds(ArrayRef<SideFailure> finds, StringRef output,
                                 StringRef input) {
  std::vector<SavedFind> saved;
  if (isStream(output))
    return saved;
  std::string folder = stemOf(output) + ".finds";
  for (const SideFailure &find : finds) {
    std::string path = folder + "/" + find.name() + ".mlir";
    std::ignore = llvm::sys::fs::create_directory(folder);
    Error error = checkOutput(path, input);
    if (!error)
      error = writeFile(path, find.reproducer.str());
    if (error)
      printWarning(takeReport(std::move(error)).message);
    else
      saved.push_back({&find, path});
  }
  return saved;
}

void printSummary(const Options &options, const Session &session,
                  StringRef output, ArrayRef<SavedFind> finds) {
  const Reduction &reduction = session.reduction;
  std::vector<std::vector<std::string>> rows = session.describeFailure();
  if (reduction.before.ops > 0)
    rows.push_back({"ops", llvm::formatv("{0} -> {1}", reduction.before.ops,
                                         reduction.after.ops)});
  rows.push_back({"passes", llvm::formatv("{0} -> {1}", reduction.before.passes,
                                          reduction.after.passes)});
  if (!reduction.neededPasses.empty())
    rows.push_back(
        {"needed", llvm::join(reduction.neededPasses.passNames(), ", ") +
                       " (on the original IR)"});
  rows.push_back({"took", countOf(reduction.trials, "trial") + ", " +
                              formatSeconds(session.seconds)});
  for (const auto &[find, path] : finds)
    rows.push_back(
        {"also met",
         path + (find->lacksPasses ? " (after dropping passes)" : "")});
  bool usesStdout = false;
  for (StringRef path :
       {output, StringRef(options.report), StringRef(options.lit)}) {
    usesStdout |= path == "-";
    if (!path.empty())
      rows.push_back({"wrote", path == "-" ? "stdout" : path.str()});
  }
  if (session.launch && !isStream(output))
    rows.push_back({"wrote", stemOf(output) + ".launch.json, and its arrays"});
  if (session.failure)
    rows.push_back({"replay", session.replayCommandFor(output)});
  (usesStdout ? llvm::errs() : llvm::outs()) << formatTable(rows);
}

void printSummaryAsJson(const Session &session, StringRef output,
                        ArrayRef<SavedFind> finds) {
  json::Object object = session.toJson();
  object["output"] = jsonText(output);
  object["ops"] = json::Object{{"before", session.reduction.before.ops},
                               {"after", session.reduction.after.ops}};
  object["launch"] = jsonTextOrNull(session.launch && !isStream(output)
                                        ? stemOf(output) + ".launch.json"
                                        : "");
  object["replay"] = jsonText(session.replayCommandFor(output));
  json::Array array;
  for (const auto &[find, path] : finds)
    array.push_back(json::Object{{"path", jsonText(path)},
                                 {"failure", toJson(find->failure)},
                                 {"lacks_passes", find->lacksPasses}});
  object["finds"] = std::move(array);
  printJson(std::move(object));
}

} // namespace

Expected<ExitCode> reduceCommand(const Options &options) {
  if (options.listMoves)
    return listMoves(options);
  std::string output = outputPath(options);
  // A missing input is the better message, also if its folder is missing.
  if (options.input.empty() || options.input == "-" ||
      llvm::sys::fs::exists(options.input))
    if (Error error =
            checkResultPaths(options, {output, options.report, options.lit}))
      return error;
  if (options.runsProgram() && isStream(output))
    printWarning(
        "a launch file can only be written beside a file, so none will be");
  auto session = Session::run(options, isStream(output) ? "" : output,
                              /*passesOnly=*/false);
  if (!session)
    return session.takeError();
  if (Error error =
          writeResult(output, session->reduction.result, session->launch))
    return error;
  if (Error error = writeReports(options, *session))
    return error;
  std::vector<SavedFind> finds =
      saveFinds(session->reduction.finds, output, options.input);
  if (options.json)
    printSummaryAsJson(*session, output, finds);
  else
    printSummary(options, *session, output, finds);
  return Session::exitCode();
}

} // namespace trireduce
