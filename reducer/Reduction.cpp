#include "reducer/Reduction.h"

#include "pipeline/ir/Parser.h"
#include "reducer/Search.h"
#include "support/Interrupt.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

class Reducer {
public:
  Reducer(Compiler &compiler, Oracle &oracle, const Failure &failure,
          const ReductionSettings &settings)
      : compiler(compiler), oracle(oracle), failure(failure),
        settings(settings), translator(compiler, [this] { return limits(); }),
        trials(oracle, settings.jobs,
               {[this] { return poll(); },
                [this](const Candidate &candidate, const Failure &other) {
                  finds.note(candidate, other, status.size);
                }}) {}

  Expected<Reduction> run(const Reproducer &input,
                          ArrayRef<Pipeline> equivalents) {
    Candidate best = Candidate::opaque(input);
    reduction.before = status.size = best.size;
    for (const Pipeline &pipeline : equivalents)
      if (tryInstead(best, Candidate::opaque({input.ir, pipeline})))
        break;
    history.push_back(best.reproducer);
    best = search(std::move(best));
    reduction.neededPasses = best.reproducer.pipeline;
    if (!settings.passesOnly)
      if (Error error = reduceIr(best))
        return error;
    if (Error error = conclude(std::move(best)))
      return error;
    if (settings.keepsFinds && !wasInterrupted())
      reduction.finds = finds.verified(compiler, translator, limits());
    reduction.trials = trials.count();
    reduction.compilerSeconds = trials.compilerSeconds();
    reduction.stoppedEarly = trials.stopped();
    return std::move(reduction);
  }

private:
  Limits limits() const {
    return {oracle.timeLimit(), settings.megabytes, settings.shouldStop};
  }

  bool poll() {
    status.trials = trials.count();
    settings.onStatus(status);
    return settings.shouldStop();
  }

  /// Replaces `best` with `other` if that is interesting, smaller or not.
  bool tryInstead(Candidate &best, Candidate other) {
    std::optional<Candidate> next = std::move(other);
    auto winner = trials.firstInteresting(
        [&] { return std::exchange(next, std::nullopt); });
    if (winner)
      best = std::move(winner->candidate);
    return winner.has_value();
  }

  Candidate search(Candidate start) {
    std::vector<Move> moves = settings.moves;
    if (!start.module.root)
      std::erase_if(moves, [](const Move &move) { return !move.leavesIr; });
    status.size = start.size;
    return Search{
        .trials = trials,
        .moves = moves,
        .failure = failure,
        .compile = std::bind_front(&Translator::compile, &translator),
        .knowsDefaults = compiler.info().knowsDefaults,
        .onMove = [&](const Move &move) { status.move = move.name; },
        .onSmaller =
            [&](const Candidate &best) {
              status.size = best.size;
              history.push_back(best.reproducer);
            },
    }
        .run(std::move(start));
  }

  Expected<Candidate> editable(const Reproducer &reproducer) {
    auto module = translator.read(reproducer.ir);
    if (!module)
      return module.takeError();
    return Candidate::of(std::move(*module), reproducer.pipeline);
  }

  Error reduceIr(Candidate &best) {
    auto generic = editable(best.reproducer);
    if (!generic) {
      ErrorReport report = takeReport(generic.takeError());
      if (report.code != ExitCode::Interrupted)
        reduction.notes.push_back("the IR is not reduced: " + report.message);
      return Error::success();
    }
    reduction.before.ops = best.size.ops = generic->size.ops;
    if (tryInstead(best, std::move(*generic)))
      best = search(std::move(best));
    else if (!trials.stopped())
      reduction.notes.emplace_back(
          "the IR is not reduced: it no longer fails once the compiler has "
          "printed it in generic form and read it back");
    return trials.takeError();
  }

  /// Makes `best` the result, if the oracle confirms it as it will be written.
  Expected<bool> confirm(const Reproducer &best) {
    Reproducer written = best;
    if (!settings.passesOnly || isBytecode(best.ir)) {
      auto custom = translator.write(best.ir);
      if (!custom)
        return custom.takeError();
      written.ir = std::move(*custom);
    }
    auto read = Reproducer::parse(written.str());
    if (!read)
      return read.takeError();
    auto verdict = oracle.confirm(*read);
    if (!verdict)
      return verdict.takeError();
    if (verdict->interesting) {
      reduction.result = std::move(written);
      reduction.confirmation = std::move(*verdict);
    }
    return verdict->interesting;
  }

  /// The last step of the search that still holds, by bisection.
  Expected<Candidate> lastConfirmed() {
    size_t good = 0, bad = history.size() - 1;
    // The steps that went wrong are most often the last few.
    for (size_t stride = 1; bad - good > 1; stride *= 2) {
      size_t probe = std::max((good + bad) / 2, bad - std::min(stride, bad));
      auto holds = confirm(history[probe]);
      if (!holds)
        return holds.takeError();
      (*holds ? good : bad) = probe;
    }
    history.resize(good + 1);
    if (settings.passesOnly)
      return Candidate::opaque(history[good]);
    return editable(history[good]);
  }

  Error conclude(Candidate best) {
    for (bool searchesOn = true;;) {
      if (Error error = trials.takeError())
        return error;
      auto holds = confirm(best.reproducer);
      if (!holds)
        return holds.takeError();
      if (*holds)
        break;
      if (!searchesOn)
        return makeError(ExitCode::Negative,
                         "the input fails in a warm worker, but not in a new "
                         "process, so nothing was written. Try --opt with a "
                         "build that has assertions or sanitizers.");
      auto earlier = lastConfirmed();
      if (!earlier)
        return earlier.takeError();
      best = std::move(*earlier);
      trials.distrustAccepted();
      searchesOn = oracle.tighten();
      if (searchesOn)
        best = search(std::move(best));
      else
        reduction.notes.emplace_back(
            "smaller candidates failed in trials but not in a new process, so "
            "this is the smallest that does");
    }
    reduction.after = best.size;
    reduction.module = std::move(best.module);
    return Error::success();
  }

  Compiler &compiler;
  Oracle &oracle;
  const Failure &failure;
  const ReductionSettings &settings;
  Translator translator;
  Finds finds;
  Status status;
  /// Every candidate that was accepted, in order.
  std::vector<Reproducer> history;
  Reduction reduction;
  Trials trials;
};

} // namespace

Expected<Reduction> reduce(Compiler &compiler, Oracle &oracle,
                           const Reproducer &input, const Failure &failure,
                           ArrayRef<Pipeline> equivalents,
                           const ReductionSettings &settings) {
  return Reducer(compiler, oracle, failure, settings).run(input, equivalents);
}

} // namespace trireduce
