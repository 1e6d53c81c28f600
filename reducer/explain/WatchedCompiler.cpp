#include "reducer/explain/WatchedCompiler.h"

#include "reducer/explain/Explanation.h"

namespace trireduce {

Expected<Outcome> WatchedCompiler::run(const Job &job, const Limits &limits) {
  if (job.pipeline().empty())
    return watched.run(job, limits);
  if (!info().choice.opt.empty())
    return cannotExplain(
        "an --opt tool runs in a process of its own, where its "
        "rewrites cannot be seen");
  Reproducer input = job.input;
  input.pipeline.disableThreading = true;
  auto outcome = watched.run({.input = input,
                              .stopAfter = job.stopAfter,
                              .print = job.print,
                              .printLocations = job.printLocations,
                              .isolation = Isolation::Forked,
                              .breakpoints = job.breakpoints,
                              .rewrites = &watch},
                             limits);
  if (outcome && outcome->end == Outcome::End::Cancelled)
    return interrupted();
  if (!outcome || !outcome->started || outcome->wasWatched)
    return outcome;
  return cannotExplain(info().hasTritonStages
                           ? "this build of libtriton has no symbols"
                           : "the worker was built with an earlier release of "
                             "tri-reduce. Build it again");
}

} // namespace trireduce
