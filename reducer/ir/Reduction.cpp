#include "reducer/ir/Reduction.h"

#include "reducer/ir/Lengthen.h"
#include "reducer/ir/RoundTripOracle.h"
#include "reducer/search/Search.h"
#include "support/Interrupt.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace trireduce {
namespace {

class Reducer {
public:
  Reducer(Compiler &compiler, Oracle &inner, const Failure &failure,
          const ReductionSettings &settings)
      : compiler(compiler), inner(inner),
        oracle(inner, compiler, settings.megabytes), failure(failure),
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
      if (isInteresting({input.ir, pipeline})) {
        best = Candidate::opaque({input.ir, pipeline});
        break;
      }
    history.push_back(best.reproducer);
    best = search(std::move(best));
    reduction.neededPasses = best.reproducer.pipeline;
    if (!settings.passesOnly)
      reduceIr(best);
    if (Error error = conclude(std::move(best)))
      return error;
    if (lostInGenericForm && reduction.after.ops == reduction.before.ops)
      reduction.notes.emplace_back(
          "the IR is not reduced: it no longer fails once the compiler has "
          "printed it in generic form and read it back");
    if (!reduction.confirmation.interesting)
      reduction.notes.emplace_back("the result failed in a trial, but there "
                                   "was no time to replay it in a new process");
    if (settings.keepsFinds && !settings.shouldStop())
      reduction.finds = finds.verified(compiler, translator, limits());
    reduction.trials = trials.count();
    reduction.compilerSeconds = trials.compilerSeconds();
    reduction.stoppedEarly = trials.stopped() || isOverdue();
    return std::move(reduction);
  }

private:
  Limits limits() {
    return {oracle.timeLimit(), settings.megabytes,
            [this] { return windingUp ? isOverdue() : settings.shouldStop(); }};
  }

  bool poll() {
    status.trials = trials.count();
    settings.onStatus(status);
    return settings.shouldStop();
  }

  bool isInteresting(const Reproducer &reproducer) {
    std::optional<Candidate> next = Candidate::opaque(reproducer);
    return trials
        .firstInteresting([&] { return std::exchange(next, std::nullopt); })
        .has_value();
  }

  Candidate search(Candidate start) {
    std::vector<Move> moves = settings.moves;
    if (!start.module.root)
      std::erase_if(moves,
                    [](const Move &move) { return !move.editsOnlyPipeline; });
    status.size = start.size;
    llvm::SaveAndRestore searching(windingUp, false);
    Search search{trials,
                  moves,
                  failure,
                  std::bind_front(&Translator::compile, &translator),
                  compiler.info().knowsOptionDefaults,
                  inner.runsCandidates()};
    search.onMove = [&](const Move &move) { status.move = move.name; };
    search.onSmaller = [&](const Candidate &best) {
      status.size = best.size;
      history.push_back(best.reproducer);
      settings.onBest(best.reproducer);
    };
    return search.run(std::move(start));
  }

  Candidate searchToEnd(Candidate start) {
    Candidate best = search(std::move(start));
    if (trials.nearMisses() == 0 || trials.stopped())
      return best;
    trials.forget(/*interesting=*/false);
    return oracle.loosen() ? search(std::move(best)) : best;
  }

  /// Whether the search was told to stop, and the time for winding up is over.
  bool isOverdue() {
    if (!sinceStop && settings.shouldStop())
      sinceStop.emplace();
    return isInterruptOverdue() ||
           (sinceStop && sinceStop->seconds() > graceSeconds);
  }

  Expected<Candidate> editable(const Reproducer &reproducer) {
    auto module = translator.read(reproducer.ir);
    if (!module)
      return module.takeError();
    inner.annotate(*module);
    return Candidate::of(std::move(*module), reproducer.pipeline);
  }

  void reduceIr(Candidate &best) {
    auto generic = editable(best.reproducer);
    if (!generic) {
      ErrorReport report = takeReport(generic.takeError());
      if (report.code != ExitCode::Interrupted)
        reduction.notes.push_back("the IR is not reduced: " + report.message);
      return;
    }
    reduction.before.ops = best.size.ops = generic->size.ops;
    if (isInteresting(generic->reproducer) ||
        failsAfterAll(generic->reproducer))
      best = searchToEnd(std::move(*generic));
    else
      lostInGenericForm = !trials.stopped();
  }

  /// A failure may be flaky though the first replays agreed, and one missed
  /// trial must not end the reduction. From here on, trials are repeated.
  bool failsAfterAll(const Reproducer &refused) {
    if (trials.stopped() || failure.kind == Failure::Kind::Hang ||
        inner.runsCandidates())
      return false;
    trials.forget(/*interesting=*/false);
    trials.forget(/*interesting=*/true);
    oracle.tighten();
    auto verdict =
        llvm::expectedToOptional(oracle.confirm(refused, settings.shouldStop));
    return verdict && verdict->interesting;
  }

  enum class Confirmed { Yes, No, NotInCustomForm };

