#include "reducer/ir/RoundTripOracle.h"

namespace trireduce {

Expected<Verdict> RoundTripOracle::judge(const TestCase &candidate,
                                         const Cancelled &cancelled) {
  auto verdict = inner.judge(candidate, cancelled);
  if (!on || !verdict || !verdict->interesting)
    return verdict;
  auto printed = compiler.run(Job::toCustomForm(candidate.reproducer),
                              {timeLimit(), megabytes, cancelled});
  if (!printed)
    return printed.takeError();
  if (!printed->passed())
    return Verdict{.reason = "the compiler cannot print it in custom form"};
  return inner.judge(candidate.withIr(std::move(printed->output)), cancelled);
}

} // namespace trireduce
