#include "corpus/triage/Intake.h"

#include "corpus/triage/Identity.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

std::string causeOf(const Problem &problem) {
  return printable(problem.cause, 990);
}

Seen sightingOf(const Problem &problem, std::string path, Whereabouts where) {
  return {.path = std::move(path),
          .stage = nameOf(problem.stage).str(),
          .kind = problem.failure ? nameOf(problem.failure.kind).str() : "",
          .pass = problem.failure.pass,
          .cause = causeOf(problem),
          .where = std::move(where)};
}

std::string keyOfSighting(const InputKey &key, const std::string &identity,
                          const std::string &build) {
  return shortHash(key.hash + identity + build, 16);
}

/// Returns the key that a failure's sighting has if it is not replayed.
std::string keyOfLogged(const InputKey &key, const Problem &logged) {
  return keyOfSighting(key, bucketOf(logged), /*build=*/"");
}

/// Returns whether an earlier sighting of an input is of `problem`, which may
/// have had another bucket then.
bool isSightingOf(const Event &event, const Problem &problem) {
  return StringRef(event.bucket).starts_with(problem.bucket()) ||
         event.bucket == problem.formerBucket ||
         std::get<Seen>(event.what).cause == causeOf(problem);
}

} // namespace

Expected<Intake> Intake::open(const StoreRequest &request,
                              const BatchSettings &settings,
                              CompilerCache &compilers, Observer &observer,
                              llvm::function_ref<void(const Bucket &)> visit) {
  // Damage is told of when the store is published, if it is still there then.
  Observer silent;
  auto store = openStore(request, /*create=*/true);
  auto buckets = store ? store->buckets(silent) : store.takeError();
  if (!buckets)
    return buckets.takeError();
  Intake intake(std::move(*store), settings, compilers, observer);
  for (Bucket &bucket : *buckets) {
    bucket.aliases.insert(bucket.id);
    if (visit)
      visit(bucket);
    if (!bucket.isNews())
      intake.urlsOfTold[bucket.id] = bucket.url;
    if (bucket.scripted && !bucket.scripted->isWhole)
      intake.scripted.insert(bucket.aliases.begin(), bucket.aliases.end());
    if (!bucket.reduced)
      continue;
    const Reduced &reduced = *bucket.reduced;
    for (const std::string &id : bucket.aliases) {
      intake.smallest[id] = reduced;
      intake.triesLeft[id] = reduced.isFinished() ? 0 : 1;
    }
  }
  return intake;
}

/// Looks for a sighting that a failure got in another way: with or without a
/// replay, or from an earlier release. If there is one, it sets `sightingKey`.
Error Intake::findEarlier(Arrival &arrival, InputKey &key,
                          std::string &sightingKey) {
  const InputFailure &failure = arrival.failure;
  const BatchReplay *replay =
      failure.replays.empty() ? nullptr : failure.replays[0];
  std::vector<std::string> candidates;
  if (failure.logged && replay) {
    candidates.push_back(keyOfLogged(key, *failure.logged));
  } else if (failure.logged) {
    auto replayed = store.findExaminations(keyOfLogged(key, *failure.logged));
    if (!replayed)
      return replayed.takeError();
    for (const Examined &one : *replayed)
      llvm::append_range(candidates, one.sightings);
  }
  if (!key.former.empty())
    candidates.push_back(key.former);
  for (const std::string &candidate : candidates) {
    std::optional<Event> event;
    if (Error error = store.findSighting(candidate).moveInto(event))
      return error;
    bool isFormer = candidate == key.former;
    if (!event ||
        ((replay || isFormer) && !isSightingOf(*event, failure.problem)))
      continue;
    if (const std::optional<std::string> &compiler =
            std::get<Seen>(event->what).compiler;
        replay && compiler && *compiler != settings.versionOf(replay->compiler))
      continue;
    arrival.bucket = event->bucket;
    arrival.isCounted = true;
    sightingKey = candidate;
    if (!isFormer)
      break;
    key.former.clear();
    return failure.problem.distinction().empty()
               ? Error::success()
               : inherit(bucketOf(failure.problem), event->bucket);
  }
  return Error::success();
}

/// Earlier releases kept the wrong results of all tests in one bucket. A test
/// that was among them is no news in a bucket of its own, and keeps its issue.
Error Intake::inherit(const std::string &bucket, const std::string &shared) {
  auto told = urlsOfTold.find(shared);
  if (told == urlsOfTold.end() || !urlsOfTold.try_emplace(bucket).second)
    return Error::success();
  if (!told->second.empty())
    return store.addNote(Event::now(bucket, Marked{told->second}));
  return store.addNote(Event::now(bucket, Reported()));
}

