/// Implements `tri-reduce check`.

#include "reducer/driver/CheckProgram.h"
#include "support/Interrupt.h"
#include "tools/CommonFlags.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

/// Returns the status as a shell shows it.
int exitStatusOf(const CapturedProgram &program) {
  constexpr int signalBase = 128;
  return program.status.signal != 0 ? signalBase + program.status.signal
                                    : program.status.code;
}

json::Object toJson(const CheckResult &result) {
  const LaunchLedger &ledger = result.ledger;
  json::Array findings;
  for (const Finding &finding : ledger.findings)
    findings.push_back(finding.toJson());
  return json::Object{
      {"launches", ledger.launches},
      {"repeats", ledger.repeats},
      {"refused", ledger.refusals.size()},
      {"program_exit", exitStatusOf(result.program)},
      {"ended_with", jsonTextOrNull(result.program.otherEnding)},
      {"unchecked", JsonWriter::valueOf(ledger.unchecked)},
      {"findings", std::move(findings)}};
}

/// Returns what a result with no finding means.
std::string verdictOn(const CheckResult &result, DeviceKind device) {
  const CapturedProgram &program = result.program;
  if (wasInterrupted())
    return "no bug was found before the interrupt.";
  if (result.ledger.unchecked.empty() &&
      result.ledger.launches == result.ledger.refusals.size())
    return std::string(
               "nothing was checked, since no kernel was launched. "
               "TRITON_INTERPRET and Python's -I, -E and -S hide launches.") +
           (program.hadStandIn
                ? ""
                : " If the program needs a GPU that this machine "
                  "lacks, add --target cuda:90 or hip:gfx942.");
  if (!result.ledger.unchecked.empty())
    return "no bug was found, but not every launch was checked.";
  if (!program.exitedWell())
    return "no launch has a bug that this can see. If a result is wrong, the "
           "kernel computes what its source says, so look at its logic.";
  if (!program.hadStandIn)
    return "no bug was found.";
  return isEmulator(device)
             ? "no bug was found. One in LLVM or in the assembler may show "
               "only on a GPU."
             : "no bug was found. One in the lowering to LLVM shows only with "
               "--device simt, or on a GPU.";
}

std::vector<Row> summarize(const CheckResult &result, DeviceKind device) {
  const LaunchLedger &ledger = result.ledger;
  std::vector<Row> rows = {
      {"launches", std::to_string(ledger.launches) + ", of " +
                       countOf(ledger.kernels.size(), "kernel")}};
  if (ledger.repeats > 0)
    rows.push_back({"repeats", std::to_string(ledger.repeats) +
                                   " of them, which --repeats left unchecked"});
  for (auto [index, one] : llvm::enumerate(ledger.unchecked))
    rows.push_back({index == 0 ? "unchecked" : "", one.str()});
  rows.push_back({"program", "ended with " + result.program.describeStatus()});
  rows.push_back({"result", ledger.findings.empty()
                                ? verdictOn(result, device)
                                : countOf(ledger.findings.size(), "finding")});
  return rows;
}

class CheckSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    flags.addProgram(request.input.command);
    flags
        .add("--out", request.folder,
             "The folder for reproducers (default: tri-reduce-findings)")
        .valueName("DIR")
        .check([](const std::string &text) {
          return text.empty() ? "it is empty" : "";
        });
    flags
        .add("--repeats", repeats,
             "Check only this many launches of a kernel with the same grid and "
             "integers (default: all)")
        .valueName("N")
        .positive();
    flags.addSwitch("--no-reduce", request.search.reduces,
                    "Write each bug of the compiler's whole",
                    /*ifGiven=*/false);
    addOutput(flags, console);
    addTarget(flags, request.setup.settings.target);
    addDevice(flags, request.setup, /*allowsGpus=*/false);
    addLimits(flags, request.setup.limits,
              "The limit for one run or compilation (default: 60)");
    addJobs(flags, request.search.jobs);
    addMaxTime(flags, request.search);
  }

  Expected<ExitCode> run(Console &console) override {
    if (!request.input.isProgram())
      return badInput(
          "no program. Give its command after `--`, as in `tri-reduce "
          "check -- python main.py`.");
    request.search.keepsSideFailures = false;
    if (repeats > 0)
      request.repeats = repeats;
    auto result = checkProgram(request, console);
    if (!result)
      return result.takeError();
    if (console.printsJson) {
      console.printJson(toJson(*result));
    } else {
      for (const Finding &finding : result->ledger.findings) {
        console.printTable(finding.describe());
        console.printLine("");
      }
      console.printTable(summarize(*result, request.setup.device));
    }
    return wasInterrupted() ? ExitCode::Interrupted : result->exitCode();
  }

private:
  CheckRequest request;
  size_t repeats = 0;
};

} // namespace

std::unique_ptr<Subcommand> createCheckSubcommand() {
  return std::make_unique<CheckSubcommand>();
}

} // namespace trireduce
