/// Implements `tri-reduce fuzz`.

#include "corpus/fuzz/Campaign.h"
#include "support/Interrupt.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

class FuzzSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    Setup &setup = request.batch.setup;
    flags.add("SEED", request.seedPaths, "IR that compiles, or folders of it");
    flags.addSwitch("--generate", request.generates,
                    "Generate Python kernels, which needs no seeds");
    addOutput(flags, console);
    compiler.addForReplay(flags, setup);
    addTargets(flags, request.targets);
    addOracle(flags, setup, canFuzzWith);
    device = addDevice(flags, setup, /*allowsGpus=*/false);
    addLimits(flags, setup.limits, "The limit for one input (default: 10)");
    flags.add("--seed", setup.seed, "Makes the run repeatable (default: 0)")
        .valueName("N");
    flags.add("--rounds", request.maxRounds, "Stop after this many rounds")
        .valueName("N")
        .positive()
        .group("Limits");
    flags.add("--max-time", request.maxSeconds, "The time for the whole run")
        .valueName("S")
        .positive()
        .group("Limits");
    flags.addSwitch("--shuffle-passes", request.shufflesPasses,
                    "Reorder passes too, though that breaks what they rely on");
    flags.addSwitch("--no-coverage", request.measuresCoverage,
                    "Neither measure coverage, nor be guided by it",
                    /*ifGiven=*/false);
    flags.addSwitch("--no-guidance", request.isGuided,
                    "Measure coverage, but start no round from a kept input",
                    /*ifGiven=*/false);
    flags.addSwitch("--no-explain", request.explains,
                    "Leave new buckets without an explanation",
                    /*ifGiven=*/false);
    addIntake(flags, request.batch,
              addStore(flags, request.store, failsOnNews).required());
  }

  Expected<ExitCode> run(Console &console) override {
    request.batch.compilers = compiler.each();
    if (device && device->wasGiven())
      request.device = request.batch.setup.device;
    if (Error error = console.reserveOutputs(request.store.pages()))
      return error;
    auto result = fuzz(request, console);
    if (!result)
      return result.takeError();
    const FuzzCounts &counts = result->counts;
    printStore(console, result->store,
               json::Object{{"seed", request.batch.setup.seed},
                            {"rounds", counts.rounds},
                            {"tried", counts.valid},
                            {"invalid", counts.made - counts.valid},
                            {"failed", counts.failed},
                            {"unsupported", counts.unsupported},
                            {"compared", counts.compared}});
    return wasInterrupted() ? ExitCode::Interrupted
                            : reportNews(console, result->store, failsOnNews);
  }

private:
  FuzzRequest request;
  CompilerFlags compiler;
  std::optional<Flag> device;
  bool failsOnNews = false;
};

} // namespace

std::unique_ptr<Subcommand> createFuzzSubcommand() {
  return std::make_unique<FuzzSubcommand>();
}

} // namespace trireduce
