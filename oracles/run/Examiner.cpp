#include "oracles/run/Examiner.h"

#include "oracles/run/Compare.h"
#include "oracles/run/Tags.h"
#include "pipeline/ir/Structure.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

Job printing(StringRef ir, Pipeline pipeline = {},
             Isolation isolation = Isolation::Warm) {
  return {.ir = ir,
          .pipeline = std::move(pipeline),
          .print = Form::Generic,
          .isolation = isolation};
}

std::string typeOfMain(const ir::Module &module) {
  for (ir::OpId op : module.walk())
    if (ir::symbolOf(module[op]) == "main")
      return module[op].get("function_type").str();
  return "none";
}

/// A result that is wrong only through undefined behaviour is worthless.
void noteFlaws(const Program &program, const Execution &execution,
               RunResult &finding) {
  if (execution.failure)
    finding.flaw = execution.failure.headline();
  for (const auto &[kind, instance] : execution.undefined)
    if (isBenignUndefinedBehavior(kind))
      finding.undefined.insert(kind);
    else if (finding.flaw.empty())
      finding.flaw = instance;
  // Only in kernels is poison followed to where it is used.
  for (StringRef op :
       {"\"ub.poison\"", "\"llvm.mlir.poison\"", "\"llvm.mlir.undef\""})
    if (!program.isKernel() && StringRef(program.text).contains(op))
      finding.undefined.insert("a poison op");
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

Expected<std::optional<Program>>
Examiner::compile(const Job &job, const Limits &limits, RunResult &finding) {
  auto outcome = compiler.run(job, limits);
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  if (outcome->passed())
    return Program::parse(std::move(outcome->output));
  finding.failure = classify(*outcome);
  finding.failedToCompile = true;
  return std::nullopt;
}

Expected<Program> Examiner::read(StringRef ir, const Limits &limits) {
  Job job = printing(ir);
  job.printLocations = true;
  RunResult finding;
  auto program = compile(job, limits, finding);
  if (!program)
    return program.takeError();
  if (!*program)
    return badInput(compiler.info().name +
                    " cannot read the input: " + finding.failure.describe() +
                    "\nIf another compiler or version wrote it, choose that "
                    "one with --python or --opt.");
  return std::move(**program);
}

Expected<Examiner::Reference> Examiner::runOnCpu(Program program,
                                                 const Launch &launch,
                                                 const RunSettings &settings,
                                                 RunResult &finding) {
  Reference reference{std::move(program)};
  const ir::Module &module = reference.program.module;
  if (!reference.program.isKernel())
    finding.mainType = typeOfMain(module);
  else if (Error error = parametersOf(module).moveInto(reference.parameters))
    return error;
  finding.launch = tags::areIn(module) && finding.mainType.empty()
                       ? tags::read(module, reference.parameters, launch)
                       : launch;
  if (Error error = cpu.run(reference.program, finding.launch, settings)
                        .moveInto(reference.execution))
    return error;
  finding.steps = reference.execution.steps;
  finding.trimmed = sized(finding.launch, reference.parameters,
                          reference.execution, /*trim=*/true);
  finding.launch = sized(std::move(finding.launch), reference.parameters,
                         reference.execution);
  return reference;
}

Error Examiner::findFault(const Program &program, const Launch &launch,
                          const RunSettings &settings, RunResult &finding) {
  auto run = runOnCpu(program, launch, settings, finding);
  if (!gpu) {
    finding.failure = run ? run->execution.failure : Failure();
    return run.takeError();
  }
  // The CPU keeps the search from making a fault of its own. A kernel that it
  // cannot run has to do without that, and with the buffers that it came with.
  bool isSized =
      llvm::none_of(finding.launch.arguments, [](const Argument &one) {
        return std::holds_alternative<SeededBuffer>(one);
      });
  if (run)
    finding.onCpu = run->execution.failure;
  else if (!isSized)
    return run.takeError();
  else
    finding.onCpu = {.kind = Kind::InvalidInput,
                     .detail = takeReport(run.takeError()).message};
  if (!run)
    finding.trimmed = finding.launch;
  auto execution = gpu->run(program, finding.launch, settings);
  if (!execution)
    return execution.takeError();
  finding.failure = execution->failure;
  finding.failedToCompile = !finding.failure.pass.empty();
  if (finding.failure.kind == Kind::Fault && finding.onCpu.kind == Kind::Fault)
    finding.failure.detail =
        "on the CPU: " + finding.onCpu.message + ", " + finding.onCpu.detail;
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

Expected<RunResult> Examiner::examine(const Reproducer &reproducer,
                                      const Launch &launch,
                                      const RunSettings &settings,
                                      Isolation isolation) {
  Stopwatch stopwatch;
  RunResult finding;
  auto after = compile(printing(reproducer.ir, reproducer.pipeline, isolation),
                       settings.limits, finding);
  if (!after || !*after)
    return after ? Expected<RunResult>(finding) : after.takeError();
  if (goal == Goal::Fault) {
    if (Error error = findFault(**after, launch, settings, finding))
      return error;
    finding.seconds = stopwatch.seconds();
    return finding;
  }
  auto before = compile(printing(reproducer.ir), settings.limits, finding);
  if (!before)
    return before.takeError();
  // Most candidates that lose the bug do so by leaving the passes nothing to
  // do.
  if (!*before || (!gpu && (*before)->text == (*after)->text &&
                   settings.maxSteps != INT64_MAX))
    return finding;
  RunSettings asReference = settings;
  asReference.isReference = true;
  auto reference = runOnCpu(std::move(**before), launch, asReference, finding);
  if (!reference)
    return reference.takeError();
  noteFlaws(reference->program, reference->execution, finding);
  if (finding.flaw.empty())
    if (Error error = compare(*reference, **after, gpu ? *gpu : cpu,
                              finding.launch, settings)
                          .moveInto(finding.failure))
      return error;
  finding.failedToCompile = !finding.failure.pass.empty();
  finding.seconds = stopwatch.seconds();
  return finding;
}

/// Some passes leave IR that only the next one completes, and that cannot be
/// run. A change is then blamed on the one that completes it.
Error Examiner::blame(const Reproducer &input, const RunSettings &settings,
                      RunResult &finding) {
  auto program = read(input.ir, settings.limits);
  if (!program)
    return program.takeError();
  RunResult scratch;
  auto reference = runOnCpu(
      std::move(*program), finding.launch,
      {settings.limits, settings.maxSteps, /*isReference=*/true}, scratch);
  if (!reference)
    return reference.takeError();
  std::vector<Pass> passes = input.pipeline.passes();
  std::string last;
  for (size_t count = 1; count <= passes.size(); ++count) {
    auto compiled = compile(
        printing(input.ir,
                 input.pipeline.withPasses(ArrayRef(passes).take_front(count))),
        settings.limits, scratch);
    if (!compiled)
      return compiled.takeError();
    if (!*compiled ||
        std::exchange(last, (*compiled)->text) == (*compiled)->text)
      continue;
    auto failure = llvm::expectedToOptional(
        compare(*reference, **compiled, cpu, finding.launch, settings));
    if (wasInterrupted())
      return interrupted();
    if (failure && *failure) {
      finding.failure.pass = finding.failure.outerPass = passes[count - 1].name;
      break;
    }
  }
  return Error::success();
}

Expected<RunResult> Examiner::examineInput(const Reproducer &input,
                                           std::optional<Launch> launch,
                                           uint64_t seed,
                                           const Limits &limits) {
  auto program = read(input.ir, limits);
  if (!program)
    return program.takeError();
  if (!program->isKernel() && (launch || gpu))
    return badInput("--launch and a GPU are for Triton kernels, and the input "
                    "has none. Leave them out to run its `main`.");
  if (!launch && program->isKernel())
    if (Error error =
            generateLaunch(cpu, *program, seed, limits).moveInto(launch))
      return error;
  auto finding = examine(input, launch.value_or(Launch()), {limits});
  if (!finding)
    return finding;
  if (!finding->flaw.empty())
    return badInput(
        "the program is not well defined before the passes, so there is no "
        "right result: " +
        finding->flaw +
        ". Mend it or its launch first; `tri-reduce run` shows the same.");
  if (finding->failure.kind == Kind::WrongResult)
    if (Error error = blame(input, {limits}, *finding))
      return error;
  return finding;
}

} // namespace trireduce
