#include "tools/Load.h"

#include "pipeline/Input.h"
#include "pipeline/backends/Discovery.h"
#include "support/Interrupt.h"
#include "tools/Output.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Real pipelines take up to a quarter of this on very large kernels.
constexpr double firstReplaySeconds = 60;

Expected<std::unique_ptr<Compiler>>
open(const Options &options, StringRef python, StringRef ir, bool willConfirm) {
  if (!python.empty())
    return openTriton(python, willConfirm);
  if (!options.opt.empty()) {
    std::vector<std::string> arguments = options.optArguments;
    if (options.allowUnregistered)
      arguments.emplace_back("--allow-unregistered-dialect");
    return openExternal(options.opt, arguments);
  }
  if (isTritonIr(ir))
    return findTriton(willConfirm);
  return openBuiltin(options.allowUnregistered);
}

std::string lacking(const Compiler::Info &compiler,
                    ArrayRef<std::string> passes) {
  return compiler.name + " lacks " + countOf(passes.size(), "pass") +
         " of the pipeline: " + llvm::join(passes, ", ");
}

} // namespace

Expected<Reproducer> loadInput(const Options &options) {
  auto input = readInput(options.input);
  if (!input)
    return input;
  if (options.pipeline) {
    auto pipeline = Pipeline::parse(*options.pipeline);
    if (!pipeline)
      return withContext("--pipeline", pipeline.takeError());
    if (isTritonIr(input->ir))
      *pipeline = pipeline->withoutOuterAny();
    input->pipeline = input->pipeline.withPasses(pipeline->passes());
  }
  if (!input->pipeline.empty() || !options.test.empty())
    return input;
  StringRef ir = input->ir;
  if (!isBytecode(ir) && ir.count('{') > ir.count('}'))
    return badInput(options.input +
                    ": it is cut off: the IR does not end, and no pipeline "
                    "follows. Copy the reproducer again, down to '#-}'.");
  return badInput(options.input +
                  ": it has no pipeline. Give one, as in --pipeline "
                  "'canonicalize,cse', or copy the '{-# ... #-}' block that "
                  "the compiler printed after the IR.");
}

Expected<std::unique_ptr<Compiler>> chooseCompiler(const Options &options,
                                                   StringRef python,
                                                   StringRef ir,
                                                   bool willConfirm) {
  auto compiler = open(options, python, ir, willConfirm);
  if (compiler) {
    const Compiler::Info &info = (*compiler)->info();
    printProgress(options,
                  "Using " + info.name +
                      (info.path.empty() ? "" : " (" + info.path + ")"));
  }
  return compiler;
}

Expected<Resolved> fitPipeline(const Options &options, Compiler &compiler,
                               const Reproducer &input) {
  auto resolved = resolve(compiler, input);
  if (!resolved)
    return resolved;
  if (!resolved->unknownPasses.empty()) {
    std::string lacks = lacking(compiler.info(), resolved->unknownPasses);
    if (!options.skipUnknownPasses)
      return missing(lacks + ". Choose the compiler that wrote the reproducer "
                             "with --python or --opt, or go on without them "
                             "with --skip-unknown-passes.");
    printWarning(lacks + "; going on without");
  }
  for (const std::string &note : resolved->optionNotes)
    printWarning(note);
  return resolved;
}

Limits firstLimits(const Options &options) {
  return {options.timeout.value_or(firstReplaySeconds), options.megabytes,
          wasInterrupted};
}

Expected<Replay> replayInput(const Options &options, Compiler &compiler,
                             const Reproducer &input, const Limits &limits) {
  Limits announced = limits;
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

std::string explainPassing(const Compiler::Info &compiler,
                           const Resolved &resolved) {
  std::string text = "the input does not fail on " + compiler.name;
  if (!resolved.unknownPasses.empty())
    text += " without the passes that it lacks (" +
            llvm::join(resolved.unknownPasses, ", ") + ")";
  text += ".";
  if (!resolved.optionNotes.empty())
    text += " Some options differed from the pipeline's.";
  if (!compiler.mayHaveAssertions)
    return text + " That build has no assertions, so it can miss the failure: "
                  "try --opt with an mlir-opt that has them.";
  return text + " If it failed on another version, choose that one with "
                "--python or --opt.";
}

std::string describeWithLimit(const Failure &failure, const Limits &limits) {
  if (failure.kind == Failure::Kind::Hang)
    return failure.describe() + ": no end within " +
           formatSeconds(limits.seconds);
  if (failure.kind == Failure::Kind::OutOfMemory)
    return failure.describe() + ": the limit is " +
           std::to_string(limits.megabytes) + " MB";
  return failure.describe();
}

} // namespace trireduce
