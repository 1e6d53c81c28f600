#include "oracles/GuardedOracle.h"

namespace trireduce {

Expected<Verdict> GuardedOracle::guarded(Expected<Verdict> verdict,
                                         const TestCase &candidate,
                                         const Cancelled &cancelled,
                                         bool isResult) const {
  if (!verdict || !verdict->interesting || guards.empty())
    return verdict;
  TestCase judged = candidate;
  if (verdict->launch)
    judged.launch = verdict->launch;
  for (const auto &[guard, appliesToResults] : guards) {
    if (isResult && !appliesToResults)
      continue;
    Expected<std::string> reason = guard(judged, cancelled);
    if (reason.errorIsA<Interruption>()) {
      // Whoever cancelled it ignores the verdict.
      llvm::consumeError(reason.takeError());
      return Verdict{.reason = "it was cancelled"};
    }
    if (reason.errorIsA<Rejection>())
      reason = takeReport(reason.takeError()).message;
    if (!reason)
      return reason.takeError();
    // The failure is left out, since it is no other than the one being reduced.
    if (!reason->empty())
      return Verdict{.seconds = verdict->seconds, .reason = std::move(*reason)};
  }
  return verdict;
}

} // namespace trireduce
