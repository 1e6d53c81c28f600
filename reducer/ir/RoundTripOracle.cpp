#include "reducer/ir/RoundTripOracle.h"

namespace trireduce {

Expected<Verdict> RoundTripOracle::judge(const Reproducer &candidate,
                                         const Cancelled &cancelled) {
  auto verdict = inner.judge(candidate, cancelled);
  if (!on || !verdict || !verdict->interesting)
    return verdict;
  auto printed = compiler.run(Job::toCustomForm(candidate.ir),
                              {timeLimit(), megabytes, cancelled});
  if (!printed)
    return printed.takeError();
  if (!printed->passed())
    return Verdict();
  return inner.judge({printed->output, candidate.pipeline}, cancelled);
}

} // namespace trireduce
