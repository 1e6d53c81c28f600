#include "oracles/crash/HangPolicy.h"

#include <algorithm>
#include <cmath>

namespace trireduce {
namespace {

/// A trial gets this many times what the current best takes, and no less than
/// the floor.
constexpr double slack = 10, floorSeconds = 1;

/// IR that is just slow enough for the limit is no hang on a faster machine. So
/// a result has to outlast the limit by this factor.
constexpr double hangMargin = 5, shortestHangSeconds = 0.2;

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

void HangPolicy::holdHang(double secondsOfRealWork) {
  slowSeconds = slack * secondsOfRealWork;
  shortSeconds = std::max(shortestHangSeconds, 2 * slowSeconds);
  if (!fixedSeconds)
    seconds = std::ceil(
        std::max(floorSeconds, std::min(slowSeconds, firstRunLimit())));
}

double HangPolicy::trialLimit() const {
  return std::min<double>(seconds, shortSeconds);
}

double HangPolicy::confirmationLimit() const {
  if (!holdsHang())
    return seconds * slack;
  // A search with the full margin ends right at the limit, so allow for noise.
  return phase == Phase::Full ? seconds / 2 : seconds * hangMargin;
}

double HangPolicy::nearMiss(const Outcome &outcome) const {
  bool isSlow =
      outcome.end != Outcome::End::TimedOut && outcome.seconds > slowSeconds;
  return isSlow ? outcome.seconds / seconds : 0;
}

void HangPolicy::adopt(double runSeconds) {
  if (!fixedSeconds && !holdsHang())
    seconds = limitAfter(runSeconds);
}

/// IR that only just outlasts the limit falls below it by any edit at all.
bool HangPolicy::loosen() {
  if (!holdsHang() || phase != Phase::Short)
    return false;
  phase = Phase::Shorter;
  shortSeconds = 0.7 * trialLimit();
  return true;
}

bool HangPolicy::tighten() {
  if (!holdsHang() || phase == Phase::Full)
    return false;
  phase = Phase::Full;
  shortSeconds = seconds = seconds * hangMargin;
  return true;
}

} // namespace trireduce