Error Intake::addFailure(Arrival arrival, InputKey &key, Result &result) {
  const InputFailure &failure = arrival.failure;
  std::vector<Checked> results;
  for (const BatchReplay *replay : failure.replays) {
    Checked &checked = results.emplace_back(
        Checked{settings.versionOf(replay->compiler), "fails"});
    if (Error error =
            compilers.buildOf(replay->compiler).moveInto(checked.build))
      return error;
  }
  std::string ownKey = keyOfSighting(key, failure.identity,
                                     results.empty() ? "" : results[0].build),
              sightingKey = ownKey;
  std::optional<Event> own;
  if (Error error = store.findSighting(ownKey).moveInto(own))
    return error;
  arrival.bucket = own ? own->bucket : bucketOf(failure.problem);
  arrival.isCounted = own.has_value();
  if (Error error =
          own ? Error::success() : findEarlier(arrival, key, sightingKey))
    return error;
  if (Error error = results.empty() ? Error::success() : reduce(arrival))
    return error;
  result.isDone &= arrival.isDone;
  result.wasCutShort |= arrival.wasCutShort;
  if (arrival.bucket.empty())
    return Error::success();
  if (wasInterrupted())
    return interrupted();
  result.buckets.push_back(arrival.bucket);
  result.sightingKeys.push_back(sightingKey);

  // A sighting tells of the first compiler that fails, and notes of the others.
  for (const Checked &checked : ArrayRef(results).drop_front(
           !results.empty() && sightingKey == ownKey ? 1 : 0))
    if (Error error = store.addNote(Event::now(arrival.bucket, checked)))
      return error;
  if (arrival.isCounted)
    return Error::success();
  const Problem &problem = failure.problem;
  Seen seen = sightingOf(problem, arrival.input.loaded.name, failure.where);
  if (!results.empty()) {
    seen.compiler = results[0].compiler;
    seen.build = results[0].build;
    seen.result = results[0].result;
  }
  if (const Problem *logged = failure.logged) {
    if (!logged->formerBucket.empty() && logged->bucket() == arrival.bucket)
      seen.formerBucket = logged->formerBucket;
    // A log names the class of a pass, where a replay names its flag.
    if (!results.empty() && !isGeneric(problem.failure) &&
        !logged->failure.pass.empty() && logged->bucket() != arrival.bucket &&
        compare(*logged, problem.failure) == Agreement::Same)
      seen.alias = logged->bucket();
  }
  // A later compiler may not replay it, and it must not count again then.
  if (!results.empty() && failure.logged && failure.logged->line > 0 &&
      key.isLasting)
    if (Error error = store.addExamination(keyOfLogged(key, *failure.logged),
                                           {.sightings = {ownKey}}))
      return error;
  return store.addSighting(ownKey, Event::now(arrival.bucket, std::move(seen)));
}

Error Intake::count(const std::string &bucket, const Failure &failure,
                    const Compiler::Info &compiler, Whereabouts where,
                    const InputKey &key) {
  std::string path = where.origin;
  Problem problem = Problem::of(failure);
  Seen seen = sightingOf(problem, path, std::move(where));
  seen.compiler = settings.versionOf(compiler);
  seen.result = "fails";
  if (Error error = compilers.buildOf(compiler).moveInto(seen.build))
    return error;
  std::string ownKey = keyOfSighting(key, problem.bucket(), *seen.build);
  auto earlier = store.findSighting(ownKey);
  if (!earlier || *earlier)
    return earlier.takeError();
  return store.addSighting(ownKey, Event::now(bucket, std::move(seen)));
}

Expected<Intake::Result> Intake::add(const TriagedInput &input,
                                     const InputKey &key,
                                     std::optional<double> secondsLeft) {
  Result result;
  auto noteShortage = [&](const std::optional<ErrorReport> &error) {
    if (!isMachinesFault(error))
      return;
    shortage = error;
    result.isDone = false;
  };
  noteShortage(input.error);
  for (const BatchReplay &replay : input.allReplays())
    noteShortage(replay.error);
  // The former key stands for one failure, so it is used up by the first.
  InputKey unused = key;
  for (const InputFailure &failure : failuresOf(input))
    if (Error error = addFailure({input, failure, secondsLeft}, unused, result))
      return error;
  return result;
}

} // namespace trireduce
