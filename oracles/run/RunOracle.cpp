#include "oracles/run/RunOracle.h"

#include "oracles/run/Tags.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

/// A run gets this many times the time and the steps of the input's.
constexpr int64_t slack = 10, floorSteps = 10000, stepsOfHang = 1 << 22;
constexpr double floorSeconds = 5;

} // namespace

RunOracle::RunOracle(Examiner &examiner, RunResult found,
                     std::optional<double> seconds, size_t megabytes)
    : examiner(examiner), first(std::move(found)) {
  bool hangs = first.failure.kind == Failure::Kind::Hang;
  settings = {
      {seconds.value_or(hangs ? floorSeconds
                              : std::max(floorSeconds, slack * first.seconds)),
       megabytes},
      hangs ? stepsOfHang : slack * first.steps + floorSteps};
}

RunResult RunOracle::examine(const Reproducer &reproducer, const Launch &launch,
                             const Cancelled &cancelled,
                             Isolation isolation) const {
  RunSettings within = settings;
  within.limits.cancelled = cancelled;
  // An edit can make a program that cannot be launched or lowered.
  return llvm::expectedToOptional(
             examiner.examine(reproducer, launch, within, isolation))
      .value_or(RunResult());
}

bool RunOracle::holds(const RunResult &finding) const {
  return finding.failure.isSameAs(first.failure) &&
         finding.onCpu.isSameAs(first.onCpu) &&
         finding.mainType == first.mainType &&
         std::ranges::includes(first.undefined, finding.undefined);
}

Expected<Verdict> RunOracle::judge(const Reproducer &candidate,
                                   const Cancelled &cancelled) {
  const std::string &culprit = first.failure.pass;
  std::vector<Pass> others = candidate.pipeline.passes();
  if (std::erase_if(others,
                    [&](const Pass &pass) { return pass.name == culprit; }) ==
          0 &&
      !culprit.empty())
    return Verdict();
  RunResult finding = examine(candidate, first.launch, cancelled);
  Verdict verdict{holds(finding), finding.failure, finding.seconds};
  // Another pass may have a bug of its own.
  if (verdict.interesting && !culprit.empty() && !others.empty()) {
    RunResult without =
        examine({candidate.ir, candidate.pipeline.withPasses(others)},
                first.launch, cancelled);
    verdict.interesting = !holds(without);
  }
  // Only the compiler's own failures are finds: they need no launch.
  if (!verdict.interesting && !finding.failedToCompile)
    verdict.failure = {};
  return verdict;
}

Expected<Verdict> RunOracle::confirm(const Reproducer &result,
                                     const Cancelled &cancelled) {
  RunResult finding =
      examine(result, settled.value_or(Launch()), cancelled, Isolation::Fresh);
  bool interesting = holds(finding);
  if (interesting)
    finding.failure.pass = finding.failure.outerPass = first.failure.pass;
  return Verdict{interesting, std::move(finding.failure), finding.seconds};
}

void RunOracle::annotate(ir::Module &module) const {
  if (compiler::kernelOf(module) && !tags::areIn(module))
    tags::add(module, first.launch);
}

Expected<Reproducer> RunOracle::settle(const Reproducer &best) {
  if (first.mainType.empty())
    settled = first.launch;
  auto module = llvm::expectedToOptional(ir::parse(best.ir));
  if (!module || !tags::areIn(*module))
    return best;
  RunResult finding = examine(best, first.launch, nullptr);
  tags::remove(*module);
  Reproducer plain{ir::print(*module, {.locations = hasLocations(best.ir)}),
                   best.pipeline};
  RunResult trimmed = examine(plain, finding.trimmed, isInterruptOverdue);
  settled = holds(trimmed) ? finding.trimmed : finding.launch;
  return plain;
}

} // namespace trireduce
