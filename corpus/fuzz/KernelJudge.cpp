#include "corpus/fuzz/KernelJudge.h"

#include "oracles/devices/simt/Targets.h"

namespace trireduce {

bool Judgement::isInvalid() const {
  return failure.beforePasses ||
         failure.kind == Failure::Kind::FrontendException ||
         failure.kind == Failure::Kind::FrontendVerifier;
}

bool Judgement::needsValidKernel() const {
  return device ||
         (failure.kind == Failure::Kind::PassFailure &&
          !failure.message.empty() &&
          !StringRef(failure.message).starts_with("failed to legalize"));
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

Expected<Outcome> KernelJudge::compile(const TestCase &testCase,
                                       const Trial &trial) const {
  Depth depth = trial.depth;
  auto outcome = triton->compile(
      {.input = testCase.kernel.value(),
       .lastStage = trial.knownDevice          ? ""
                    : depth == Depth::FrontEnd ? frontEndStage.str()
                    : depth == Depth::Layouts  ? "ttgir"
                    : depth == Depth::Binary   ? ""
                                               : "llir",
       .print = depth == Depth::Results ? KernelJob::Print::FrontEndIr
                                        : KernelJob::Print::Nothing,
       .isolation = trial.isolation,
       .endsAfterPasses = depth >= Depth::Lowering,
       .breakpoints = trial.breakpoints,
       .session = trial.session},
      trial.limits);
  if (outcome && outcome->end == Outcome::End::Cancelled)
    return interrupted();
  return outcome;
}

Error KernelJudge::run(const TestCase &input, DeviceKind kind, bool blames,
                       const Limits &limits, Judgement &judgement) const {
  Reproducer reproducer = input.reproducer;
  reproducer.settings.isRecorded = isEmulator(kind);
  // The emulator takes TTIR through all of Triton's stages by itself.
  if (!isEmulator(kind) || !isTtir(reproducer.ir))
    if (Error error =
            withPassesBeforeLowering(*triton, reproducer).moveInto(reproducer))
      return error;
  Examiner examiner(Examiner::Goal::Miscompile, *triton, *devices.cpu,
                    /*gpu=*/nullptr,
                    isEmulator(kind) ? devices.emulator.get() : nullptr);
  auto result = blames ? examiner.examineInput({reproducer, input.launch},
                                               /*seed=*/0, limits)
                       : examiner.examineCandidate({reproducer, input.launch},
                                                   {limits}, Isolation::Warm);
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

Error KernelJudge::compare(const TestCase &input, const Trial &trial,
                           Judgement &judgement) const {
  const Limits &limits = trial.limits;
  auto noteShortfall = [&](Error error) {
    return llvm::handleErrors(std::move(error), [&](const Rejection &why) {
      judgement.shortfall = why.report.message;
    });
  };
  if (trial.knownDevice)
    return noteShortfall(
        run(input, *trial.knownDevice, /*blames=*/false, limits, judgement));
  if (isEmulator(device) && isEmulated(input.reproducer.settings.target))
    if (Error error = noteShortfall(
            run(input, device, /*blames=*/true, limits, judgement)))
      return error;
  if (!judgement.device && !judgement.failure)
    return noteShortfall(
        run(input, DeviceKind::Cpu, /*blames=*/true, limits, judgement));
  if (!judgement.device || judgement.failure.pass.empty())
    return Error::success();
  // What a pass has done wrong is reduced much faster without the lowering.
  Judgement onCpu;
  if (Error error =
          run(input, DeviceKind::Cpu, /*blames=*/false, limits, onCpu))
    return unlessRejected(std::move(error));
  if (onCpu.device && onCpu.failure) {
    judgement.device = onCpu.device;
    judgement.reproducer = std::move(onCpu.reproducer);
  }
  return Error::success();
}

Expected<Judgement> KernelJudge::judge(const TestCase &testCase,
                                       const Trial &trial) const {
  auto outcome = compile(testCase, trial);
  if (!outcome)
    return outcome.takeError();
  Judgement judgement{classify(*outcome), std::move(outcome->coverage)};
  if (judgement.failure || trial.depth != Depth::Results)
    return judgement;

  TestCase asIr = testCase.withIr(withoutLocations(outcome->output));
  asIr.reproducer.settings.startsFromFrontEnd = true;
  if (Error error = compare(asIr, trial, judgement))
    return error;
  if (!judgement.failure || judgement.device || trial.knownDevice)
    return judgement;
  // It has failed in LLVM, where a script has to fail too.
  if (Error error =
          compile(testCase, {Depth::Binary, trial.limits}).moveInto(*outcome))
    return error;
  judgement.shortfall =
      "its IR fails to compile: " + judgement.failure.headline();
  judgement.failure = classify(*outcome);
  return judgement;
}

} // namespace trireduce
