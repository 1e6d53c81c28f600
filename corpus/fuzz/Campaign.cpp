#include "corpus/fuzz/Campaign.h"

#include "corpus/fuzz/ExplainFinds.h"
#include "corpus/fuzz/Strategy.h"
#include "support/Parallel.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

constexpr double progressSeconds = 10, flushSeconds = 60;
constexpr size_t maxRefusedRounds = 100;
/// A round knows of all but this many of the rounds before it. The number is
/// fixed, so that a run does not depend on its jobs or on their timing.
constexpr size_t roundsAhead = 32;

class Campaign {
public:
  Campaign(const FuzzRequest &request, Observer &observer)
      : request(request), observer(observer), run(request, observer) {}

  Expected<FuzzResult> fuzz() {
    if (Error error = begin())
      return error;
    if (Error error = unlessInterrupted(
            forEachPlanned<Finished>(request.batch.jobs, roundsAhead,
                                     std::bind_front(&Campaign::plan, this),
                                     std::bind_front(&Campaign::take, this))))
      return error;
    if (Error error = flush())
      return error;
    showProgress();
    if (counts.made == 0 && !refusals.empty())
      return badInput("no round could run. See the warnings above.");
    if (counts.valid == 0 && counts.made > 0 && request.generates)
      return badInput("the front end has turned down every kernel. Check "
                      "--target and --compile-option; -v says why.");
    if (Error error = unlessInterrupted(explainFinds(run)))
      return error;
    auto summary = publish(run.intake->store, request.store, observer,
                           std::move(run.unread.entries));
    if (!summary)
      return summary.takeError();
    if (run.intake->shortage)
      return withContext("some failures were not stored",
                         run.intake->shortage->toError());
    return FuzzResult{std::move(*summary), counts};
  }

private:
  struct Source {
    std::unique_ptr<Strategy> strategy;
    std::optional<Guide> guide;
  };

  struct Finished {
    uint64_t number;
    Source &source;
    Round round;
  };

  Error begin() {
    for (auto [isWanted, create] :
         {std::pair(!request.seedPaths.empty(), &createMutating),
          {request.generates, createGenerating}})
      if (isWanted)
        if (Error error = create(run).moveInto(sources.emplace_back().strategy))
          return error;
    if (Error error = run.openStore())
      return error;
    for (Source &source : sources) {
      source.strategy->begin();
      if (Error error =
              request.measuresCoverage ? openGuide(source) : Error::success())
        return error;
    }
    return Error::success();
  }

  Error openGuide(Source &source) {
    const Strategy &strategy = *source.strategy;
    const Compiler::Info &compiler = strategy.compiler().info();
    if (compiler.library.empty()) {
      observer.onProgress(
          "Coverage needs a Triton wheel, so this run is blind.");
      return Error::success();
    }
    auto guide = Guide::open(run, compiler, strategy.generates(),
                             std::bind_front(&Strategy::canUse, &strategy));
    if (guide)
      source.guide.emplace(std::move(*guide));
    else if (guide.errorIsA<Rejection>())
      observer.onWarning("this run is blind, since there is no coverage of " +
                         compiler.library + ": " +
                         takeReport(guide.takeError()).message);
    return guide.takeError();
  }

  std::function<Finished()> plan(size_t index) {
    const Shard &shard = request.batch.shard;
    uint64_t number = index * shard.count + shard.index - 1;
    if (run.isSearchOver() || number >= request.maxRounds.value_or(UINT64_MAX))
      return nullptr;
    Source &source = sources[index % sources.size()];
    std::shared_ptr<const BreakpointPlan> breakpoints;
    if (source.guide)
      if (Error error = source.guide->breakpoints().moveInto(breakpoints))
        return [&source, number, why = takeReport(std::move(error))] {
          return Finished{number, source, {.error = why}};
        };
    Guide *guide = source.guide && request.isGuided ? &*source.guide : nullptr;
    return [&source, number, breakpoints,
            work = source.strategy->plan(number, guide)] {
      return Finished{number, source,
                      work(breakpoints ? &breakpoints->forJob() : nullptr)};
    };
  }

  Error take(Finished &finished) {
    Round &round = finished.round;
    // One target may refuse an option that the others take.
    if (round.error && !run.isSearchOver()) {
      if (round.error->code != ExitCode::BadInput ||
          (counts.made == 0 && counts.rounds >= maxRefusedRounds))
        return round.error->toError();
      if (refusals.insert(round.error->message).second)
        observer.onWarning("some rounds are skipped: " + round.error->message);
    }
    // The search may have ended before the round began.
    if (round.counts.made > 0 || !run.isSearchOver())
      counts.add(round.counts);
    for (const std::string &line : round.details)
      observer.onDetail("Round " + Twine(finished.number) + ": " + line);
    if (std::optional<Guide> &guide = finished.source.guide)
      for (const Reach &reach : round.reaches)
        if (Error error = guide->add(reach))
          return error;
    if (Error error = round.storeFailures())
      return error;
    if (run.stopwatch.seconds() - shownAt > progressSeconds)
      showProgress();
    return run.stopwatch.seconds() - flushedAt > flushSeconds
               ? flush()
               : Error::success();
  }

  Error flush() {
    flushedAt = run.stopwatch.seconds();
    for (Source &source : sources)
      if (Error error = source.guide ? source.guide->flush() : Error::success())
        return error;
    return Error::success();
  }

  void showProgress() {
    shownAt = run.stopwatch.seconds();
    size_t lines = 0;
    for (const Source &source : sources)
      lines = std::max(lines, source.guide ? source.guide->linesReached() : 0);
    observer.onProgress(llvm::formatv(
        "{0,5:F0} s  {1} ({2:F0}/s), {3} failed in {4}{5}", shownAt,
        countOf(counts.valid, "valid input"),
        static_cast<double>(counts.valid) / shownAt, counts.failed,
        countOf(run.finds.size(), "bucket"),
        lines > 0 ? ", " + countOf(lines, "line") + " reached" : ""));
  }

  const FuzzRequest &request;
  Observer &observer;
  FuzzRun run;
  std::deque<Source> sources;
  /// Why rounds were skipped.
  std::set<std::string> refusals;
  FuzzCounts counts;
  double shownAt = 0, flushedAt = 0;
};

Error check(const FuzzRequest &request) {
  const Setup &setup = request.batch.setup;
  bool mutates = !request.seedPaths.empty();
  if (!mutates && !request.generates)
    return badInput("there is nothing to fuzz. Give seeds, or --generate.");
  if (const OracleKind *oracle = setup.oracle;
      oracle && (!canFuzzWith(*oracle) ||
                 (mutates && oracle->stage == OracleStage::Codegen)))
    return badInput("the fuzzer cannot use the oracle " + oracle->name +
                    (mutates ? " on seeds." : "."));
  if (!mutates && (setup.pipeline || request.shufflesPasses))
    return badInput(
        "a generated kernel goes through Triton's own stages. Leave "
        "out --pipeline and --shuffle-passes, or give seeds.");
  return mutates || setup.oracle ? setup.check() : Error::success();
}

} // namespace

bool canFuzzWith(const OracleKind &oracle) {
  return oracle.stage != OracleStage::Run;
}

Expected<FuzzResult> fuzz(const FuzzRequest &request, Observer &observer) {
  if (Error error = check(request))
    return error;
  return Campaign(request, observer).fuzz();
}

} // namespace trireduce
