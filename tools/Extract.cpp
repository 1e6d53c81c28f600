/// `tri-reduce extract`.

#include "support/Files.h"
#include "tools/Describe.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Prepare.h"

namespace trireduce {

Expected<ExitCode> extractCommand(const Options &given) {
  std::string output = given.output.empty() && !given.json ? "-" : given.output;
  if (Error error = checkResultPaths(given, output))
    return error;
  auto loaded = Loaded::from(given, /*ifNone=*/ExitCode::Negative);
  if (!loaded)
    return loaded.takeError();
  const Options &options = loaded->options;
  const ExtractedReproducer &found = *loaded->choices()[0];
  if (isBytecode(found.reproducer.ir))
    return badInput(
        options.input +
        ": it is bytecode, which every other command reads as it is.");

  Reproducer reproducer = found.reproducer;
  if (options.pipeline || !options.target.name.empty()) {
    Compilers compilers;
    auto whole = withPipeline(options, found, [&] {
      return compilers.get(options, options.python(), found);
    });
    if (!whole)
      return whole.takeError();
    reproducer = std::move(*whole);
  }
  for (const std::string &note : found.notes)
    printWarning(note);
  if (reproducer.pipeline.empty())
    printWarning("the IR has no pipeline; --pipeline or --target adds one");
  if (!output.empty())
    if (Error error = writeFile(output, reproducer.str()))
      return error;
  if (options.json)
    printJson(json::Object{{"output", jsonTextOrNull(output)},
                           {"reproducer", jsonText(reproducer.str())},
                           {"reproducers", toJson(loaded->input)}});
  else if (output != "-")
    printProgress(options, "Wrote " + output + " (" + describe(found) + ")");
  return ExitCode::Success;
}

} // namespace trireduce
