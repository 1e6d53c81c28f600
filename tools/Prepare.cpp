#include "tools/Prepare.h"

#include "pipeline/input/Consent.h"
#include "support/Interrupt.h"
#include "tools/Devices.h"
#include "tools/Output.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Real pipelines take up to a quarter of this on very large kernels.
constexpr double firstReplaySeconds = 60;

Expected<Prepared> prepare(const Options &options,
                           const ExtractedReproducer &found,
                           Compilers &compilers, StringRef python) {
  if (Error error = checkConsent(options, found.reproducer))
    return error;
  auto getCompiler = [&] { return compilers.get(options, python, found); };
  auto reproducer = withPipeline(options, found, getCompiler);
  if (!reproducer)
    return reproducer.takeError();
  Expected<Compiler &> compiler = getCompiler();
  if (!compiler)
    return compiler.takeError();
  if (options.runsProgram() && isTritonIr(reproducer->ir))
    reproducer->pipeline = beforeLowering(reproducer->pipeline);
  Prepared prepared{&*compiler, &found, std::move(*reproducer)};
  // A script may run passes that our compiler lacks.
  if (!options.test.empty())
    return prepared;
  auto resolved = resolve(*compiler, prepared.reproducer);
  if (!resolved)
    return resolved.takeError();
  prepared.resolved = std::move(*resolved);
  prepared.reproducer.pipeline = prepared.resolved.pipeline;
  if (!prepared.resolved.unknownPasses.empty() && !options.skipUnknownPasses)
    return missing(prepared.lacking() +
                   ". Choose the compiler that wrote the reproducer "
                   "with --python or --opt, or go on without them "
                   "with --skip-unknown-passes.");
  return prepared;
}

} // namespace

Error checkConsent(const Options &options, const Reproducer &input) {
  if (options.trustsOptions)
    return Error::success();
  // What the user wrote on the command line has their consent.
  return options.pipeline ? checkHarmless({input.ir}) : checkHarmless(input);
}

Expected<Reproducer>
withPipeline(const Options &options, const ExtractedReproducer &found,
             llvm::function_ref<Expected<Compiler &>()> compiler) {
  Reproducer reproducer = found.reproducer;
  bool isTriton = isTritonIr(reproducer.ir);
  if (options.pipeline) {
    auto pipeline = Pipeline::parse(*options.pipeline);
    if (!pipeline)
      return withContext("--pipeline", pipeline.takeError());
    reproducer.pipeline = reproducer.pipeline.withPasses(
        (isTriton ? pipeline->withoutOuterAny() : *pipeline).passes());
  }
  bool needsLowering = options.oracle == "codegen" &&
                       !reproducer.pipeline.lowersToLlvm() &&
                       !StringRef(reproducer.ir).contains("llvm.func");
  // A GPU runs the remaining stages in any case, and a fault needs none.
  bool needsNone = options.oracle == "fault" ||
                   (options.device != "cpu" && options.target.name.empty());
  if (!options.test.empty() || needsNone ||
      (!reproducer.pipeline.empty() && !needsLowering))
    return reproducer;
  if (!isTriton)
    return badInput(options.input +
                    ": it has no pipeline. Give one, as in --pipeline "
                    "'canonicalize,cse', or copy the '{-# ... #-}' block that "
                    "the compiler printed after the IR.");
  Target target = targetFor(options, found);
  if (target.name.empty())
    return noTarget(options);
  Expected<Compiler &> triton = compiler();
  if (!triton)
    return triton.takeError();
  auto stages = triton->remainingStages(reproducer, target);
  if (!stages)
    return stages.takeError();
  std::vector<Pass> passes = reproducer.pipeline.passes();
  llvm::append_range(passes, stages->passes());
  reproducer.pipeline = reproducer.pipeline.withPasses(passes);
  return reproducer;
}

Expected<Prepared> Prepared::choose(const Loaded &loaded, Compilers &compilers,
                                    StringRef python) {
  const Options &options = loaded.options;
  std::vector<const ExtractedReproducer *> choices = loaded.choices();
  if (choices.size() > 1 && options.test.empty())
    for (const ExtractedReproducer *found : choices) {
      auto prepared =
          llvm::expectedToOptional(prepare(options, *found, compilers, python));
      auto failure =
          prepared ? llvm::expectedToOptional(firstFailure(options, *prepared))
                   : std::nullopt;
      if (wasInterrupted())
        return interrupted();
      if (failure && failure->isInPipeline()) {
        printProgress(options, "Taking the first that fails: " + found->origin);
        return std::move(*prepared);
      }
    }
  return prepare(options, *choices[0], compilers, python);
}

std::string Prepared::lacking() const {
  return compiler->info().name + " lacks " +
         countOf(resolved.unknownPasses.size(), "pass") +
         " of the pipeline: " + llvm::join(resolved.unknownPasses, ", ");
}

void Prepared::printWarnings() const {
  for (const std::string &note : found->notes)
    printWarning(note);
  if (!resolved.unknownPasses.empty())
    printWarning(lacking() + "; going on without");
  for (const std::string &note : resolved.optionNotes)
    printWarning(note);
}

Limits firstLimits(const Options &options) {
  return {options.timeout.value_or(firstReplaySeconds), options.megabytes,
          wasInterrupted};
}

Expected<Failure> firstFailure(const Options &options,
                               const Prepared &prepared) {
  if (!options.runsProgram()) {
    auto replayed =
        replayInput(options, *prepared.compiler, prepared.reproducer);
    if (!replayed)
      return replayed.takeError();
    return std::move(replayed->failure);
  }
  auto devices =
      Devices::open(options, *prepared.compiler, prepared.reproducer.ir);
  auto finding = devices ? devices->examine(options, prepared.reproducer)
                         : devices.takeError();
  if (!finding)
    return finding.takeError();
  return std::move(finding->failure);
}

Expected<Replay> replayInput(const Options &options, Compiler &compiler,
                             const Reproducer &input) {
  Limits limits = firstLimits(options), announced = limits;
  bool told = options.timeout.has_value();
  announced.cancelled = [&, stopwatch = Stopwatch()] {
    if (stopwatch.seconds() > 3 && !std::exchange(told, true))
      printProgress(options, "Still replaying. After " +
                                 formatSeconds(limits.seconds) +
                                 " it counts as a hang; --timeout sets that.");
    return limits.cancelled();
  };
  auto replayed = replay(compiler, input, announced);
  if (!replayed)
    return replayed;
  Failure &failure = replayed->failure;
  if (failure.file == "<input>")
    failure.file = options.input;
  const std::string &name = compiler.info().name;
  if (failure.kind == Failure::Kind::InvalidPipeline)
    return badInput(name + " cannot run the pipeline: " + failure.message +
                    " Nest the pass with --pipeline, as in func.func(pass).");
  if (failure.kind == Failure::Kind::InvalidInput)
    return badInput(
        (failure.line ? failure.file + ":" + std::to_string(failure.line)
                      : options.input) +
        ": the input does not parse or verify on " + name + ": " +
        printable(failure.message, 400) +
        "\nIf another compiler or version wrote it, choose that one with "
        "--python or --opt. Otherwise check that it was copied whole.");
  return replayed;
}

} // namespace trireduce
