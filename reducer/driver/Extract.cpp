#include "reducer/driver/Extract.h"

#include "reducer/driver/Outputs.h"
#include "reducer/driver/Prepare.h"

namespace trireduce {

Expected<ExtractResult> extract(const ExtractRequest &request,
                                Observer &observer) {
  const Setup &setup = request.setup;
  if (Error error = checkOutputs(request.output, request.input))
    return error;
  auto loaded = load(request.input, request.compiler, setup, observer,
                     /*ifNone=*/ExitCode::Negative);
  if (!loaded)
    return loaded.takeError();
  if (Error error = loaded->checkNotOverwritten(request.output))
    return error;
  const ExtractedReproducer &extracted = *loaded->choices().at(0);
  if (isBytecode(extracted.reproducer.ir))
    return badInput(
        loaded->name +
        ": it is bytecode, which every other command reads as it is.");

  Reproducer reproducer = extracted.reproducer;
  if (setup.pipeline || !setup.settings.target.empty()) {
    CompilerCache compilers(CompilerCache::Workload::OneInput, observer);
    if (Error error =
            Preparer(*loaded, request.compiler, setup, compilers, observer)
                .withWholePipeline(extracted)
                .moveInto(reproducer))
      return error;
  }
  for (const std::string &note : extracted.notes)
    observer.onWarning(note);
  if (reproducer.pipeline.empty())
    observer.onWarning(
        "the IR has no pipeline; --pipeline or --target adds one");
  if (!request.output.empty())
    if (Error error = TestCase{reproducer}.write(request.output))
      return error;
  std::string description = extracted.describe();
  return ExtractResult{std::move(reproducer), std::move(loaded->input),
                       std::move(description)};
}

} // namespace trireduce
