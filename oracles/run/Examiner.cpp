#include "oracles/run/Examiner.h"

#include "oracles/run/Compare.h"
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
  return asRejection(
      badInput(compiler.info().name +
                   " cannot read the input: " + read->failure.headline(),
               std::move(notes)));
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
  if (!gpu) {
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
  auto execution = gpu->run(program, result.launch, settings);
  if (!execution)
    return execution.takeError();
  result.failure = execution->failure;
  if (result.failure.kind == Kind::Fault && result.onCpu.kind == Kind::Fault)
    result.failure.detail =
        "on the CPU: " + result.onCpu.message + ", " + result.onCpu.detail;
  return Error::success();
}

Expected<Failure> Examiner::compare(const Reference &reference,
                                    const Program &compiled, Device &device,
                                    const Launch &launch,
                                    RunSettings settings) {
  constexpr int64_t slack = 100;
  settings.maxSteps = slack * (reference.execution.steps + slack);
  auto execution = device.run(compiled, launch, settings);
  if (!execution)
    return execution.takeError();
  const Failure &failure = execution->failure;
  if (!failure.pass.empty())
    return failure;
  if (failure)
    return Failure{.kind = Kind::WrongResult,
                   .message =
                       "it ends in a " + nameOf(failure.kind).str() +
                       (failure.message.empty() ? "" : ", " + failure.message),
                   .detail = failure.detail};
  std::string difference =
      reference.program.isKernel()
          ? firstDifference(reference.execution, execution->results,
                            reference.parameters)
          : firstDifference(reference.execution, execution->results.printed);
  return difference.empty() ? Failure()
                            : Failure{.kind = Kind::WrongResult,
                                      .message = "values differ",
                                      .detail = difference};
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
  return compare(*reference, after, gpu ? *gpu : cpu, result.launch, settings)
      .moveInto(result.failure);
}

Expected<RunResult> Examiner::examine(const TestCase &testCase,
                                      const RunSettings &settings,
                                      Isolation isolation,
                                      IfUnchanged ifUnchanged) {
  Stopwatch stopwatch;
  const Reproducer &input = testCase.reproducer;
  RunResult result{.launch = testCase.launch.value_or(Launch())};
  auto after = compile(compiler, {.input = input, .isolation = isolation},
                       settings.limits);
  if (!after)
    return after.takeError();
  if (!after->program)
    return RunResult{.failure = after->failure, .failedToCompile = true};
  if (goal == Goal::Fault) {
    if (Error error = findFault(*after->program, settings, result))
      return error;
  } else {
    auto before =
        compile(compiler, {.input = input, .stopAfter = CompileStage::Verifier},
                settings.limits);
    if (!before)
      return before.takeError();
    if (!before->program)
      return RunResult{.failure = before->failure, .failedToCompile = true};
    // Most candidates that lose the bug do so by leaving the passes nothing to
    // do. On a GPU, the stages after the passes are under test as well.
    if (ifUnchanged == IfUnchanged::Skip && !gpu &&
        before->program->text == after->program->text)
      return result;
    if (Error error = findWrongResult(std::move(*before->program),
                                      *after->program, settings, result))
      return error;
  }
  // A device names a pass only if it failed to compile the program.
  result.failedToCompile = !result.failure.pass.empty();
  result.seconds = stopwatch.seconds();
  return result;
}

Expected<RunResult> Examiner::examineCandidate(const TestCase &candidate,
                                               const RunSettings &settings,
                                               Isolation isolation) {
  return examine(candidate, settings, isolation, IfUnchanged::Skip);
}

/// Some passes leave IR that only the next one completes, and that cannot be
/// run. A change is then blamed on the one that completes it.
Error Examiner::blame(const Reproducer &input, Program before,
                      const Limits &limits, RunResult &result) {
  RunResult scratch{.launch = result.launch};
  auto reference = runOnCpu(std::move(before),
                            {.limits = limits, .isReference = true}, scratch);
  if (!reference)
    return reference.takeError();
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
    auto failure = compare(*reference, *program, cpu, result.launch, {limits});
    if (failure && *failure) {
      result.failure.pass = result.failure.outerPass = passes[count - 1].name;
      break;
    }
    if (Error error = unlessRejected(failure.takeError()))
      return error;
  }
  return Error::success();
}

Expected<RunResult> Examiner::examineInput(const TestCase &input, uint64_t seed,
                                           const Limits &limits) {
  auto program = readProgram(compiler, input.reproducer, limits);
  if (!program)
    return program.takeError();
  if (!program->isKernel() && (input.launch || gpu))
    return asRejection(
        badInput("--launch and a GPU are for Triton kernels, and the input "
                 "has none. Leave them out to run its `main`."));
  TestCase launched = input;
  if (!input.launch && program->isKernel())
    if (Error error = generateLaunch(cpu, *program, seed, limits)
                          .moveInto(launched.launch))
      return error;
  auto result = examine(launched, {limits}, Isolation::Warm, IfUnchanged::Run);
  if (!result)
    return result;
  if (!result->referenceProblem.empty())
    return asRejection(badInput(
        "the program is not well defined before the passes, so there is no "
        "right result: " +
        result->referenceProblem +
        ". Mend it or its launch first; `tri-reduce run` shows the same."));
  if (result->failure.kind == Kind::WrongResult)
    if (Error error =
            blame(input.reproducer, std::move(*program), limits, *result))
      return error;
  return result;
}

} // namespace trireduce
