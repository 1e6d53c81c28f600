#include "reducer/driver/Reduce.h"

#include "reducer/driver/Outputs.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace trireduce {
namespace {

Error writeOutputs(const ReduceOutputs &outputs, const ReduceResult &result) {
  if (!outputs.reproducer.empty())
    if (Error error = result.reduction.result.write(outputs.reproducer))
      return error;
  if (!outputs.report.empty())
    if (Error error = writeFile(outputs.report, result.report().markdown()))
      return error;
  return outputs.litTest.empty()
             ? Error::success()
             : writeFile(outputs.litTest, result.report().litTest());
}

/// One that cannot be saved costs a warning, not the result.
std::vector<SavedSideFailure> saveSideFailures(ArrayRef<SideFailure> met,
                                               const std::string &folder,
                                               StringRef input,
                                               Observer &observer) {
  std::vector<SavedSideFailure> saved;
  for (const SideFailure &one : met) {
    std::string path = folder + "/" + one.name() + ".mlir";
    Error error = createFolder(folder);
    if (!error)
      error = checkOutput(path, input);
    if (!error)
      error = writeFile(path, one.reproducer.str());
    if (error)
      observer.onWarning(toString(std::move(error)));
    else
      saved.push_back({path, one.failure, one.lacksPasses});
  }
  return saved;
}

} // namespace

std::string commandToExplain(const ReduceRequest &request) {
  return explainCommandFor(request.input.command, request.setup.settings.target,
                           request.input.pick);
}

Error checkRequest(const ReduceRequest &request, Observer &observer) {
  const SearchSettings &search = request.search;
  const OracleKind *oracle = request.setup.oracle;
  bool isRun = oracle && runsProgram(oracle->stage);
  if (isRun && (!search.match.empty() || !search.script.empty()))
    return badInput(
        "--match and --test replace the oracle. Give one of the three.");
  if (Error error = request.setup.check())
    return error;
  // A missing input is the better message, also if its folder is missing.
  const std::string &path = request.input.path;
  if (path.empty() || path == "-" || llvm::sys::fs::exists(path))
    if (Error error = checkOutputs(request.outputs.all(), request.input))
      return error;
  if (isRun && isStream(request.outputs.reproducer))
    observer.onWarning(
        "a launch file can only be written beside a file, so none will be");
  return search.checkMoves();
}

Expected<ReduceResult> reduceAndWrite(const LoadedInput &loaded,
                                      const ReduceRequest &request,
                                      CompilerCache &compilers,
                                      Observer &observer) {
  if (Error error = loaded.checkNotOverwritten(request.outputs.all()))
    return error;
  const std::string &output = request.outputs.reproducer;
  StringRef file = isStream(output) ? "" : StringRef(output);
  auto result = reduceLoaded(loaded, request.compiler, request.setup,
                             request.search, file, compilers, observer);
  if (!result)
    return result;
  if (result->failure && !request.input.command.empty())
    result->explainCommand = commandToExplain(request);
  if (Error error = writeOutputs(request.outputs, *result))
    return error;
  if (!file.empty())
    result->savedSideFailures =
        saveSideFailures(result->reduction.sideFailures,
                         stemOf(file) + ".finds", request.input.path, observer);
  return result;
}

Expected<ReduceResult> reduce(const ReduceRequest &request,
                              Observer &observer) {
  if (Error error = checkRequest(request, observer))
    return error;
  auto loaded = load(request.input, request.compiler, request.setup, observer);
  if (!loaded)
    return loaded.takeError();
  CompilerCache compilers(request.search.workload(), observer);
  return reduceAndWrite(*loaded, request, compilers, observer);
}

} // namespace trireduce
