/// The strategy that generates Python kernels, and runs their rounds.

#include "corpus/fuzz/KernelTriage.h"
#include "corpus/fuzz/Strategy.h"
#include "pipeline/backends/ForkServer.h"

namespace trireduce {
namespace {

/// Those that have passes of their own are listed twice.
constexpr const char *defaultTargets[] = {
    "cuda:80",    "cuda:90",     "cuda:90",     "cuda:100",   "cuda:100",
    "cuda:120",   "hip:gfx90a",  "hip:gfx942",  "hip:gfx942", "hip:gfx950",
    "hip:gfx950", "hip:gfx1100", "hip:gfx1200", "hip:gfx1250"};

void count(const Judgement &judgement, Round &round) {
  FuzzCounts &counts = round.counts;
  const Failure &failure = judgement.failure;
  ++counts.made;
  counts.valid += judgement.isInvalid() ? 0 : 1;
  counts.compared += judgement.device ? 1 : 0;
  if (judgement.isInvalid() || isUnsupported(failure)) {
    counts.unsupported += judgement.isInvalid() ? 0 : 1;
    round.details.push_back("a kernel is turned down: " + failure.headline());
  } else if (failure) {
    ++counts.failed;
  } else if (!judgement.shortfall.empty()) {
    round.details.push_back((judgement.device ? "a kernel is not emulated: "
                                              : "a kernel is not compared: ") +
                            judgement.shortfall);
  }
}

/// Returns the targets of the run for which this Triton compiles a plain
/// kernel.
Expected<std::vector<std::string>> chooseTargets(const FuzzRun &run,
                                                 const KernelJudge &judge) {
  const Setup &setup = run.settings.setup;
  std::vector<std::string> targets = run.request.targets;
  if (targets.empty())
    llvm::append_range(targets, defaultTargets);
  for (const std::string &target : std::set(targets.begin(), targets.end())) {
    GeneratedKernel plain = GeneratedKernel::of(
        {.target = target, .steps = {{Feature::Scalar}}}, setup.settings);
    auto judgement = judge.judge(KernelJudge::testCaseOf(plain, Depth::Binary),
                                 {Depth::Binary, TrialLimits().forFirstRun()});
    if (!judgement)
      return judgement.takeError();
    if (!judgement->failure)
      continue;
    std::erase(targets, target);
    run.observer.onWarning(target +
                           " is left out, since no kernel compiles for it: " +
                           printable(judgement->failure.headline(), 200));
  }
  if (targets.empty())
    return badInput("no target is left. Check --target and --compile-option.");
  return targets;
}

class Generating : public Strategy {
public:
  Generating(FuzzRun &run, Compiler &triton, KernelJudge judge,
             std::vector<std::string> targets)
      : run(run), triton(triton), judge(std::move(judge)),
        planner(std::move(targets), run.settings.setup.oracle) {}

  Compiler &compiler() const override { return triton; }
  bool generates() const override { return true; }
  bool canUse(const KeptInput &input) const override {
    return llvm::is_contained(planner.targets, input.target);
  }

  void begin() override { triage.emplace(run, triton.info(), judge, planner); }

  Work plan(uint64_t number, Guide *guide) override {
    return std::bind_front(
        &Generating::runRound, this, number,
        planner.plan(run.randomFor(number, "/generate"), guide));
  }

private:
  Round runRound(uint64_t number, const RoundPlan &plan,
                 const Breakpoints *breakpoints) {
    Round round;
    WorkerSession session;
    std::vector<JudgedRecipe> judged;
    for (const auto &[recipe, name] : plan.attempts) {
      if (run.isSearchOver())
        break;
      GeneratedKernel kernel =
          GeneratedKernel::of(recipe, run.settings.setup.settings);
      auto judgement = judge.judge(KernelJudge::testCaseOf(kernel, plan.depth),
                                   {plan.depth, withPatience(run.limits()),
                                    Isolation::Warm, breakpoints, &session});
      if (!judgement) {
        round.error = takeReport(judgement.takeError());
        break;
      }
      count(*judgement, round);
      Reach reach{keptInputOf(recipe), std::exchange(judgement->coverage, {}),
                  name};
      // The mutants of a kernel that fails would mostly fail alike.
      if (judgement->failure)
        reach.statements.clear();
      if (!reach.statements.empty() || !reach.name.empty())
        round.reaches.push_back(std::move(reach));
      judged.push_back({recipe, std::move(*judgement)});
    }
    round.storeFailures = [this, number, judged] {
      return triage->take(judged, number);
    };
    return round;
  }

  FuzzRun &run;
  Compiler &triton;
  const KernelJudge judge;
  Planner planner;
  std::optional<KernelTriage> triage;
};

} // namespace

Expected<std::unique_ptr<Strategy>> createGenerating(FuzzRun &run) {
  Expected<Compiler &> triton =
      run.compilers.get(run.settings.compilers.at(0),
                        {.ir = "tt.func @kernel()"}, CompileStage::Codegen);
  if (!triton)
    return triton.takeError();
  if (!triton->info().hasTritonStages)
    return badInput("--generate needs Triton's front end. Give --python rather "
                    "than --opt.");
  run.python = triton->info().path;
  const OracleKind *oracle = run.settings.setup.oracle;
  std::optional<DeviceKind> device;
  if (!oracle || runsProgram(oracle->stage))
    device = run.request.device.value_or(DeviceKind::Simt);
  auto judge = KernelJudge::open(*triton, device, run.observer);
  auto targets = judge ? chooseTargets(run, *judge) : judge.takeError();
  if (!targets)
    return targets.takeError();
  return std::make_unique<Generating>(run, *triton, std::move(*judge),
                                      std::move(*targets));
}

} // namespace trireduce
