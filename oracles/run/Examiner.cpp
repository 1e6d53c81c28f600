#include "oracles/run/Examiner.h"

#include "oracles/devices/Combiners.h"
#include "oracles/devices/SeededLaunches.h"
#include "pipeline/Release.h"
#include "pipeline/Resolve.h"
#include "pipeline/ir/Structure.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// A program, or the failure that the compiler ended in.
struct Compiled {
  std::optional<Program> program;
  Failure failure;
};

Expected<Compiled> compile(Compiler &compiler, Job job, const Limits &limits) {
  job.print = Form::Generic;
  auto outcome = compiler.run(job, limits);
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  Compiled compiled{.failure = classify(*outcome)};
  if (outcome->passed())
    if (Error error =
            Program::parse(std::move(outcome->output), job.input.settings)
                .moveInto(compiled.program))
      return error;
  return compiled;
}

std::string typeOfMain(const ir::Module &module) {
  for (ir::OpId op : module.walk())
    if (ir::symbolOf(module[op]) == "main")
      return module[op].get("function_type").str();
  return "none";
}

/// A result that is wrong only through undefined behaviour is worthless.
void noteUndefinedBehavior(const Program &program, const Execution &execution,
                           RunResult &result) {
  if (execution.failure)
    result.referenceProblem = execution.failure.headline();
  for (const auto &[kind, instance] : execution.undefined)
    if (isBenignUndefinedBehavior(kind))
      result.benignUndefined.insert(kind);
    else if (result.referenceProblem.empty())
      result.referenceProblem = instance;
  // Only in kernels is poison followed to where it is used.
  for (StringRef op :
       {"\"ub.poison\"", "\"llvm.mlir.poison\"", "\"llvm.mlir.undef\""})
    if (!program.isKernel() && StringRef(program.text).contains(op))
      result.benignUndefined.insert("a poison op");
}

} // namespace

Expected<Reproducer> withPassesBeforeLowering(Compiler &triton,
                                              const Reproducer &input) {
  auto stages = triton.remainingStages(input);
  if (!stages)
    return stages;
  std::vector<Pass> passes = input.pipeline.passes();
  llvm::append_range(passes, beforeLowering(stages->pipeline).passes());
  stages->pipeline = input.pipeline.withPasses(passes);
  auto resolved = resolve(triton, *stages);
  if (!resolved)
    return resolved.takeError();
  return stages->withPipeline(std::move(resolved->pipeline));
}

Pipeline beforeLowering(const Pipeline &pipeline) {
  std::vector<Pass> passes = pipeline.passes();
  // What prepares for the lowering changes no value, and cannot be done twice.
  passes.erase(
      llvm::find_if(passes,
                    [](const Pass &pass) {
                      StringRef name = pass.name;
                      return name.ends_with("-to-llvm") ||
                             name.contains("allocate-") ||
                             name == "convert-scf-to-cf" ||
                             name == "tritonamdgpu-update-async-wait-count" ||
                             name == "optimize-amd-lds-usage";
                    }),
      passes.end());
  return pipeline.withPasses(passes);
}

Expected<Program> readProgram(Compiler &compiler, const Reproducer &input,
                              const Limits &limits) {
  auto read = compile(compiler,
                      {.input = input,
                       .stopAfter = CompileStage::Verifier,
                       .printLocations = true},
                      limits);
  if (!read)
    return read.takeError();
  if (read->program)
    return std::move(*read->program);
  std::vector<std::string> notes = read->failure.details();
  notes.emplace_back("If another compiler or version wrote it, choose that one "
                     "with --python or --opt.");
  return withReleaseHint(
      asRejection(badInput(compiler.info().name + " cannot read the input: " +
                               read->failure.headline(),
                           std::move(notes))),
      input, compiler.info());
}