  /// Makes `best` the result, if the oracle confirms it as it will be written.
  Expected<Confirmed> confirm(const Reproducer &best) {
    Reproducer written;
    if (Error error = inner.settle(best).moveInto(written))
      return error;
    if ((!settings.passesOnly && !writesAsHeld) || isBytecode(best.ir)) {
      // After a stop, there may be no time for the confirmation to read it.
      if (auto custom = customForm(written, /*readBack=*/settings.shouldStop()))
        written.ir = std::move(*custom);
      else if (!isOverdue())
        return Confirmed::NotInCustomForm;
    }
    auto read = Reproducer::parse(written.str());
    if (!read)
      return read.takeError();
    auto verdict = oracle.confirm(*read, [this] { return isOverdue(); });
    if (!(verdict && verdict->interesting) && isOverdue()) {
      llvm::consumeError(verdict.takeError());
      reduction.result = std::move(written);
      reduction.confirmation = {};
      return Confirmed::Yes;
    }
    if (!verdict)
      return verdict.takeError();
    if (verdict->interesting) {
      reduction.result = std::move(written);
      reduction.confirmation = std::move(*verdict);
      return Confirmed::Yes;
    }
    return verdict->failure.beforePasses ? Confirmed::NotInCustomForm
                                         : Confirmed::No;
  }

  /// The last step of the search that is confirmed, or else the input.
  Expected<Candidate> lastConfirmed() {
    size_t good = 0, bad = history.size() - 1;
    // The steps that went wrong are most often the last few.
    for (size_t stride = 1; bad - good > 1; stride *= 2) {
      size_t probe = std::max((good + bad) / 2, bad - std::min(stride, bad));
      auto confirmed = confirm(history[probe]);
      if (!confirmed)
        return confirmed.takeError();
      (*confirmed == Confirmed::Yes ? good : bad) = probe;
    }
    history.resize(good + 1);
    Candidate last = Candidate::opaque(history[good]);
    if (!settings.passesOnly)
      if (auto generic = llvm::expectedToOptional(editable(history[good]))) {
        // Its text stays the one that was confirmed.
        last.module = std::move(generic->module);
        last.size = generic->size;
      }
    return last;
  }

  /// Whether a longer form of `best` is confirmed. It then takes its place.
  Expected<bool> lengthen(Candidate &best) {
    if (failure.kind != Failure::Kind::Hang || !best.module.root)
      return false;
    for (ir::Module &variant : lengthened(best.module)) {
      Candidate longer =
          Candidate::of(std::move(variant), best.reproducer.pipeline);
      if (longer.size.ops >= reduction.before.ops)
        break;
      auto confirmed = confirm(longer.reproducer);
      if (!confirmed)
        return confirmed.takeError();
      if (*confirmed == Confirmed::Yes) {
        best = std::move(longer);
        return true;
      }
    }
    return false;
  }

  /// Makes trials as strict as the confirmation that just failed. False if they
  /// already are.
  bool tighten(Confirmed refusal) {
    trials.forget(/*interesting=*/true);
    if (refusal == Confirmed::NotInCustomForm)
      return oracle.switchOn();
    return oracle.tighten() || oracle.switchOn();
  }

  /// Confirms `best`. Failing that, it goes back to a step that holds, and
  /// searches on from there with stricter trials.
  Error conclude(Candidate best) {
    llvm::SaveAndRestore concluding(windingUp, true);
    for (bool lastResort = false;;) {
      if (Error error = trials.takeError()) {
        if (!wasInterrupted())
          return error;
        llvm::consumeError(std::move(error));
      }
      auto confirmed = confirm(best.reproducer);
      if (!confirmed)
        return confirmed.takeError();
      if (*confirmed == Confirmed::Yes)
        break;
      if (*confirmed == Confirmed::NotInCustomForm && !writesAsHeld &&
          !customForm(history[0], /*readBack=*/true) && !isOverdue()) {
        writesAsHeld = true;
        reduction.notes.emplace_back(
            "the result is in generic form: the compiler cannot print the "
            "input in custom form and read it back");
        continue;
      }
      auto mended = lengthen(best);
      if (!mended)
        return mended.takeError();
      if (*mended)
        break;
      if (lastResort)
        return makeError(ExitCode::Negative,
                         "the input fails in a warm worker, but not in a new "
                         "process. Try --opt with a "
                         "build that has assertions or sanitizers.");
      auto earlier = lastConfirmed();
      if (!earlier)
        return earlier.takeError();
      lastResort = !tighten(*confirmed);
      best = lastResort ? std::move(*earlier) : search(std::move(*earlier));
      if (lastResort)
        reduction.notes.emplace_back(
            "smaller candidates failed in trials but not in a new process, so "
            "this is the smallest that does");
    }
    reduction.after = best.size;
    reduction.module = std::move(best.module);
    return Error::success();
  }

  std::optional<std::string> customForm(const Reproducer &reproducer,
                                        bool readBack) {
    auto text = llvm::expectedToOptional(translator.write(reproducer.ir));
    if (text && readBack && !llvm::expectedToOptional(translator.write(*text)))
      return std::nullopt;
    return text;
  }

  Compiler &compiler;
  Oracle &inner;
  RoundTripOracle oracle;
  const Failure &failure;
  const ReductionSettings &settings;
  Translator translator;
  SideFailures finds;
  Status status;
  /// Every candidate that was accepted, in order.
  std::vector<Reproducer> history;
  bool writesAsHeld = false, lostInGenericForm = false;
  /// The compiler may then go on after a stop, until it is overdue.
  bool windingUp = false;
  std::optional<Stopwatch> sinceStop;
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
