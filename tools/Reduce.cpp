/// Implements `tri-reduce INPUT`, the default command.

#include "corpus/triage/StoreProgram.h"
#include "reducer/driver/Outputs.h"
#include "reducer/ir/moves/MoveTable.h"
#include "support/Version.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/ProgramSummary.h"
#include "tools/Subcommands.h"
#include "tools/Summary.h"

#include "llvm/Config/llvm-config.h"

namespace trireduce {
namespace {

void printMoves(Console &console) {
  json::Object object;
  std::vector<Row> rows;
  auto add = [&](StringRef key, auto moves) {
    json::Array array;
    for (const auto &move : moves) {
      array.push_back(
          json::Object{{"name", move.name}, {"summary", move.summary}});
      rows.push_back({move.name.str(), (key == "moves" ? "" : "In a script: ") +
                                           move.summary.str()});
    }
    object[key] = std::move(array);
  };
  add("moves", allMoves());
  add("python_moves", allScriptMoves());
  if (console.printsJson)
    console.printJson(std::move(object));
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
    Flag folder = addStore(flags, store, failsOnNews);
    addLabel(flags, batch).needs(folder);
    flags
        .add("-o,--output", output,
             "The result (default: INPUT's stem + .reduced.mlir or .py)")
        .valueName("OUT")
        .excludes(folder);
    flags
        .add("--emit", emit,
             "For a program, write only IR or only a script (default: both)")
        .oneOf({"mlir", "python"})
        .excludes(folder);
    flags.addSwitch("--no-reduce", search.reduces,
                    "Confirm the failure, and write it whole",
                    /*ifGiven=*/false);
    flags
        .add("--report", request.outputs.report,
             "Also write Markdown for an issue")
        .valueName("FILE")
        .excludes(folder);
    flags.add("--lit", request.outputs.litTest, "Also write a lit test")
        .valueName("FILE")
        .excludes(folder);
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
    if (!store.folder.empty())
      return runIntoStore(console);
    if (Error error = chooseOutputs())
      return error;
    if (Error error = console.reserveOutputs(request.outputs.all()))
      return error;
    if (request.input.isProgram())
      return runOnProgram(console);
    auto result = reduce(request, console);
    if (!result)
      return result.takeError();
    if (console.printsJson)
      console.printJson(toJson(*result, request.outputs.reproducer));
    else
      console.printTable(summarize(*result, request.search, request.outputs));
    return exitCodeAfterSearch();
  }

private:
  /// Puts the path of `-o`, or else the default ones, where `--emit` says.
  Error chooseOutputs() {
    ReduceOutputs &outputs = request.outputs;
    bool isProgram = request.input.isProgram();
    if (emit == "python" && !isProgram)
      return badInput("--emit python needs a program, as in `tri-reduce --emit "
                      "python -- python main.py`. IR has no Python source.");
    if (emit.empty() && !output.empty())
      emit = isProgram && output.ends_with(".py") ? "python" : "mlir";
    if (StringRef input = request.input.path;
        output.empty() && isDescriptorPath(input))
      return badInput("the input " + input +
                      " is a pipe or a descriptor, so no file can be written "
                      "beside it. Give -o FILE, or `-o -` for stdout.");
    if (emit != "python")
      outputs.reproducer =
          output.empty() ? defaultOutputFor(request.input) : output;
    if (emit != "mlir" && isProgram)
      outputs.script =
          output.empty() ? defaultScriptFor(request.input) : output;
    return Error::success();
  }

  Expected<ExitCode> runOnProgram(Console &console) const {
    auto result = reduceProgram(request, console);
    if (!result)
      return result.takeError();
    if (!console.printsJson)
      console.printTable(summarize(*result, request.search));
    if (result->shortfall)
      return console.printError(result->shortfall->toError(), toJson(*result));
    if (console.printsJson)
      console.printJson(toJson(*result));
    return exitCodeAfterSearch();
  }

  Expected<ExitCode> runIntoStore(Console &console) {
    if (!request.input.isProgram())
      return badInput("--store needs a program here, as in `tri-reduce --store "
                      "bugs -- pytest`. For files, use `tri-reduce triage`.");
    const SearchSettings &search = request.search;
    if (!search.match.empty() || !search.script.empty() ||
        !search.moves.empty() || !search.skippedMoves.empty() ||
        !search.passesOn.empty() || search.isLoose || request.input.pick > 0)
      return badInput(
          "--store takes every failure as it is. Leave out --pick, "
          "--match, --test, --passes-on, --loose, --moves and --skip-moves.");
    batch.compilers = {request.compiler};
    batch.setup = request.setup;
    batch.reduces = search.reduces;
    batch.jobs = search.jobs;
    batch.reduceSeconds = search.maxSeconds.value_or(batch.reduceSeconds);
    if (Error error = console.reserveOutputs(store.pages()))
      return error;
    auto result = storeProgram({request.input, batch, store}, console);
    if (!result)
      return result.takeError();
    if (!console.printsJson)
      console.printTable(describeFailures(result->program));
    printStore(console, result->store, toJson(result->program));
    return result->isComplete ? reportNews(console, result->store, failsOnNews)
                              : ExitCode::Missing;
  }

  ReduceRequest request;
  CompilerFlags compiler;
  std::string emit, output;
  bool listsMoves = false;
  StoreRequest store;
  BatchSettings batch;
  bool failsOnNews = false;
};

} // namespace

std::unique_ptr<Subcommand> createReduceSubcommand() {
  return std::make_unique<ReduceSubcommand>();
}

} // namespace trireduce