Expected<Program> compileProgram(Compiler &compiler, const Reproducer &input,
                                 const Limits &limits) {
  auto compiled =
      compile(compiler, {.input = input, .printLocations = true}, limits);
  if (!compiled)
    return compiled.takeError();
  if (!compiled->program)
    return asRejection(
        badInput("its passes fail: " + compiled->failure.headline()));
  return std::move(*compiled->program);
}

Expected<std::string>
findCulprit(Compiler &compiler, const Reproducer &input, const Limits &limits,
            llvm::function_ref<Expected<bool>(const Program &)> isWrong) {
  std::vector<Pass> passes = input.pipeline.passes();
  std::string last;
  for (size_t count = 1; count <= passes.size(); ++count) {
    Reproducer prefix = input.withPipeline(
        input.pipeline.withPasses(ArrayRef(passes).take_front(count)));
    auto compiled = compile(compiler, {.input = prefix}, limits);
    if (!compiled)
      return compiled.takeError();
    const std::optional<Program> &program = compiled->program;
    if (!program || std::exchange(last, program->text) == program->text)
      continue;
    Expected<bool> answer = isWrong(*program);
    if (answer && *answer)
      return passes[count - 1].name;
    if (Error error = unlessRejected(answer.takeError()))
      return error;
  }
  return "";
}

Failure asWrongResult(const Failure &failure) {
  return {.kind = Kind::WrongResult,
          .message = "it ends in a " + nameOf(failure.kind).str() +
                     (failure.message.empty() ? "" : ", " + failure.message),
          .detail = failure.detail,
          .op = failure.op,
          .location = failure.location};
}

/// Runs `program` with `result.launch`, and sizes that launch.
Expected<Examiner::Reference> Examiner::runOnCpu(Program program,
                                                 const RunSettings &settings,
                                                 RunResult &result) {
  Reference reference{std::move(program)};
  const ir::Module &module = reference.program.module;
  if (!reference.program.isKernel())
    result.mainType = typeOfMain(module);
  else if (Error error = parametersOf(module).moveInto(reference.parameters))
    return error;
  if (Error error = cpu.run(reference.program, result.launch, settings)
                        .moveInto(reference.execution))
    return error;
  result.steps = reference.execution.steps;
  result.trimmed = sized(result.launch, reference.parameters,
                         reference.execution, /*trim=*/true);
  result.launch = sized(std::move(result.launch), reference.parameters,
                        reference.execution);
  return reference;
}

Error Examiner::findFault(const Program &program, const RunSettings &settings,
                          RunResult &result) {
  auto onCpu = runOnCpu(program, settings, result);
  if (!lowered) {
    result.failure = onCpu ? onCpu->execution.failure : Failure();
    return onCpu.takeError();
  }
  // The CPU keeps the search from making a fault of its own. A kernel that it
  // cannot run has to do without that, and with the buffers that it came with.
  if (onCpu) {
    result.onCpu = onCpu->execution.failure;
  } else if (onCpu.errorIsA<Rejection>() && result.launch.isSized()) {
    result.onCpu = {.kind = Kind::InvalidInput,
                    .detail = toString(onCpu.takeError())};
    result.trimmed = result.launch;
  } else {
    return onCpu.takeError();
  }
  auto execution = lowered->run(program, result.launch, settings);
  if (!execution)
    return execution.takeError();
  result.failure = execution->failure;
  if (result.failure.kind == Kind::Fault && result.onCpu.kind == Kind::Fault)
    result.failure.detail =
        "on the CPU: " + result.onCpu.message + ", " + result.onCpu.detail;
  return Error::success();
}

Error Examiner::compareOn(Device &device, const Reference &reference,
                          const Program &compiled, const RunSettings &settings,
                          RunResult &result) {
  return compare(reference, compiled, settings, result,
                 [&](const Launch &launch, const RunSettings &within) {
                   return device.run(compiled, launch, within);
                 });
}

