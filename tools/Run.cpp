/// `tri-reduce run`.

#include "support/Files.h"
#include "tools/Describe.h"
#include "tools/Devices.h"
#include "tools/Explain.h"
#include "tools/Output.h"

namespace trireduce {
namespace {

/// Each buffer as the run left it, and a seeded launch as it began.
Error save(const Options &options, const Launch &launch, bool isSeeded,
           const Results &results) {
  if (Error error = createFolder(options.save))
    return error;
  auto pathOf = [&](size_t index) {
    return options.save + "/arg" + std::to_string(index) + ".npy";
  };
  for (size_t index = 0; index < launch.arguments.size(); ++index)
    if (Error error = launch.checkOutput(pathOf(index)))
      return error;
  for (auto [index, argument] : llvm::enumerate(launch.arguments))
    if (const auto *given = std::get_if<Array>(&argument)) {
      Array array{given->descr, given->shape, given->fortranOrder,
                  results.buffers[index]};
      if (Error error = writeFile(pathOf(index), array.str()))
        return error;
    }
  return isSeeded ? launch.write(options.save + "/seeded") : Error::success();
}

void print(const Options &options, const Execution &execution) {
  StringRef printed = execution.results.printed;
  std::vector<std::string> undefined;
  for (const auto &[kind, instance] : execution.undefined)
    if (!isBenignUndefinedBehavior(kind))
      undefined.push_back(instance);
  if (options.json)
    return printJson(
        json::Object{{"status", execution.failure ? "fails" : "passes"},
                     {"failure", toJson(execution.failure)},
                     {"undefined", jsonTexts(undefined)},
                     {"printed", jsonText(printed)},
                     {"seconds", execution.seconds}});
  llvm::outs() << printable(printed);
  for (const std::string &doubt : undefined)
    printWarning("the result is undefined: " + doubt);
  if (execution.failure)
    llvm::outs() << "fails: "
                 << describeWithLimit(execution.failure, firstLimits(options))
                 << "\n";
  else
    printProgress(options, "Ran clean in " + formatSeconds(execution.seconds));
}

} // namespace

Expected<ExitCode> runCommand(const Options &given) {
  auto loaded = Loaded::from(given);
  if (!loaded)
    return loaded.takeError();
  const Options &options = loaded->options;
  const ExtractedReproducer &found = *loaded->choices()[0];
  Compilers compilers;
  Expected<Compiler &> compiler =
      compilers.get(options, options.python(), found);
  if (!compiler)
    return compiler.takeError();
  auto devices = Devices::open(options, *compiler, found.reproducer.ir);
  if (!devices)
    return devices.takeError();
  Limits limits = firstLimits(options);
  auto program = devices->examiner->read(found.reproducer.ir,
                                         {.cancelled = limits.cancelled});
  if (!program)
    return program.takeError();

  bool isSeeded = !devices->launch && program->isKernel();
  Launch launch = devices->launch.value_or(Launch());
  if (isSeeded) {
    if (Error error =
            generateLaunch(*devices->cpu, *program, options.seed, limits)
                .moveInto(launch))
      return error;
    printProgress(options, "Seeded a launch: " +
                               StringRef(launch.str("seeded")).rtrim());
  }
  auto execution = (devices->gpu ? devices->gpu : devices->cpu)
                       ->run(*program, launch, {limits});
  if (!execution)
    return execution.takeError();
  if (!execution->failure && !options.save.empty())
    if (Error error = save(options, launch, isSeeded, execution->results))
      return error;
  print(options, *execution);
  return execution->failure ? ExitCode::Negative : ExitCode::Success;
}

} // namespace trireduce
