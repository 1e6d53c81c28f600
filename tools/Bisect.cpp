/// Implements `tri-reduce bisect`.

#include "reducer/driver/Reduce.h"
#include "tools/CommonFlags.h"
#include "tools/Subcommands.h"
#include "tools/Summary.h"

namespace trireduce {
namespace {

class BisectSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    addReplay(flags, console, request.input, compiler, request.setup);
    addSearch(flags, request.search);
    flags
        .add("-o,--output", request.outputs.reproducer,
             "Also write the input with those passes")
        .valueName("OUT");
  }

  Expected<ExitCode> run(Console &console) override {
    if (Error error = checkInput(request.input, "tri-reduce bisect"))
      return error;
    if (Error error = compiler.only().moveInto(request.compiler))
      return error;
    if (Error error = console.reserveOutputs(request.outputs.all()))
      return error;
    auto result = reduce(request, console);
    if (!result)
      return result.takeError();
    std::vector<Row> rows = describeFailure(*result, request.search);
    rows.push_back(describePasses(*result));
    rows.push_back(
        {"pipeline", result->reduction.result.reproducer.pipeline.str()});
    rows.push_back(describeTime(*result));
    if (console.printsJson)
      console.printJson(toJson(*result));
    else
      console.printTable(rows);
    return exitCodeAfterSearch();
  }

private:
  ReduceRequest request{.search = {.passesOnly = true}};
  CompilerFlags compiler;
};

} // namespace

std::unique_ptr<Subcommand> createBisectSubcommand() {
  return std::make_unique<BisectSubcommand>();
}

} // namespace trireduce