Error Examiner::compareVaried(const Reference &reference,
                              const Program &compiled,
                              const RunSettings &settings, RunResult &result) {
  return compare(reference, compiled, settings, result,
                 [&](const Launch &launch, RunSettings within) {
                   within.isReference = true;
                   auto execution = cpu.run(compiled, launch, within);
                   if (execution)
                     execution->results = std::move(execution->varied);
                   return execution;
                 });
}

Error Examiner::compare(
    const Reference &reference, const Program &compiled, RunSettings settings,
    RunResult &result,
    llvm::function_ref<Expected<Execution>(const Launch &, const RunSettings &)>
        run) {
  constexpr int64_t slack = 100;
  settings.maxSteps = slack * (reference.execution.steps + slack);
  bool isKernel = reference.program.isKernel();
  std::vector<Parameter> parameters;
  if (isKernel)
    if (Error error = parametersOf(compiled.module).moveInto(parameters))
      return error;
  auto [launch, origins] =
      AdaptedLaunch::of(result.launch, reference.parameters, parameters);
  auto execution = run(launch, settings);
  if (!execution)
    return execution.takeError();
  if (const Failure &failure = execution->failure) {
    result.failure = failure.pass.empty() && !failure.isMiscompile()
                         ? asWrongResult(failure)
                         : failure;
    return Error::success();
  }
  std::string detail;
  if (isKernel) {
    std::vector<std::string> &buffers = execution->results.buffers;
    for (size_t index = origins.size(); index-- > 1;)
      if (origins[index] == origins[index - 1])
        buffers.erase(buffers.begin() + static_cast<ptrdiff_t>(index));
    const Difference &difference = result.difference = firstDifference(
        reference.execution, execution->results, reference.parameters);
    size_t count = reference.parameters.size();
    if (difference)
      detail =
          (difference.buffer < count
               ? "in argument " + std::to_string(difference.buffer)
               : "in storage " + std::to_string(difference.buffer - count)) +
          ", " + difference.elements[0].str();
  } else {
    detail = firstDifference(reference.execution, execution->results.printed);
  }
  if (result.difference.isInconclusive)
    result.referenceProblem =
        "it depends on an order that a GPU may choose (" + detail + ")";
  else if (!detail.empty())
    result.failure = {.kind = Kind::WrongResult,
                      .message = "values differ",
                      .detail = detail};
  return Error::success();
}

Error Examiner::findWrongResult(Program before, const Program &after,
                                const RunSettings &settings,
                                RunResult &result) {
  RunSettings asReference = settings;
  asReference.isReference = true;
  auto reference = runOnCpu(std::move(before), asReference, result);
  if (!reference)
    return reference.takeError();
  noteUndefinedBehavior(reference->program, reference->execution, result);
  if (!result.referenceProblem.empty())
    return Error::success();
  if (emulator)
    return compareLowered(*reference, after, settings, result);
  return compareOn(lowered ? *lowered : cpu, *reference, after, settings,
                   result);
}

