/// Implements `tri-reduce recheck`.

#include "corpus/triage/Recheck.h"

#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

class RecheckSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    BatchSettings &batch = request.batch;
    addOutput(flags, console);
    addStore(flags, request.store, failsOnNews).required();
    addLabel(flags, batch);
    compiler.add(flags, batch.setup);
    addLimits(flags, batch.setup.limits);
    addJobs(flags, batch.jobs);
  }

  Expected<ExitCode> run(Console &console) override {
    request.batch.compilers = compiler.each();
    if (Error error = console.reserveOutputs(request.store.pages()))
      return error;
    auto result = recheck(request, console);
    if (!result)
      return result.takeError();
    printStore(console, result->store);
    return result->isComplete ? reportNews(console, result->store, failsOnNews)
                              : ExitCode::Missing;
  }

private:
  RecheckRequest request;
  CompilerFlags compiler;
  bool failsOnNews = false;
};

} // namespace

std::unique_ptr<Subcommand> createRecheckSubcommand() {
  return std::make_unique<RecheckSubcommand>();
}

} // namespace trireduce
