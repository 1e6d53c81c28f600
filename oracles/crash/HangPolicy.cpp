#include "oracles/crash/HangPolicy.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace trireduce {
namespace {

/// A trial gets this many times what the current best takes, and no less than
/// the floor.
constexpr double slack = 10, floorSeconds = 1;

/// IR that is just slow enough for the limit is no hang on a faster machine. So
/// a result has to outlast the limit by this factor.
constexpr double hangMargin = 5;

/// The floors of the limit in the first two phases.
constexpr double quickSeconds = 0.03, shortSeconds = 0.2;

double limitAfter(double runSeconds) {
  return std::max(floorSeconds, slack * runSeconds);
}

} // namespace

HangPolicy::HangPolicy(std::optional<double> fixedSeconds,
                       double firstRunSeconds)
    : fixedSeconds(fixedSeconds),
      seconds(fixedSeconds.value_or(limitAfter(firstRunSeconds))) {}

double HangPolicy::firstRunLimit() const {
  return fixedSeconds.value_or(seconds / slack);
}

void HangPolicy::holdHang(double secondsOfRealWork,
                          std::optional<double> secondsOfNoWork) {
  idleSeconds = secondsOfNoWork.value_or(0);
  workSeconds = secondsOfRealWork;
  phase = secondsOfNoWork ? Phase::Quick : Phase::Short;
  if (!fixedSeconds)
    seconds = std::ceil(
        std::max(floorSeconds, std::min(slack * workSeconds, firstRunLimit())));
}

double HangPolicy::trialLimit(double share) const {
  if (!holdsHang() || phase == Phase::Full)
    return seconds;
  double limit =
      phase == Phase::Quick
          ? std::max({quickSeconds, 4 * idleSeconds,
                      2 * slack * workSeconds * std::min(share, 1.0)})
          : std::max(shortSeconds, 2 * slack * workSeconds);
  return std::min<double>(seconds, limit) * (isLoosened ? 0.7 : 1);
}

double HangPolicy::confirmationLimit() const {
  if (!holdsHang())
    return seconds * slack;
  // A search with the full margin ends right at the limit, so allow for noise.
  return phase == Phase::Full ? seconds / 2 : seconds * hangMargin;
}

double HangPolicy::nearMiss(const Outcome &outcome) const {
  bool isSlow =
      holdsHang() && outcome.end != Outcome::End::TimedOut &&
      outcome.seconds > std::min(slack * workSeconds, trialLimit(0) / 2);
  return isSlow ? outcome.seconds / seconds : 0;
}

void HangPolicy::adopt(double runSeconds) {
  if (!fixedSeconds && !holdsHang())
    seconds = limitAfter(runSeconds);
}

/// IR that only just outlasts the limit falls below it by any edit at all.
bool HangPolicy::loosen() {
  return holdsHang() && phase != Phase::Full &&
         !std::exchange(isLoosened, true);
}

bool HangPolicy::tighten() {
  if (!holdsHang() || phase == Phase::Full)
    return false;
  isLoosened = false;
  phase = phase == Phase::Quick ? Phase::Short : Phase::Full;
  if (phase == Phase::Full)
    seconds = seconds * hangMargin;
  return true;
}

} // namespace trireduce
