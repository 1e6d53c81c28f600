#include "reducer/ir/Reduction.h"

#include "reducer/ir/ChainSearch.h"
#include "reducer/ir/Confirmation.h"
#include "reducer/ir/Domain.h"
#include "reducer/ir/Fidelity.h"
#include "reducer/ir/Guards.h"
#include "reducer/ir/Lengthen.h"
#include "reducer/search/Search.h"
#include "reducer/search/StopSignal.h"

#include "llvm/Support/SaveAndRestore.h"

namespace trireduce {
namespace {

using Answer = Confirmation::Answer;

class Reducer {
public:
  Reducer(Compiler &compiler, const Baseline &baseline,
          const ReductionSettings &settings, Observer &observer)
      : compiler(compiler), baseline(baseline), settings(settings),
        observer(observer), oracle(*baseline.oracle),
        translator(compiler, baseline.testCase.reproducer.settings,
                   [this] { return limits(); }),
        confirmation(oracle, translator,
                     {settings.passesOnly, settings.shouldStop,
                      [this] { return stop.isOverdue(); }}),
        domain{settings.moves, baseline.failure,
               std::bind_front(&Reducer::compileForMove, this),
               compiler.info().mayOmitOptions, runsProgram(settings.stage)},
        trials(oracle, settings.jobs,
               {[this] { return poll(); },
                [this](const TestCase &candidate, const Failure &other) {
                  sideFailures.note(candidate.reproducer, other,
                                    progress.passes);
                },
                std::bind_front(&Reducer::notePassing, this)}) {
    // What the back end rejects is mostly the lowering's fault, so that stays.
    if (settings.stage == OracleStage::Codegen)
      std::erase_if(domain.enabledMoves, [](const Move &move) {
        return move.trait == Move::Trait::FoldsPasses;
      });
  }

  Expected<Reduction> run() {
    if (Error error = anchor(baseline.testCase))
      return error;
    reducePasses();
    if (!settings.passesOnly)
      if (Error error = reduceOps())
        return error;
    if (Error error = conclude())
      return error;
    reduction.notes.insert(reduction.notes.begin(), fidelity.notes().begin(),
                           fidelity.notes().end());
    reduction.failsUnderOwnStages = fidelity.failsUnderOwnStages();
    if (lostInGenericForm && best.size.ops == reduction.before.ops)
      reduction.notes.emplace_back(
          "the IR is not reduced: it no longer fails once the compiler has "
          "printed it in generic form and read it back");
    if (!confirmation.verdict().interesting)
      reduction.notes.emplace_back("the result failed in a trial, but there "
                                   "was no time to replay it in a new process");
    if (settings.keepsSideFailures && !settings.shouldStop())
      reduction.sideFailures =
          sideFailures.verified(compiler, compileStageOf(settings.stage),
                                translator, limits(), observer);
    reduction.result = confirmation.result();
    reduction.confirmedFailure = confirmation.verdict().failure;
    reduction.after = best.size;
    reduction.module = std::move(best.module);
    reduction.trials = trials.count();
    reduction.compilerSeconds = trials.compilerSeconds();
    reduction.stoppedEarly = trials.stopped() || stop.isOverdue();
    return std::move(reduction);
  }

private:
  Limits limits() {
    return {oracle.timeLimit(), settings.megabytes, [this] {
              return windingUp ? stop.isOverdue() : settings.shouldStop();
            }};
  }

  bool isHang() const { return baseline.failure.kind == Failure::Kind::Hang; }

  bool poll() {
    progress.trials = trials.count();
    observer.onSearchProgress(progress);
    return settings.shouldStop();
  }

  void notePassing(std::shared_ptr<const TestCase> candidate) {
    constexpr size_t mostNeighbours = 24;
    if (!llvm::is_contained(candidate->reproducer.pipeline.passNames(),
                            baseline.failure.outerPass))
      return;
    reduction.passingNeighbours.push_back(std::move(candidate));
    if (reduction.passingNeighbours.size() > mostNeighbours)
      reduction.passingNeighbours.pop_front();
  }

  std::optional<ir::Module> compileForMove(const ir::Module &module,
                                           ArrayRef<Pass> passes) {
    auto compiled = translator.compile(module, passes);
    if (compiled)
      return std::move(*compiled);
    if (Error error = unlessInterrupted(unlessRejected(compiled.takeError())))
      trials.abort(std::move(error));
    return std::nullopt;
  }

  /// Runs one trial outside a search. `what` names the test case for details.
  std::optional<TestCase> ifInteresting(TestCase testCase, const Twine &what) {
    std::optional<TestCase> next = std::move(testCase);
    return trials.firstInteresting(
        [&] { return std::exchange(next, std::nullopt); },
        [&](const Verdict &verdict) {
          observer.onDetail(what + ": turned down: " + verdict.whyTurnedDown());
        });
  }

