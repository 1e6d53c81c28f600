/// Implements `tri-reduce INPUT`, the default command.

#include "reducer/driver/Reduce.h"

#include "reducer/driver/Outputs.h"
#include "reducer/ir/moves/MoveTable.h"
#include "support/Files.h"
#include "support/Version.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"
#include "tools/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

void printMoves(Console &console) {
  json::Array array;
  std::vector<Row> rows;
  for (const Move &move : allMoves()) {
    array.push_back(
        json::Object{{"name", move.name}, {"summary", move.summary}});
    rows.push_back({move.name.str(), move.summary.str()});
  }
  if (console.printsJson)
    console.printJson(json::Object{{"moves", std::move(array)}});
  else
    console.printTable(rows);
}

class ReduceSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    SearchSettings &search = request.search;
    addReplay(flags, console, request.input, compiler, request.setup);
    flags.addProgram(request.input.command);
    addSearch(flags, search);
    flags
        .add("-o,--output", request.outputs.reproducer,
             "The result (default: INPUT's stem + .reduced.mlir)")
        .valueName("OUT");
    flags
        .add("--report", request.outputs.report,
             "Also write Markdown for an issue")
        .valueName("FILE");
    flags.add("--lit", request.outputs.litTest, "Also write a lit test")
        .valueName("FILE");
    flags.addSwitch("--no-finds", search.keepsSideFailures,
                    "Do not save the other failures that are met",
                    /*ifGiven=*/false);
    flags.addSwitch("--list-moves", listsMoves, "Print the moves, and exit")
        .group("Moves");
    for (auto [name, list, help] :
         {std::tuple("--moves", &search.moves, "Use only these moves"),
          {"--skip-moves", &search.skippedMoves, "Use all but these"}})
      flags.add(name, *list, help)
          .valueName("A,B")
          .commaSeparated()
          .group("Moves");
    flags
        .addSwitch(
            "--strict", search.isStrict,
            "Stop at the first candidate that is invalid, to test a move")
        .group("Moves");
    flags.addVersion("tri-reduce " + std::string(version) +
                     " (built-in MLIR " LLVM_VERSION_STRING ")");
  }

  Expected<ExitCode> run(Console &console) override {
    if (listsMoves) {
      printMoves(console);
      return ExitCode::Success;
    }
    if (Error error = checkInput(request.input, "tri-reduce"))
      return error;
    if (Error error = compiler.only().moveInto(request.compiler))
      return error;
    if (request.outputs.reproducer.empty())
      request.outputs.reproducer = defaultOutputFor(request.input);
    if (Error error = console.reserveOutputs(request.outputs.all()))
      return error;
    auto result = reduce(request, console);
    if (!result)
      return result.takeError();
    if (console.printsJson)
      console.printJson(summaryAsJson(*result));
    else
      console.printTable(summary(*result));
    return exitCodeAfterSearch();
  }

private:
  /// Returns an empty string if no launch was written.
  std::string launchPath(const ReduceResult &result) const {
    const std::string &output = request.outputs.reproducer;
    return result.reduction.result.launch && !isStream(output)
               ? launchPathFor(output)
               : "";
  }

  std::vector<Row> summary(const ReduceResult &result) const {
    const Reduction &reduction = result.reduction;
    std::vector<Row> rows = describeFailure(result, request.search);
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
    for (const std::string &path : request.outputs.all())
      if (!path.empty())
        rows.push_back({"wrote", path == "-" ? "stdout" : path});
    if (std::string launch = launchPath(result); !launch.empty())
      rows.push_back({"wrote", launch + ", and its arrays"});
    if (result.failure)
      rows.push_back(
          {"replay", result.replay.forFile(request.outputs.reproducer)});
    return rows;
  }

  json::Object summaryAsJson(const ReduceResult &result) const {
    json::Array sideFailures;
    for (const SavedSideFailure &saved : result.savedSideFailures)
      sideFailures.push_back(json::Object{{"path", jsonText(saved.path)},
                                          {"failure", toJson(saved.failure)},
                                          {"lacks_passes", saved.lacksPasses}});
    json::Object object = toJson(result);
    object["output"] = jsonText(request.outputs.reproducer);
    object["ops"] = json::Object{{"before", result.reduction.before.ops},
                                 {"after", result.reduction.after.ops}};
    object["launch"] = jsonTextOrNull(launchPath(result));
    object["replay"] =
        jsonText(result.replay.forFile(request.outputs.reproducer));
    object["finds"] = std::move(sideFailures);
    return object;
  }

  ReduceRequest request;
  CompilerFlags compiler;
  bool listsMoves = false;
};

} // namespace

std::unique_ptr<Subcommand> createReduceSubcommand() {
  return std::make_unique<ReduceSubcommand>();
}

} // namespace trireduce
