#include "reducer/python/Reduction.h"

#include "reducer/search/Search.h"
#include "reducer/search/Steps.h"
#include "reducer/search/StopSignal.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace trireduce {
namespace {

/// Python source, as a domain of the search. The editor holds its moves.
class PythonDomain {
public:
  using State = SizedScript;
  struct Edit {
    StringRef move;
    uint64_t number;
  };

  /// An error of the compiler or the editor goes to `fail`.
  PythonDomain(ArrayRef<ScriptMove> enabledMoves, const Kernel &input,
               ScriptEditor &editor,
               std::function<Expected<std::string>(const Kernel &)> runFrontEnd,
               std::function<void(Error)> fail)
      : enabledMoves(enabledMoves), input(input), editor(editor),
        runFrontEnd(std::move(runFrontEnd)), fail(std::move(fail)) {}

  ArrayRef<ScriptMove> moves() const { return enabledMoves; }

  EditList<Edit> findEdits(const ScriptMove &move, const State &from) const {
    ScriptEditor::EditCounts counts;
    Error error = trace(from);
    if (!error)
      error =
          editor.countEdits(move.name, from.text, latestTrace).moveInto(counts);
    if (error)
      fail(std::move(error));
    EditList<Edit> edits;
    for (uint64_t number = 0; number < counts.batched + counts.alone; ++number)
      (number < counts.batched ? edits.batched : edits.alone)
          .push_back({move.name, number});
    return edits;
  }

  State apply(const State &from, ArrayRef<Edit> edits) const {
    assertInvariant(from.text == tracedScript, "edits were found for it");
    State edited = from;
    if (Error error =
            editor
                .apply(edits[0].move,
                       llvm::map_to_vector(edits, std::mem_fn(&Edit::number)),
                       from.text, latestTrace)
                .moveInto(edited))
      fail(std::move(error));
    return edited;
  }

  static const std::vector<int64_t> &sizeOf(const State &script) {
    return script.size;
  }
  TestCase render(const State &script) const {
    return {.kernel = Kernel{script.text, script.variables, input.paths,
                             input.target}};
  }
  static void normalize(State & /*script*/) {}

private:
  Error trace(const State &script) const {
    if (std::exchange(tracedScript, script.text) == script.text)
      return Error::success();
    return runFrontEnd(*render(script).kernel).moveInto(latestTrace);
  }

  const ArrayRef<ScriptMove> enabledMoves;
  const Kernel &input;
  ScriptEditor &editor;
  const std::function<Expected<std::string>(const Kernel &)> runFrontEnd;
  const std::function<void(Error)> fail;
  /// Every move looks at the same script until one succeeds.
  mutable std::string tracedScript, latestTrace;
};

class Reducer {
public:
  Reducer(Compiler &compiler, ScriptEditor &editor, const Baseline &baseline,
          const SizedScript &input, const KernelReductionSettings &settings,
          Observer &observer)
      : oracle(*baseline.oracle), settings(settings), observer(observer),
        domain(
            settings.moves, *baseline.testCase.kernel, editor,
            [&](const Kernel &kernel) {
              return traceFrontEnd(compiler, kernel,
                                   {oracle.timeLimit(), settings.megabytes,
                                    settings.shouldStop});
            },
            std::bind_front(&Reducer::fail, this)),
        steps{input},
        trials(oracle, settings.jobs, {[this] { return poll(); }}) {}

  Expected<KernelReduction> run() {
    search();
    if (trials.nearMisses() > 0 && !trials.stopped()) {
      trials.forget(/*interesting=*/false);
      if (oracle.adjust(Oracle::Adjustment::Looser))
        search();
    }
    if (Error error = conclude())
      return error;
    reduction.result = *domain.render(steps.back()).kernel;
    reduction.tokensBefore = steps.front().tokens;
    reduction.tokensAfter = steps.back().tokens;
    reduction.trials = trials.count();
    reduction.compilerSeconds = trials.compilerSeconds();
    reduction.stoppedEarly = trials.stopped();
    return std::move(reduction);
  }

private:
  bool poll() {
    progress.trials = trials.count();
    progress.tokens = steps.back().tokens;
    observer.onSearchProgress(progress);
    return settings.shouldStop();
  }