  void search() {
    auto show = [&](const Size &size) {
      progress.passes = size.passes;
      progress.ops = size.ops;
    };
    show(best.size);
    llvm::SaveAndRestore searching(windingUp, false);
    Search<IrDomain>::Hooks hooks{
        [&](StringRef move) { progress.move = move; },
        [&](const Candidate &smaller, const TestCase &testCase) {
          show(smaller.size);
          steps.push_back(testCase);
          if (Error error = settings.onBest(testCase))
            trials.abort(std::move(error));
        }};
    best = Search(domain, trials, observer, std::move(hooks), settings.isStrict)
               .run(std::move(best));
  }

  void reducePasses() {
    TestCase start = baseline.testCase;
    reduction.before = sizeOf({}, start.reproducer.pipeline);
    progress.passes = reduction.before.passes;
    for (const Pipeline &pipeline : settings.equivalentPipelines)
      if (ifInteresting(start.withPipeline(pipeline), pipeline.str())) {
        start.reproducer.pipeline = pipeline;
        break;
      }
    steps.push_back(start);
    best = Candidate::opaque(std::move(start));
    search();
    reduction.neededPasses = best.pipeline;
  }

  Expected<Candidate> editable(const TestCase &testCase) {
    auto module = translator.read(testCase.reproducer.ir);
    if (!module)
      return module.takeError();
    Candidate candidate = Candidate::editable(std::move(*module), testCase);
    if (!settings.isLoose && testCase.reproducer.needsTriton())
      candidate.oddities = std::make_shared<const Oddities>(
          candidate.module, candidate.pipeline.passes());
    return candidate;
  }

  Error anchor(const TestCase &testCase) {
    return settings.isLoose || settings.moves.empty()
               ? Error::success()
               : fidelity.anchor(testCase);
  }

  /// Puts back the passes that the failing one relies on, though the failure
  /// does not need them.
  void restorePrerequisites() {
    domain.keepsPrerequisites = true;
    std::vector<Pass> needed = best.pipeline.passes(),
                      passes = withPrerequisites(
                          needed, steps.front().reproducer.pipeline.passes());
    if (passes == needed)
      return;
    if (auto longer = ifInteresting(
            steps.back().withPipeline(best.pipeline.withPasses(passes)),
            "the passes that the failing one relies on")) {
      steps.push_back(*longer);
      best = Candidate::opaque(std::move(*longer));
    }
  }

  Error reduceOps() {
    if (!settings.isLoose) {
      restorePrerequisites();
      if (Error error = fidelity.keepSpelling(translator))
        return unlessInterrupted(std::move(error));
      if (settings.stage == OracleStage::Codegen)
        if (Error error = fidelity.holdToOwnStages(
                steps.back(), {60, settings.megabytes, settings.shouldStop}))
          return error;
    }
    auto generic = editable(steps.back());
    if (generic.errorIsA<Rejection>()) {
      reduction.notes.push_back("the IR is not reduced: " +
                                toString(generic.takeError()));
      return Error::success();
    }
    if (!generic)
      return unlessInterrupted(generic.takeError());
    reduction.before.ops = best.size.ops = generic->size.ops;
    std::optional<TestCase> start =
        ifInteresting(generic->render(), "the input in generic form");
    if (!start && !runsProgram(settings.stage) && !isHang()) {
      // Printing reorders the uses of values, so another op may fail first.
      if (Error error = anchor(generic->render()))
        return error;
      start = ifInteresting(generic->render(), "the input in generic form");
    }
    if (!start)
      if (Error error = retryAsFlaky(generic->render()).moveInto(start))
        return unlessInterrupted(std::move(error));
    if (!start) {
      lostInGenericForm = !trials.stopped();
      return Error::success();
    }
    steps.push_back(std::move(*start));
    best = std::move(*generic);
    if (isHang() && searchHang())
      return Error::success();
    search();
    if (trials.nearMisses() == 0 || trials.stopped())
      return Error::success();
    trials.forget(/*interesting=*/false);
    if (oracle.adjust(Oracle::Adjustment::Looser))
      search();
    return Error::success();
  }

  /// Returns whether the search is done.
  bool searchHang() {
    bool isDone =
        searchBesideChain(best, trials, [&](Candidate from, auto veto) {
          llvm::SaveAndRestore vetoing(domain.veto, std::move(veto));
          best = std::move(from);
          search();
          return std::move(best);
        });
    // It may have gone back to a candidate before the last step.
    if (!isDone)
      steps.push_back(best.render());
    return isDone;
  }

  /// A failure may be flaky though the first replays agreed, and one missed
  /// trial must not end the reduction. From here on, trials are repeated.
  Expected<std::optional<TestCase>> retryAsFlaky(const TestCase &refused) {
    if (trials.stopped() || isHang() || runsProgram(settings.stage))
      return std::nullopt;
    trials.forget(/*interesting=*/false);
    trials.forget(/*interesting=*/true);
    oracle.adjust(Oracle::Adjustment::Stricter);
    auto verdict = oracle.confirm(refused, settings.shouldStop);
    if (!verdict)
      return verdict.takeError();
    return verdict->interesting ? std::optional(refused) : std::nullopt;
  }

