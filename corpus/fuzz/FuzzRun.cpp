#include "corpus/fuzz/FuzzRun.h"

#include "support/Interrupt.h"
#include "support/Regex.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace trireduce {
namespace {

constexpr double trialSeconds = 10;
/// This much is set aside for each bucket that has to be explained, up to a
/// share of the whole time.
constexpr double secondsToExplain = 5, mostForExplaining = 0.2;

} // namespace

FuzzRun::FuzzRun(const FuzzRequest &request, Observer &observer)
    : request(request), settings(request.batch), observer(observer),
      unread(observer), compilers(CompilerCache::Workload::OneInput, observer) {
}

Error FuzzRun::openStore() {
  std::vector<std::tuple<int64_t, Triggered, std::string>> triggers;
  auto visit = [&](const Bucket &bucket) {
    for (const auto &[signature, noted] : bucket.triggers)
      triggers.emplace_back(noted.first, Triggered{signature, noted.second},
                            bucket.id);
    if (bucket.explained)
      explained.insert(bucket.aliases.begin(), bucket.aliases.end());
  };
  auto opened =
      Intake::open(request.store, settings, compilers, observer, visit);
  if (!opened)
    return opened.takeError();
  intake.emplace(std::move(*opened));
  // Damage is told of when the store is published.
  Observer silent;
  if (Error error =
          request.measuresCoverage
              ? intake->store.coverage(silent).moveInto(earlierCoverage)
              : Error::success())
    return error;
  int64_t horizon = INT64_MAX;
  for (const BuildCoverage &build : earlierCoverage)
    for (const CoverageRecord &record : build.records)
      if (request.maxRounds && record.seed == settings.setup.seed)
        horizon = std::min(horizon, record.started);
  for (BuildCoverage &build : earlierCoverage) {
    std::erase_if(build.records, [&](const CoverageRecord &record) {
      return record.time >= horizon;
    });
    for (const CoverageRecord &record : build.records)
      earlierInputs += record.kept.size();
  }
  for (auto &[time, trigger, bucket] : triggers)
    if (time < horizon)
      earlierTriggers.emplace_back(std::move(trigger), std::move(bucket));
  return Error::success();
}

Random FuzzRun::randomFor(uint64_t round, StringRef purpose) const {
  return Random(llvm::xxh3_64bits(
      std::to_string(settings.setup.seed) + "/" + std::to_string(round) +
      purpose.str() +
      (earlierInputs > 0 ? "/" + std::to_string(earlierInputs) : "")));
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
      R"((?i)\bunsupported\b|\b(?:not|only) (?:\w+ )?(?:support|implement)|\bNYI\b|\bsupports? only\b|\bunimplemented\b|requires num_warps|conversion requires|cannot summarize|at the moment)";
  return (failure.isDiagnostic() || failure.kind == Failure::Kind::Codegen) &&
         refusal.matches(failure.message);
}

} // namespace trireduce
