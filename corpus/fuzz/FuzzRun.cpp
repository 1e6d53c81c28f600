#include "corpus/fuzz/FuzzRun.h"

#include "support/Interrupt.h"
#include "support/Regex.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

constexpr double trialSeconds = 10;
/// This much is set aside for each bucket that has to be explained, up to a
/// share of the whole time.
constexpr double secondsToExplain = 8, mostForExplaining = 0.2;

} // namespace

FuzzRun::FuzzRun(const FuzzRequest &request, Observer &observer)
    : request(request), settings(request.batch), observer(observer),
      unread(observer), compilers(CompilerCache::Workload::OneInput, observer) {
}

Error FuzzRun::openStore() {
  auto opened = Intake::open(request.store, settings, compilers, observer);
  if (!opened)
    return opened.takeError();
  intake.emplace(std::move(*opened));
  // Damage is told of when the store is published.
  Observer silent;
  if (Error error = intake->store.buckets(silent).moveInto(earlierBuckets))
    return error;
  for (const Bucket &bucket : earlierBuckets)
    if (bucket.explained) {
      explained.insert(bucket.id);
      explained.insert(bucket.aliases.begin(), bucket.aliases.end());
    }
  return Error::success();
}

std::optional<double> FuzzRun::secondsLeft() const {
  return request.maxSeconds
             ? std::optional(*request.maxSeconds - stopwatch.seconds())
             : std::nullopt;
}

bool FuzzRun::isOver() const {
  return wasInterrupted() || secondsLeft().value_or(0) < 0;
}

bool FuzzRun::isSearchOver() const {
  double needed = secondsToExplain * static_cast<double>(unexplainedFinds);
  return wasInterrupted() ||
         (request.maxSeconds &&
          secondsLeft() <
              std::min(needed, mostForExplaining * *request.maxSeconds));
}

Limits FuzzRun::limits() const {
  const TrialLimits &given = settings.setup.limits;
  return {given.seconds.value_or(trialSeconds), given.megabytes,
          [this] { return isSearchOver(); }};
}

Whereabouts FuzzRun::whereaboutsOf(uint64_t round, bool isGenerated) const {
  uint64_t seed = settings.setup.seed;
  return {.origin =
              llvm::formatv("fuzz {0}--seed {1}, round {2}",
                            isGenerated ? "--generate " : "", seed, round),
          .fuzzed = FuzzOrigin{seed, round, isGenerated}};
}

Setup FuzzRun::setupFor(const Failure &failure, DeviceKind device) const {
  const Setup &given = settings.setup;
  Setup own{.trustsPassOptions = true,
            .oracle = failure.isMiscompile()
                          ? &oracleFor(OracleStage::Comparison)
                          : nullptr,
            .device = failure.isMiscompile() ? device : DeviceKind::Cpu,
            .seed = given.seed,
            .limits = given.limits};
  if (failure.kind == Failure::Kind::Hang)
    own.limits.seconds = limits().seconds;
  return own;
}

void FuzzRun::noteFind(const std::string &bucket, const Failure &failure,
                       const std::string &script) {
  if (!finds.try_emplace(bucket, script).second)
    return;
  observer.onProgress("Found " + bucket + ": " +
                      printable(failure.headline(), 160));
  if (request.explains && settings.reduces && !explained.contains(bucket))
    ++unexplainedFinds;
}

void FuzzRun::noteUnstored(const Whereabouts &where, const Failure &failure) {
  unread.add(
      {where.origin, "the run ended before a failure of round " +
                         std::to_string(where.fuzzed.value().round) +
                         " was stored: " + printable(failure.headline(), 160)});
}

bool isUnsupported(const Failure &failure) {
  static const Regex refusal =
      R"((?i)\bunsupported\b|\b(?:not|only) (?:\w+ )?(?:support|implement)|\bNYI\b|\bsupports? only\b|\bunimplemented\b|requires num_warps|cannot summarize)";
  return (failure.isDiagnostic() || failure.kind == Failure::Kind::Codegen) &&
         refusal.matches(failure.message);
}

} // namespace trireduce