  /// Makes the last step that is confirmed the best, or else the input.
  Error goBack() {
    auto index = confirmation.findLastConfirmed(steps);
    if (!index)
      return index.takeError();
    observer.onDetail("Going back to step " + Twine(*index) + " of " +
                      Twine(steps.size() - 1) + " of the search.");
    steps.resize(*index + 1);
    best = Candidate::opaque(steps.back());
    if (settings.passesOnly)
      return Error::success();
    // IR that cannot be read for editing stays as it is written.
    return unlessInterrupted(
        unlessRejected(editable(steps.back()).moveInto(best)));
  }

  /// Returns whether a longer form of a hang is confirmed. It is then the best.
  Expected<bool> lengthen() {
    if (!isHang() || !best.isEditable())
      return false;
    for (ir::Module &variant : lengthened(best.module)) {
      Candidate longer = best.with(std::move(variant), best.pipeline);
      if (longer.size.ops >= reduction.before.ops)
        break;
      auto answer = confirmation.confirm(longer.render());
      if (!answer)
        return answer.takeError();
      if (*answer == Answer::Confirmed) {
        best = std::move(longer);
        return true;
      }
    }
    return false;
  }

  /// Makes trials as strict as the confirmation that just failed. Returns false
  /// if they already are.
  bool tighten(Answer refusal) {
    trials.forget(/*interesting=*/true);
    if (refusal != Answer::NotInCustomForm &&
        oracle.adjust(Oracle::Adjustment::Stricter))
      return true;
    if (std::exchange(judgesCustomForm, true))
      return false;
    oracle.guardTrials(
        inCustomFormToo(*baseline.oracle, translator, settings.megabytes));
    return true;
  }

  /// Confirms the last step, in generic form if it has to be.
  Expected<Answer> confirmLastStep() {
    if (Error error = unlessInterrupted(trials.error()))
      return error;
    auto answer = confirmation.confirm(steps.back());
    if (!answer || *answer != Answer::NotInCustomForm)
      return answer;
    auto fellBack = confirmation.fallBackToGenericForm(steps.front());
    if (!fellBack)
      return fellBack.takeError();
    if (!*fellBack)
      return answer;
    reduction.notes.emplace_back(
        "the result is in generic form: the compiler cannot print the input in "
        "custom form and read it back");
    return confirmation.confirm(steps.back());
  }

  /// Confirms the best candidate. Failing that, it goes back to a step that
  /// holds, and searches on from there with stricter trials.
  Error conclude() {
    llvm::SaveAndRestore concluding(windingUp, true);
    for (bool isLastResort = false;;) {
      auto answer = confirmLastStep();
      if (!answer || *answer == Answer::Confirmed)
        return answer.takeError();
      observer.onDetail(*answer == Answer::NotReproduced
                            ? "The result does not fail in a new process."
                            : "The result does not survive custom form.");
      if (auto mended = lengthen(); !mended || *mended)
        return mended.takeError();
      if (isLastResort)
        return makeError(ExitCode::Negative,
                         "the input fails in a warm worker, but not in a new "
                         "process. Try --opt with a build that has assertions "
                         "or sanitizers.");
      if (Error error = goBack())
        return error;
      isLastResort = !tighten(*answer);
      if (isLastResort)
        reduction.notes.emplace_back(
            "smaller candidates failed in trials but not in a new process, so "
            "this is the smallest that does");
      else
        search();
    }
  }

  Compiler &compiler;
  const Baseline &baseline;
  const ReductionSettings &settings;
  Observer &observer;
  GuardedOracle oracle;
  Translator translator;
  Confirmation confirmation;
  IrDomain domain;
  SideFailures sideFailures;
  SearchProgress progress;
  /// The input, and then each test case that was accepted. The last is `best`.
  std::vector<TestCase> steps;
  Candidate best;
  bool lostInGenericForm = false, judgesCustomForm = false;
  /// While this is set, the compiler may go on after a stop, until it is
  /// overdue.
  bool windingUp = false;
  StopSignal stop{settings.shouldStop};
  Reduction reduction;
  Fidelity fidelity{compiler, baseline, oracle, trials};
  /// It comes last, so that its threads end before what they use does.
  Trials trials;
};

} // namespace

Expected<Reduction> reduceIr(Compiler &compiler, const Baseline &baseline,
                             const ReductionSettings &settings,
                             Observer &observer) {
  auto reduction = Reducer(compiler, baseline, settings, observer).run();
  observer.onSearchEnd();
  return reduction;
}

} // namespace trireduce
