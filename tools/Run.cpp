/// Implements `tri-reduce run`.

#include "reducer/driver/Run.h"

#include "oracles/devices/cpu/ListOps.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

class RunSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    Setup &setup = request.setup;
    addInput(flags, request.input);
    flags
        .add("--save", request.saveFolder,
             "Write each buffer there, as argN.npy")
        .valueName("DIR");
    flags.addSwitch(
        "--list-ops", listsOps,
        "List the ops of kernels that the CPU runs, and those it refuses");
    addOutput(flags, console);
    addLaunch(flags, setup);
    compiler.add(flags, setup);
    addTarget(flags, setup.settings.target);
    addCompileOptions(flags, setup);
    addEnvironment(flags, setup);
    addLimits(flags, setup.limits, "The limit for the run (default: 60)");
  }

  Expected<ExitCode> run(Console &console) override {
    if (listsOps)
      return listOps(console);
    if (Error error = checkInput(request.input, "tri-reduce run"))
      return error;
    request.compiler = compiler.each()[0];
    auto execution = execute(request, console);
    if (!execution)
      return execution.takeError();
    print(console, *execution);
    return execution->failure ? ExitCode::Negative : ExitCode::Success;
  }

private:
  static Expected<ExitCode> listOps(Console &console) {
    auto list = askForOpList();
    if (!list)
      return list.takeError();
    json::Object reasons;
    std::string text;
    for (const std::string &op : list->supported)
      text += "supported  " + op + "\n";
    for (const auto &[op, reason] : list->refused) {
      reasons[op] = reason;
      text += llvm::formatv("refused    {0}: {1}\n", op, reason);
    }
    if (console.printsJson)
      console.printJson(json::Object{{"supported", jsonTexts(list->supported)},
                                     {"refused", std::move(reasons)}});
    else
      Console::printLines(text);
    return ExitCode::Success;
  }

  static json::Value describe(const std::optional<Emulation> &emulation) {
    if (!emulation)
      return nullptr;
    return json::Object{{"steps", emulation->steps},
                        {"seconds", emulation->seconds},
                        {"parse_seconds", emulation->secondsToParse},
                        {"compile_seconds", emulation->secondsToCompile}};
  }

  void print(Console &console, const Execution &execution) const {
    StringRef printed = execution.results.printed;
    std::vector<std::string> undefined;
    for (const auto &[kind, instance] : execution.undefined)
      if (!isBenignUndefinedBehavior(kind))
        undefined.push_back(instance);
    if (console.printsJson)
      return console.printJson(
          json::Object{{"status", execution.failure ? "fails" : "passes"},
                       {"failure", toJson(execution.failure)},
                       {"undefined", jsonTexts(undefined)},
                       {"printed", jsonText(printed)},
                       {"seconds", execution.seconds},
                       {"emulation", describe(execution.emulation)}});
    Console::printLines(printed);
    for (const std::string &instance : undefined)
      console.onWarning("the result is undefined: " + instance);
    if (execution.failure)
      printFailure(console, execution.failure,
                   request.setup.limits.forFirstRun());
    else
      console.onProgress("Ran clean in " + formatSeconds(execution.seconds));
  }

  RunRequest request;
  CompilerFlags compiler;
  bool listsOps = false;
};

} // namespace

std::unique_ptr<Subcommand> createRunSubcommand() {
  return std::make_unique<RunSubcommand>();
}

} // namespace trireduce
