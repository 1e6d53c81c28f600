/// Implements `tri-reduce extract`.

#include "reducer/driver/Extract.h"

#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

class ExtractSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    Setup &setup = request.setup;
    addInput(flags, request.input);
    flags.add("-o,--output", request.output, "The reproducer (default: stdout)")
        .valueName("OUT");
    addOutput(flags, console);
    compiler.add(flags, setup);
    addPipeline(flags, setup);
    addTarget(flags, setup.settings.target);
    addCompileOptions(flags, setup);
    addEnvironment(flags, setup);
  }

  Expected<ExitCode> run(Console &console) override {
    if (Error error = checkInput(request.input, "tri-reduce extract"))
      return error;
    request.compiler = compiler.each()[0];
    if (request.output.empty() && !console.printsJson)
      request.output = "-";
    if (Error error = console.reserveOutputs(request.output))
      return error;
    auto result = extract(request, console);
    if (!result)
      return result.takeError();
    if (console.printsJson)
      console.printJson(
          json::Object{{"output", jsonTextOrNull(request.output)},
                       {"reproducer", jsonText(result->reproducer.str())},
                       {"reproducers", toJson(result->input)}});
    else if (!console.isStdoutTaken())
      console.onProgress("Wrote " + request.output + " (" +
                         result->description + ")");
    return ExitCode::Success;
  }

private:
  ExtractRequest request;
  CompilerFlags compiler;
};

} // namespace

std::unique_ptr<Subcommand> createExtractSubcommand() {
  return std::make_unique<ExtractSubcommand>();
}

} // namespace trireduce