  /// A move that trips over this script costs only what it would have removed.
  void fail(Error error) {
    if (!error.isA<Rejection>())
      return trials.abort(std::move(error));
    std::string note = "some edits of " + progress.move.str() +
                       " were not tried, since " + toString(std::move(error));
    if (!llvm::is_contained(reduction.notes, note))
      reduction.notes.push_back(std::move(note));
  }

  void search() {
    Search<PythonDomain>::Hooks hooks{
        [&](StringRef move) { progress.move = move; },
        [&](const SizedScript &smaller, const TestCase &testCase) {
          steps.push_back(smaller);
          if (Error error = settings.onBest(testCase))
            trials.abort(std::move(error));
        }};
    Search(domain, trials, observer, std::move(hooks)).run(steps.back());
  }

  /// A step also counts as confirmed if there is no time left to try.
  Expected<bool> confirm(size_t step) {
    auto verdict = oracle.confirm(domain.render(steps[step]),
                                  [this] { return stop.isOverdue(); });
    if (verdict && verdict->interesting) {
      reduction.confirmedFailure = verdict->failure;
      return true;
    }
    if (Error error = unlessInterrupted(verdict.takeError()))
      return error;
    reduction.confirmedFailure = {};
    return stop.isOverdue();
  }

  /// Confirms the last step. Failing that, it goes back to one that holds, and
  /// searches on from there with stricter trials.
  Error conclude() {
    for (bool isLastResort = false;;) {
      if (Error error = unlessInterrupted(trials.error()))
        return error;
      auto holds = confirm(steps.size() - 1);
      if (!holds)
        return holds.takeError();
      if (*holds)
        break;
      if (isLastResort || steps.size() == 1)
        return makeError(ExitCode::Negative,
                         "the script fails in a warm worker, but not in a new "
                         "process.");
      auto good = findLastConfirmed(steps.size(),
                                    std::bind_front(&Reducer::confirm, this));
      if (!good)
        return good.takeError();
      observer.onDetail("The result does not fail in a new process. Going "
                        "back to step " +
                        Twine(*good) + " of the search.");
      steps.resize(*good + 1);
      trials.forget(/*interesting=*/true);
      isLastResort = !oracle.adjust(Oracle::Adjustment::Stricter);
      if (isLastResort)
        reduction.notes.emplace_back(
            "smaller scripts failed in trials but not in a new process, so "
            "this is the smallest that does");
      else
        search();
    }
    if (!reduction.confirmedFailure && stop.isOverdue())
      reduction.notes.emplace_back("the script failed in a trial, but there "
                                   "was no time to run it in a new process");
    return Error::success();
  }

  Oracle &oracle;
  const KernelReductionSettings &settings;
  Observer &observer;
  StopSignal stop{settings.shouldStop};
  PythonDomain domain;
  SearchProgress progress;
  /// The input, and then each script that was accepted.
  std::vector<SizedScript> steps;
  KernelReduction reduction;
  /// It comes last, so that its threads end before what they use does.
  Trials trials;
};

} // namespace

Expected<std::string> traceFrontEnd(Compiler &compiler, const Kernel &kernel,
                                    const Limits &limits) {
  auto outcome = compiler.compile({.input = kernel,
                                   .lastStage = frontEndStage.str(),
                                   .print = KernelJob::Print::Trace},
                                  limits);
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  return std::move(outcome->output);
}

Expected<KernelReduction> reduceKernel(Compiler &compiler, ScriptEditor &editor,
                                       const Baseline &baseline,
                                       const SizedScript &input,
                                       const KernelReductionSettings &settings,
                                       Observer &observer) {
  auto reduction =
      Reducer(compiler, editor, baseline, input, settings, observer).run();
  observer.onSearchEnd();
  return reduction;
}

} // namespace trireduce
