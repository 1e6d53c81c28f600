/// The oracles `miscompile` and `fault`, which run the program.

#include "oracles/Detector.h"
#include "oracles/run/Devices.h"
#include "oracles/run/LaunchableOracle.h"
#include "oracles/run/RunOracle.h"

namespace trireduce {
namespace {

class RunDetector : public Detector {
public:
  RunDetector(const DetectorContext &context, Devices opened)
      : context(context), devices(std::move(opened)),
        examiner(compares() ? Examiner::Goal::Miscompile
                            : Examiner::Goal::Fault,
                 context.compiler, *devices.cpu, devices.gpu.get(),
                 devices.emulator.get()) {}

  Expected<Failure> detect(const TestCase &input,
                           const Limits &limits) override {
    auto result = examine(input, limits);
    if (!result)
      return result.takeError();
    return std::move(result->failure);
  }

  Expected<std::optional<Baseline>>
  createOracle(const TestCase &input) override {
    auto result = examine(input, context.limits.forFirstRun());
    if (!result)
      return result.takeError();
    if (!result->failure)
      return std::nullopt;
    Baseline baseline{{input.reproducer}, result->failure};
    if (result->mainType.empty())
      baseline.testCase.launch = result->launch;
    baseline.oracle = std::make_unique<RunOracle>(
        examiner, input, std::move(*result), context.limits.seconds,
        context.limits.megabytes);
    if (context.realPipeline)
      if (Error error =
              LaunchableOracle::create(
                  std::move(baseline.oracle), context.compiler,
                  input.reproducer.withPipeline(*context.realPipeline),
                  /*runsOnGpu=*/devices.lowered() != nullptr)
                  .moveInto(baseline.oracle))
        return error;
    return baseline;
  }

  std::string explainPassing(const TestCase &input,
                             const ResolvedPipeline &resolved) const override {
    std::string text =
        !compares() ? "the program runs clean"
        : devices.emulator
            ? "the lowered code gives the right result, with no race,"
            : "the result is the same before and after the passes";
    text += devices.gpu        ? " on the GPU."
            : devices.emulator ? " in the emulator."
                               : " on the CPU.";
    if (!input.launch)
      text += " If it depends on the data, give --launch.";
    if (!devices.lowered())
      text += " A bug in mapping layouts to threads shows only with --device "
              "simt, cuda or hip.";
    if (devices.emulator)
      text +=
          devices.emulator->optimizesToo()
              ? " A bug in LLVM's back end or in the assembler shows only on a "
                "GPU."
              : " A bug in LLVM's optimizer shows with --device simt-o3, and "
                "one after that only on a GPU.";
    if (!resolved.unknownPasses.empty())
      text += " " + resolved.describeUnknownPasses(context.compiler) + ".";
    return text;
  }

private:
  bool compares() const { return context.stage == OracleStage::Comparison; }

  Expected<RunResult> examine(const TestCase &input, const Limits &limits) {
    if (Error error = devices.checkTarget(input.reproducer.ir))
      return error;
    auto result = examiner.examineInput(input, context.seed, limits);
    if (result && result->failedToCompile)
      return asRejection(badInput(
          "the input does not compile, so it cannot be run: " +
          result->failure.headline() + ". Reduce that with --oracle " +
          (isCodegenStage(result->failure.pass) ? "codegen." : "crash.")));
    if (result && !result->failure && !result->shortfall.empty())
      context.observer.onWarning(result->shortfall);
    return result;
  }

  const DetectorContext context;
  const Devices devices;
  Examiner examiner;
};

} // namespace

Expected<std::unique_ptr<Detector>>
createRunDetector(const DetectorContext &context) {
  auto devices =
      Devices::open(context.device, context.compiler, context.observer);
  if (!devices)
    return devices.takeError();
  return std::make_unique<RunDetector>(context, std::move(*devices));
}

} // namespace trireduce
