/// The reductions that an `Intake` makes, and how it saves them.

#include "corpus/triage/Identity.h"
#include "corpus/triage/Intake.h"
#include "support/Files.h"
#include "support/Interrupt.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {

Error Intake::noteForm(const std::string &bucket, const Reduction &reduction) {
  std::string form = reducedFormHash(reduction);
  return form.empty() || !forms.insert(bucket + form).second
             ? Error::success()
             : store.addNote(Event::now(bucket, Formed{form}));
}

Error Intake::save(const std::string &bucket, const ReduceResult &result,
                   StringRef inputName) {
  const Reduction &reduction = result.reduction;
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
  if (auto known = smallest.find(bucket);
      known != smallest.end() && known->second.size() <= reduced.size())
    return Error::success();
  smallest[bucket] = reduced;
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

Error Intake::addScript(const std::string &bucket, Scripted added,
                        StringRef text, StringRef report) {
  if (Error error =
          store.addFolder(bucket, shortHash(text, 12)).moveInto(added.folder))
    return error;
  if (Error error = writeFile(store.pathOf(added.path()), text))
    return error;
  if (Error error =
          writeFile(store.pathOf(added.folder) + "/report.md", report))
    return error;
  if (!added.isWhole)
    scripted.insert(bucket);
  return store.addNote(Event::now(bucket, std::move(added)));
}

Error Intake::reduce(Arrival &arrival) {
  const BatchReplay &replay = *arrival.failure.replays.at(0);
  std::string &bucket = arrival.bucket;
  bool splits = isGeneric(replay.failure) && !arrival.isCounted;
  // Another input of the bucket may be reduced where this one cannot.
  constexpr int tries = 3;
  int &left = triesLeft.try_emplace(bucket, tries).first->second;
  if (!settings.reduces || !replay.failure.isInPipeline() ||
      !replay.reproducer || (!splits && left == 0))
    return Error::success();
  LoadedInput loaded =
      arrival.input.partFor(*replay.reproducer, replay.failure);
  std::string hash =
      shortHash(bucket + loaded.input.reproducers[0].reproducer.str(), 16);
  if (auto known = reducedBefore.find(hash); known != reducedBefore.end()) {
    bucket = splits ? known->second : bucket;
    return Error::success();
  }

  const std::optional<double> &secondsLeft = arrival.secondsLeft;
  bool endsWithTheRun = secondsLeft && *secondsLeft < settings.reduceSeconds;
  BatchObserver details(observer, loaded.name);
  auto result = reduceLoaded(
      loaded, replay.choice, arrival.input.setup,
      {.keepsSideFailures = false,
       .jobs = settings.jobs,
       .maxSeconds = endsWithTheRun ? *secondsLeft : settings.reduceSeconds},
      /*output=*/"", compilers, details);
  if (result.errorIsA<Interruption>())
    return result.takeError();
  if (!result) {
    ErrorReport why = takeReport(result.takeError());
    observer.onWarning(loaded.name + " is not reduced: " + why.message);
    // Only what is the input's own fault would happen again.
    arrival.isDone = why.isRejection;
    if (isMachinesFault(why)) {
      shortage = why;
      bucket = splits ? "" : bucket;
      return Error::success();
    }
    left = std::max(left - 1, 0);
    reducedBefore[hash] = bucket;
    return Error::success();
  }
  left = 0;
  if (wasInterrupted())
    return interrupted();
  arrival.wasCutShort = result->reduction.stoppedEarly;
  if (!result->reduction.module.root && !arrival.wasCutShort) {
    observer.onWarning(loaded.name + " is not reduced but for its passes: " +
                       llvm::join(result->reduction.notes, "; "));
    arrival.isDone = false;
  }
  // Half a reduction depends on the clock, and so cannot name a bucket.
  if (splits && !result->reduction.stoppedEarly) {
    bucket = bucketOf(result->failure, result->reduction);
    if (Error error = noteForm(bucket, result->reduction))
      return error;
  } else if (splits && endsWithTheRun) {
    bucket.clear();
    arrival.isDone = false;
    return Error::success();
  }
  reducedBefore[hash] = bucket;
  return save(bucket, *result, loaded.name);
}

} // namespace trireduce
