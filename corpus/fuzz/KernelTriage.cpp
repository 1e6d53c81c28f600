#include "corpus/fuzz/KernelTriage.h"

#include "corpus/fuzz/StoreKernel.h"

namespace trireduce {

KernelTriage::KernelTriage(FuzzRun &run, const Compiler::Info &compiler,
                           const KernelJudge &judge, Planner &planner)
    : run(run), compiler(compiler), judge(judge), planner(planner) {
  for (const auto &[trigger, bucket] : run.earlierTriggers) {
    planner.avoidance.learn(trigger.signature, featuresNamed(trigger.features));
    buckets[trigger.signature] = bucket;
  }
}

Error KernelTriage::take(ArrayRef<JudgedRecipe> kernels, uint64_t round) {
  // The kernels of a round are alike, so one of each way to fail will do.
  std::set<std::string> ways;
  for (const JudgedRecipe &one : kernels) {
    const Judgement &judgement = one.judgement;
    std::string signature = judgement.failure ? judgement.signature() : "";
    if (judgement.isInvalid() || isUnsupported(judgement.failure)) {
      if (Error error = learnRefusal(one, signature))
        return error;
    } else if (judgement.failure && ways.insert(signature).second) {
      if (Error error = store(one, signature, round))
        return error;
    }
    planner.avoidance.observe(one.recipe, signature);
  }
  return Error::success();
}

Expected<Recipe> KernelTriage::reduce(const JudgedRecipe &failed) const {
  Stopwatch stopwatch;
  auto shouldStop = [&] {
    return run.isOver() || stopwatch.seconds() > run.settings.reduceSeconds;
  };
  return reduceRecipe(failed, judge,
                      {run.settings.setup.settings, run.limits(),
                       run.settings.jobs, shouldStop});
}

Error KernelTriage::learnRefusal(const JudgedRecipe &refused,
                                 const std::string &signature) {
  // Finding the trigger of a rare one would cost more than it saves.
  constexpr size_t hitsToLearnFrom = 4;
  if (++refusals[signature] != hitsToLearnFrom || run.isSearchOver())
    return Error::success();
  auto least = reduce(refused);
  if (least)
    planner.avoidance.learn(signature, least->features());
  return least.takeError();
}

Expected<JudgedRecipe>
KernelTriage::findLeast(const JudgedRecipe &failed) const {
  auto least = reduce(failed);
  if (!least)
    return least.takeError();
  KernelJudge::Trial trial{failed.depth(), withPatience(run.limits()),
                           Isolation::Forked};
  trial.limits.cancelled = [this] { return run.isOver(); };
  // The least one may be wrong through another pass.
  Judgement judgement;
  for (const Recipe &recipe : {*least, failed.recipe}) {
    GeneratedKernel kernel =
        GeneratedKernel::of(recipe, run.settings.setup.settings);
    if (Error error =
            judge.judge(KernelJudge::testCaseOf(kernel, trial.depth), trial)
                .moveInto(judgement))
      return error;
    if (judgement.signature() == failed.judgement.signature())
      return JudgedRecipe{recipe, std::move(judgement)};
    // An endless loop does not end once the kernel is smaller.
    if (failed.judgement.failure.kind == Failure::Kind::Hang)
      return notRepeated("a smaller kernel ends, so it may only be slow");
  }
  return notRepeated("in a new worker, it ends in " +
                     judgement.failure.headline());
}

Error KernelTriage::store(const JudgedRecipe &failed,
                          const std::string &signature, uint64_t round) {
  auto kernelOf = [&](const JudgedRecipe &one) {
    return FailedKernel{
        GeneratedKernel::of(one.recipe, run.settings.setup.settings),
        one.judgement, compiler, round};
  };
  if (auto known = buckets.find(signature); known != buckets.end())
    return countIn(known->second, kernelOf(failed), run);
  // Each of a hang's three reductions takes all the time that it may.
  constexpr double leastReductionsInRun = 30;
  bool isTooCostly = failed.judgement.failure.kind == Failure::Kind::Hang &&
                     run.request.maxSeconds &&
                     *run.request.maxSeconds <
                         leastReductionsInRun * run.settings.reduceSeconds;
  if (!run.settings.reduces || run.isOver() || isTooCostly)
    return storeWhole(kernelOf(failed), run);

  auto least = findLeast(failed);
  auto bucket = least ? storeReduced(kernelOf(*least), run) : least.takeError();
  if (!bucket) {
    ErrorReport why = takeReport(bucket.takeError());
    if (!why.isRejection && why.code != ExitCode::Interrupted)
      return why.toError();
    if (run.isOver())
      return storeWhole(kernelOf(failed), run);
    std::string origin = run.whereaboutsOf(round, /*isGenerated=*/true).origin;
    run.unread.add(
        {origin, origin + " is not stored: " +
                     printable(failed.judgement.failure.headline(), 160) +
                     ", but " + printable(why.message, 240)});
    return Error::success();
  }
  buckets[signature] = *bucket;
  FeatureSet trigger = least->recipe.features();
  planner.noteBug(least->recipe, failed.depth());
  planner.avoidance.learn(signature, trigger);
  // Without this note, the next run takes up a reduction that was cut short.
  if (run.isOver())
    return Error::success();
  return run.intake->store.addNote(
      Event::now(*bucket, Triggered{signature, namesOf(trigger)}));
}

} // namespace trireduce
