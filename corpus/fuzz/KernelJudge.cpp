#include "corpus/fuzz/KernelJudge.h"

#include "pipeline/Resolve.h"

namespace trireduce {

bool Judgement::isInvalid() const {
  return failure.beforePasses ||
         failure.kind == Failure::Kind::FrontendException ||
         failure.kind == Failure::Kind::FrontendVerifier;
}

std::string Judgement::signature() const {
  // Each back end has a lowering of its own, and no pass is blamed for that.
  StringRef backEnd = StringRef(reproducer.settings.target).split(':').first;
  return shortHash(failure.signature() + "|" +
                       (failure.pass.empty() ? backEnd.str() : failure.pass),
                   16);
}

Expected<KernelJudge> KernelJudge::open(Compiler &triton,
                                        std::optional<DeviceKind> device,
                                        Observer &observer) {
  KernelJudge judge(triton);
  if (!device)
    return judge;
  judge.device = *device;
  if (Error error =
          Devices::open(*device, triton, observer).moveInto(judge.devices))
    return error;
  return judge;
}

TestCase KernelJudge::testCaseOf(const GeneratedKernel &kernel, Depth depth) {
  return {{.settings = kernel.settings},
          depth == Depth::Results ? std::optional(kernel.launch())
                                  : std::nullopt,
          kernel.forCompiling()};
}

Expected<Outcome> KernelJudge::compile(const Kernel &kernel,
                                       const Trial &trial) const {
  Depth depth = trial.depth;
  auto outcome = triton->compile(
      {.input = kernel,
       .lastStage = depth == Depth::FrontEnd  ? frontEndStage.str()
                    : depth == Depth::Layouts ? "ttgir"
                    : depth == Depth::Binary  ? ""
                                              : "llir",
       .print = depth == Depth::Results ? KernelJob::Print::FrontEndIr
                                        : KernelJob::Print::Nothing,
       .isolation = trial.isolation,
       .endsAfterPasses = true,
       .breakpoints = trial.breakpoints,
       .session = trial.session},
      trial.limits);
  if (outcome && outcome->end == Outcome::End::Cancelled)
    return interrupted();
  return outcome;
}

Error KernelJudge::run(const TestCase &input, DeviceKind kind,
                       const Limits &limits, Judgement &judgement) const {
  Reproducer reproducer = input.reproducer;
  reproducer.settings.isRecorded = isEmulator(kind);
  // The emulator takes TTIR through all of Triton's stages by itself.
  if (!isEmulator(kind) || !isTtir(reproducer.ir)) {
    auto stages = triton->remainingStages(reproducer);
    auto resolved =
        stages ? resolve(*triton,
                         stages->withPipeline(beforeLowering(stages->pipeline)))
               : stages.takeError();
    if (!resolved)
      return resolved.takeError();
    reproducer = stages->withPipeline(std::move(resolved->pipeline));
  }
  auto result =
      Examiner(Examiner::Goal::Miscompile, *triton, *devices.cpu,
               /*gpu=*/nullptr,
               isEmulator(kind) ? devices.emulator.get() : nullptr)
          .examineInput({reproducer, input.launch}, /*seed=*/0, limits);
  if (!result)
    return result.takeError();
  judgement.failure = std::move(result->failure);
  if (result->failedToCompile)
    return Error::success();
  judgement.device = kind;
  judgement.reproducer = std::move(reproducer);
  judgement.difference = std::move(result->difference);
  return Error::success();
}

Expected<Judgement> KernelJudge::judge(const TestCase &testCase,
                                       const Trial &trial) const {
  const Kernel &kernel = testCase.kernel.value();
  auto outcome = compile(kernel, trial);
  if (!outcome)
    return outcome.takeError();
  Judgement judgement{classify(*outcome), std::move(outcome->coverage)};
  if (judgement.failure || trial.depth != Depth::Results)
    return judgement;

  TestCase asIr = testCase.withIr(withoutLocations(outcome->output));
  asIr.reproducer.settings.startsFromFrontEnd = true;
  for (DeviceKind kind : {device, DeviceKind::Cpu}) {
    Error error = run(asIr, kind, trial.limits, judgement);
    if (error && !error.isA<Rejection>())
      return error;
    if (!error)
      break;
    judgement.shortfall = takeReport(std::move(error)).message;
    if (kind == DeviceKind::Cpu)
      break;
  }
  if (!judgement.failure || judgement.device)
    return judgement;
  // It has failed in LLVM, where a script has to fail too.
  if (Error error =
          compile(kernel, {Depth::Binary, trial.limits}).moveInto(*outcome))
    return error;
  judgement.shortfall =
      "its IR fails to compile: " + judgement.failure.headline();
  judgement.failure = classify(*outcome);
  return judgement;
}

} // namespace trireduce