Expected<RunResult> Examiner::examine(const Reproducer &input,
                                      ArrayRef<Launch> launches,
                                      const RunSettings &settings,
                                      Isolation isolation,
                                      IfUnchanged ifUnchanged) {
  Stopwatch compiling;
  auto after = compile(compiler,
                       {.input = input,
                        .printLocations = emulator != nullptr,
                        .isolation = isolation},
                       settings.limits);
  if (!after)
    return after.takeError();
  if (!after->program)
    return RunResult{.failure = after->failure, .failedToCompile = true};
  Compiled before;
  if (goal == Goal::Miscompile) {
    if (Error error =
            compile(compiler,
                    {.input = input, .stopAfter = CompileStage::Verifier},
                    settings.limits)
                .moveInto(before))
      return error;
    if (!before.program)
      return RunResult{.failure = before.failure, .failedToCompile = true};
    // Most candidates that lose the bug do so by leaving the passes nothing to
    // do. On a GPU, the stages after the passes are under test as well.
    if (ifUnchanged == IfUnchanged::Skip && !lowered &&
        before.program->text == after->program->text)
      return RunResult{.launch = launches[0]};
  }
  std::set<size_t> combiners;
  if (lowered)
    for (StringRef name : {"tt.reduce", "tt.scan"})
      combiners.merge(findIntricateCombiners(
          (before.program ? before : *after).program->module, name));
  double secondsToCompile = compiling.seconds();
  std::optional<RunResult> first;
  for (const Launch &launch : launches) {
    Stopwatch running;
    RunResult result{.launch = launch, .combiners = combiners};
    if (Error error = before.program
                          ? findWrongResult(*before.program, *after->program,
                                            settings, result)
                          : findFault(*after->program, settings, result))
      return error;
    // A device names a pass only if it failed to compile the program.
    result.failedToCompile = !result.failure.pass.empty();
    result.seconds = secondsToCompile + running.seconds();
    if (result.failure)
      return result;
    if (!first || !first->referenceProblem.empty())
      first = std::move(result);
  }
  return std::move(*first);
}

Expected<RunResult> Examiner::examineCandidate(const TestCase &candidate,
                                               const RunSettings &settings,
                                               Isolation isolation) {
  return examine(candidate.reproducer, candidate.launch.value_or(Launch()),
                 settings, isolation, IfUnchanged::Skip);
}

Error Examiner::blame(const Reproducer &input, Program before,
                      const Limits &limits, RunResult &result) {
  RunResult scratch{.launch = result.launch};
  auto reference = runOnCpu(std::move(before),
                            {.limits = limits, .isReference = true}, scratch);
  if (!reference)
    return reference.takeError();
  auto culprit = findCulprit(
      compiler, input, limits, [&](const Program &program) -> Expected<bool> {
        RunResult step{.launch = result.launch};
        if (Error error =
                result.wrongBeforeLowering == RunResult::Wrong::WhenVaried
                    ? compareVaried(*reference, program, {limits}, step)
                    : compareOn(cpu, *reference, program, {limits}, step))
          return error;
        return static_cast<bool>(step.failure);
      });
  if (culprit)
    result.failure.pass = result.failure.outerPass = *culprit;
  return culprit.takeError();
}

Expected<RunResult> Examiner::examineInput(const TestCase &input, uint64_t seed,
                                           const Limits &limits) {
  auto program = readProgram(compiler, input.reproducer, limits);
  if (!program)
    return program.takeError();
  if (!program->isKernel() && (input.launch || lowered))
    return asRejection(
        badInput("--launch and --device are for Triton kernels, and the input "
                 "has none. Leave them out to run its `main`."));
  SeededLaunches seeded{{input.launch.value_or(Launch())}};
  if (!input.launch && program->isKernel())
    if (Error error = SeededLaunches::generate(cpu, *program, seed, limits,
                                               SeededLaunches::Count::Several)
                          .moveInto(seeded))
      return error;
  auto result = examine(input.reproducer, seeded.launches, {limits},
                        Isolation::Warm, IfUnchanged::Run);
  if (!result)
    return result;
  if (!seeded.shortfall.empty())
    result->shortfall = std::move(seeded.shortfall);
  if (!result->referenceProblem.empty())
    return asRejection(badInput(
        "the program is not well defined before the passes, so there is no "
        "right result: " +
        result->referenceProblem +
        ". Mend it or its launch first; `tri-reduce run` shows the same."));
  if (result->failure.kind != Kind::WrongResult ||
      (emulator && result->wrongBeforeLowering == RunResult::Wrong::No))
    return result;
  auto passes = emulator ? withPassesBeforeLowering(compiler, input.reproducer)
                         : input.reproducer;
  if (Error error = passes
                        ? blame(*passes, std::move(*program), limits, *result)
                        : passes.takeError())
    return error;
  return result;
}

} // namespace trireduce
