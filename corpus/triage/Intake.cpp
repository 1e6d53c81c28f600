#include "corpus/triage/Intake.h"

#include "corpus/triage/Identity.h"
#include "support/Files.h"
#include "support/Interrupt.h"

namespace trireduce {

Expected<Intake> Intake::open(const StoreRequest &request,
                              const BatchSettings &settings,
                              CompilerCache &compilers, Observer &observer) {
  // Damage is told of when the store is published, if it is still there then.
  Observer silent;
  auto store = openStore(request, /*create=*/true);
  auto buckets = store ? store->buckets(silent) : store.takeError();
  if (!buckets)
    return buckets.takeError();
  Intake intake(std::move(*store), settings, compilers, observer);
  for (Bucket &bucket : *buckets) {
    bucket.aliases.insert(bucket.id);
    if (bucket.scripted)
      intake.scripted.insert(bucket.aliases.begin(), bucket.aliases.end());
    if (!bucket.reduced)
      continue;
    const Reduced &reduced = *bucket.reduced;
    for (const std::string &id : bucket.aliases) {
      intake.smallest[id] = {reduced.passes, reduced.ops, reduced.stoppedEarly};
      intake.triesLeft[id] = reduced.stoppedEarly ? 1 : 0;
    }
  }
  return intake;
}

Error Intake::noteForm(const std::string &bucket, const Reduction &reduction) {
  std::string form = reducedFormHash(reduction);
  return form.empty() || !forms.insert(bucket + form).second
             ? Error::success()
             : store.addNote(Event::now(bucket, Formed{form}));
}

Error Intake::save(const std::string &bucket, const ReduceResult &result,
                   StringRef inputName) {
  const Reduction &reduction = result.reduction;
  std::tuple size(reduction.after.passes, reduction.after.ops,
                  reduction.stoppedEarly);
  if (auto known = smallest.find(bucket);
      known != smallest.end() && known->second <= size)
    return Error::success();
  smallest[bucket] = size;

  const ReplayCommand &replay = result.replay;
  std::string text = reduction.result.reproducer.str();
  Reduced reduced{.passes = reduction.after.passes,
                  .ops = reduction.after.ops,
                  .bytes = text.size(),
                  .stoppedEarly = reduction.stoppedEarly,
                  .failureBucket = Problem::of(result.failure).bucket(),
                  .pass = result.failure.pass,
                  .isFlaky = result.inputRate.has_value(),
                  .megabytes = result.limits.megabytes,
                  .oracle = replay.oracle->name.str(),
                  .allowsUnregistered = llvm::is_contained(
                      replay.compiler.optCommand, unregisteredFlag)};
  if (isEmulator(replay.device))
    reduced.oracle += (Reduced::onDevice + nameOf(replay.device)).str();
  if (replay.oracle->stage == OracleStage::Codegen) {
    reduced.target = replay.settings.target;
    reduced.compileOptions = replay.settings.options;
  }
  // The tools that a path names run only after the passes.
  for (const auto &[variable, value] : replay.settings.environment)
    if (variable != searchPathVariable &&
        (!namesFile(value) || replay.oracle->stage == OracleStage::Codegen))
      reduced.environment[variable] = value;
  if (result.failure.kind == Failure::Kind::Hang)
    reduced.timeout = result.limits.seconds;
  std::string name =
      shortHash(text + (reduction.result.launch ? inputName.str() : ""), 12);
  if (Error error = store.addFolder(bucket, name).moveInto(reduced.folder))
    return error;
  if (Error error = reduction.result.write(store.reproducerPathOf(reduced)))
    return error;
  if (Error error = writeFile(store.pathOf(reduced.folder) + "/report.md",
                              result.report().markdown()))
    return error;
  return store.addNote(Event::now(bucket, std::move(reduced)));
}

Error Intake::addScript(const std::string &bucket, const ScriptResult &result) {
  const std::string &text = result.reduction.result.script;
  Scripted added{.tokens = result.reduction.tokensAfter};
  if (Error error =
          store.addFolder(bucket, shortHash(text, 12)).moveInto(added.folder))
    return error;
  if (Error error = writeFile(store.pathOf(added.path()), text))
    return error;
  if (Error error = writeFile(store.pathOf(added.folder) + "/report.md",
                              result.markdown()))
    return error;
  scripted.insert(bucket);
  return store.addNote(Event::now(bucket, std::move(added)));
}

Expected<std::string> Intake::bucketFor(const TriagedInput &input,
                                        const BatchReplay &replay,
                                        std::optional<double> secondsLeft) {
  const LoadedInput &loaded = input.loaded;
  std::string bucket = Problem::of(replay.failure).bucket();
  bool generic = isGeneric(replay.failure);
  // Another input of the bucket may be reduced where this one cannot.
  constexpr int tries = 3;
  int &left = triesLeft.try_emplace(bucket, tries).first->second;
  if (!settings.reduces || !replay.failure.isInPipeline() ||
      loaded.choices().empty() || (!generic && left == 0))
    return bucket;
  std::string hash =
      shortHash(bucket + loaded.choices().at(0)->reproducer.str(), 16);
  if (auto known = reducedBefore.find(hash); known != reducedBefore.end())
    return known->second;

  bool endsWithTheRun = secondsLeft && *secondsLeft < settings.reduceSeconds;
  BatchObserver details(observer, loaded.name);
  auto result = reduceLoaded(
      loaded, replay.choice, input.setup,
      {.keepsSideFailures = false,
       .jobs = settings.jobs,
       .maxSeconds = endsWithTheRun ? *secondsLeft : settings.reduceSeconds},
      /*output=*/"", compilers, details);
  if (result.errorIsA<Interruption>())
    return result.takeError();
  if (!result) {
    ErrorReport why = takeReport(result.takeError());
    observer.onWarning(loaded.name + " is not reduced: " + why.message);
    if (isMachinesFault(why)) {
      shortage = why;
      return noBucket.str();
    }
    left = std::max(left - 1, 0);
    return reducedBefore[hash] = bucket;
  }
  left = 0;
  if (wasInterrupted())
    return interrupted();
  // Half a reduction depends on the clock, and so cannot name a bucket.
  if (generic && !result->reduction.stoppedEarly) {
    bucket = bucketOf(result->failure, result->reduction);
    if (Error error = noteForm(bucket, result->reduction))
      return error;
  } else if (generic && endsWithTheRun) {
    return noBucket.str();
  }
  if (Error error = save(bucket, *result, loaded.name))
    return error;
  return reducedBefore[hash] = bucket;
}

Expected<std::string> Intake::add(const TriagedInput &input, StringRef key,
                                  std::optional<double> secondsLeft) {
  if (isMachinesFault(input.error)) {
    shortage = input.error;
    return noBucket.str();
  }
  for (const BatchReplay &attempt : input.replays)
    if (isMachinesFault(attempt.error))
      shortage = attempt.error;
  const BatchReplay *replay = input.failing();
  Problem problem =
      replay ? Problem::of(replay->failure) : input.loaded.diagnosis.lead();
  std::string bucket = problem.bucket();
  if (replay)
    if (Error error = bucketFor(input, *replay, secondsLeft).moveInto(bucket))
      return error;
  bool passes = std::ranges::any_of(input.replays, &BatchReplay::passes);
  if (bucket == noBucket && !input.loaded.input.reproducers.empty() &&
      (replay || !passes))
    return bucket;
  if (wasInterrupted())
    return interrupted();
  Seen seen{.path = input.loaded.name,
            .stage = nameOf(problem.stage).str(),
            .kind = problem.failure ? nameOf(problem.failure.kind).str() : "",
            .pass = problem.failure.pass,
            .cause = printable(problem.cause, 990)};
  if (replay) {
    seen.compiler = settings.versionOf(replay->compiler);
    seen.result = "fails";
  }
  if (Error error = store.addSighting(key, Event::now(bucket, std::move(seen))))
    return error;
  return bucket;
}

} // namespace trireduce
