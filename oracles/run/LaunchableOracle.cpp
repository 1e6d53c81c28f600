#include "oracles/run/LaunchableOracle.h"

#include "oracles/run/Examiner.h"

namespace trireduce {
namespace {

/// The launcher passes each descriptor with its shape and its strides.
bool suitsLauncher(const Launch &launch, ArrayRef<Parameter> parameters) {
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (!parameter.isDescriptor())
      continue;
    if (!isFollowedByItsShape(parameters, index))
      return false;
    for (auto [step, number] :
         llvm::enumerate(geometryOf(launch.arguments[index])))
      if (patternOf(launch.arguments[index + 1 + step], "i64") !=
          static_cast<uint64_t>(number))
        return false;
  }
  return true;
}

/// Counts the operands that the combiners of reductions and scans ignore. Such
/// a combiner is not associative, and passes may assume that it is.
size_t countIgnoredOperands(const ir::Module &module) {
  size_t count = 0;
  for (ir::OpId op : module.walk())
    if (module[op].name() == "tt.reduce" || module[op].name() == "tt.scan")
      count += llvm::count_if(
          module[module.entryOf(op)].arguments,
          [&](ir::ValueId value) { return !module.isUsed(value); });
  return count;
}

} // namespace

Expected<std::unique_ptr<Oracle>>
LaunchableOracle::create(std::unique_ptr<Oracle> inner, Compiler &compiler,
                         const Reproducer &whole, bool runsOnGpu) {
  auto program = readProgram(compiler, whole, {.seconds = 60});
  if (!program)
    return program.takeError();
  return std::make_unique<LaunchableOracle>(
      std::move(inner), compiler, whole.pipeline, runsOnGpu,
      countIgnoredOperands(program->module));
}

Expected<Verdict> LaunchableOracle::narrow(Expected<Verdict> verdict,
                                           TestCase testCase, bool builds,
                                           const Cancelled &cancelled) {
  if (!verdict || !verdict->interesting)
    return verdict;
  auto turnDown = [&](const Twine &reason) {
    return Verdict{.seconds = verdict->seconds, .reason = reason.str()};
  };
  testCase.launch = verdict->launch;
  testCase.reproducer.pipeline = realPipeline;
  Limits limits{.seconds = 60, .cancelled = cancelled};
  auto program = readProgram(compiler, testCase.reproducer, limits);
  auto parameters =
      program ? parametersOf(program->module) : program.takeError();
  if (parameters.errorIsA<Rejection>() || parameters.errorIsA<Interruption>())
    return turnDown(takeReport(parameters.takeError()).message);
  if (!parameters)
    return parameters.takeError();
  if (!suitsLauncher(testCase.launch.value(), *parameters))
    return turnDown("a descriptor has lost its shape or its strides");
  if (countIgnoredOperands(program->module) > ignoredOperands)
    return turnDown("a combiner ignores an operand");
  if (runsOnGpu)
    return verdict;
  auto real = inner->judge(testCase, cancelled);
  if (!real)
    return real;
  if (!real->interesting)
    return turnDown("under the whole pipeline, " + real->whyTurnedDown());
  if (!builds)
    return verdict;
  auto built = compiler.run({.input = testCase.reproducer,
                             .stopAfter = CompileStage::Codegen,
                             .print = Form::Binary},
                            limits);
  if (!built)
    return built.takeError();
  if (!built->passed())
    return turnDown("it does not compile for a GPU: " +
                    classify(*built).headline());
  return verdict;
}

Expected<Verdict> LaunchableOracle::judge(const TestCase &candidate,
                                          const Cancelled &cancelled) {
  return narrow(inner->judge(candidate, cancelled), candidate,
                buildsEveryCandidate, cancelled);
}

Expected<Verdict> LaunchableOracle::confirm(const TestCase &result,
                                            const Cancelled &cancelled) {
  return narrow(inner->confirm(result, cancelled), result, /*builds=*/true,
                cancelled);
}

} // namespace trireduce
