#include "corpus/triage/Recheck.h"

#include "corpus/triage/InputFailures.h"
#include "pipeline/input/Consent.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

namespace trireduce {
namespace {

StringRef resultOf(const BatchReplay &replay, const Bucket &bucket) {
  StringRef kind = bucket.first.kind;
  if (!replay.failure && !replay.compiler.mayHaveAssertions &&
      (kind == nameOf(Failure::Kind::Assertion) ||
       kind == nameOf(Failure::Kind::Unreachable)))
    return "cannot-replay";
  if (!replay.failure)
    return replay.status();
  // Messages change between releases more often than bugs do.
  bool isSame =
      Problem::of(replay.failure).bucket() == bucket.reduced->failureBucket ||
      replay.failure.pass == bucket.reduced->pass;
  return isSame ? "fails" : "different";
}

class Rechecker {
public:
  Rechecker(const Store &store, const BatchSettings &settings,
            Observer &observer)
      : unread(observer), store(store), settings(settings), observer(observer),
        compilers(CompilerCache::Workload::Batch, observer) {}

  /// Several threads call this at once.
  TriagedInput replay(const Reduced &reduced) {
    std::string path = store.reproducerPathOf(reduced);
    Setup setup;
    if (Error error = setupFor(reduced, path, settings.setup).moveInto(setup))
      return {{path}, takeReport(std::move(error))};
    std::vector<CompilerChoice> choices = settings.compilers;
    for (CompilerChoice &choice : choices)
      choice.allowUnregistered |= reduced.allowsUnregistered;
    TriagedInput input = TriagedInput::read(path, choices.at(0), setup);
    // A Triton says nothing of another compiler's bugs.
    const std::vector<ExtractedReproducer> &found =
        input.loaded.input.reproducers;
    if (choices[0].python.empty() ||
        (!found.empty() && found[0].reproducer.needsTriton()))
      input.replay(choices, setup, compilers, observer);
    return input;
  }

  Error record(const Bucket &bucket, const TriagedInput &input) {
    if (isMachinesFault(input.error))
      shortage = input.error;
    else if (input.error)
      unread.add(unreadPartsOf(input).at(0));
    for (const BatchReplay &replay : input.replays) {
      if (wasInterrupted())
        return interrupted();
      if (isMachinesFault(replay.error)) {
        shortage = replay.error;
        continue;
      }
      Checked checked{settings.versionOf(replay.compiler),
                      resultOf(replay, bucket).str()};
      if (!replay.compiler.name.empty())
        if (Error error =
                compilers.buildOf(replay.compiler).moveInto(checked.build))
          return error;
      checked.leavesState =
          &replay != &input.replays.back() ||
          (checked.result == "passes" && bucket.reduced->isFlaky);
      observer.onProgress(
          bucket.id + " on " + checked.compiler + ": " + checked.result +
          (replay.error ? " (" + printable(replay.error->message, 240) + ")"
                        : ""));
      if (Error error = store.addNote(Event::now(bucket.id, checked)))
        return error;
    }
    return Error::success();
  }

  /// What the machine lacked for some bucket, if anything.
  std::optional<ErrorReport> shortage;
  UnreadList unread;

private:
  const Store &store;
  const BatchSettings &settings;
  Observer &observer;
  CompilerCache compilers;
};

} // namespace

Expected<Setup> setupFor(const Reduced &reduced, StringRef path, Setup given) {
  if (given.limits.megabytes == Limits().megabytes && reduced.megabytes > 0)
    given.limits.megabytes = reduced.megabytes;
  if (!given.limits.seconds)
    given.limits.seconds = reduced.timeout;
  auto [oracle, device] = StringRef(reduced.oracle).split(Reduced::onDevice);
  std::optional<DeviceKind> kind =
      device.empty() ? DeviceKind::Cpu : deviceNamed(device);
  given.oracle = kind ? findOracle(oracle) : nullptr;
  given.device = kind.value_or(DeviceKind::Cpu);
  given.settings = {reduced.target, reduced.compileOptions,
                    reduced.environment};
  // Another oracle could find that it passes.
  if (!given.oracle && !reduced.oracle.empty())
    return missing(path + " needs the oracle " + reduced.oracle +
                   ". Upgrade tri-reduce.");
  // A store may have come from anyone.
  if (SideEffect effect = findSideEffect(given.settings);
      effect && !given.trustsPassOptions)
    return asRejection(withContext(path, needsConsent(*effect)));
  return given;
}

Expected<RecheckResult> recheck(const RecheckRequest &request,
                                Observer &observer) {
  // Damage is told of when the store is published.
  Observer silent;
  auto store = openStore(request.store, /*create=*/false);
  auto buckets = store ? store->buckets(silent) : store.takeError();
  if (!buckets)
    return buckets.takeError();
  Rechecker rechecker(*store, request.batch, observer);
  for (const Bucket &bucket : *buckets)
    if (bucket.scripted && !bucket.reduced)
      rechecker.unread.add({store->pathOf(bucket.scripted->path()),
                            bucket.id +
                                " is not checked: it has only a script, "
                                "which is never run unasked"});
  std::erase_if(*buckets, [](const Bucket &bucket) { return !bucket.reduced; });
  size_t recorded = 0;
  if (Error error = forEachInOrder(
          request.batch.jobs,
          [&](size_t index) { return index < buckets->size(); },
          [&](size_t index) {
            return rechecker.replay(*(*buckets)[index].reduced);
          },
          [&](const TriagedInput &input) {
            return rechecker.record((*buckets)[recorded++], input);
          }))
    return error;
  if (rechecker.shortage)
    observer.onWarning("some buckets were not checked: " +
                       rechecker.shortage->message);
  auto summary = publish(*store, request.store, observer,
                         std::move(rechecker.unread.entries));
  if (!summary)
    return summary.takeError();
  return RecheckResult{std::move(*summary), !rechecker.shortage};
}

} // namespace trireduce
