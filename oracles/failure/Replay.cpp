#include "oracles/failure/Replay.h"

namespace trireduce {
namespace {

Error run(Compiler &compiler, StringRef ir, const Limits &limits,
          Replay &replay) {
  auto outcome = compiler.run(
      {.ir = ir, .pipeline = replay.pipeline, .together = replay.together},
      limits);
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  replay.outcome = std::move(*outcome);
  replay.failure = classify(replay.outcome);
  return Error::success();
}

/// Where the back end cannot tell, the failing pass ends the shortest start of
/// the pipeline that fails.
Error locatePass(Compiler &compiler, StringRef ir, const Limits &limits,
                 Replay &replay) {
  std::vector<Pass> passes = replay.pipeline.passes();
  size_t passing = 0, failing = passes.size();
  while (failing - passing > 1) {
    size_t middle = (passing + failing) / 2;
    Replay shorter = replay;
    shorter.pipeline =
        replay.pipeline.withPasses(ArrayRef(passes).take_front(middle));
    if (Error error = run(compiler, ir, limits, shorter))
      return error;
    (shorter.failure.isSameAs(replay.failure) ? failing : passing) = middle;
  }
  if (failing > 0)
    replay.failure.pass = replay.failure.outerPass = passes[failing - 1].name;
  return Error::success();
}

} // namespace

Expected<Replay> replay(Compiler &compiler, const Reproducer &reproducer,
                        const Limits &limits) {
  // With threads on, two functions can fail at once and garble the evidence.
  Replay plain{.pipeline = reproducer.pipeline};
  plain.pipeline.disableThreading = true;
  std::vector<Replay> ways = {plain};
  if (compiler.info().runsPassesApart && plain.pipeline.passes().size() > 1)
    ways.push_back({.pipeline = plain.pipeline, .together = true});
  if (!reproducer.pipeline.disableThreading)
    ways.push_back({.pipeline = reproducer.pipeline, .together = true});

  for (Replay &way : ways) {
    if (Error error = run(compiler, reproducer.ir, limits, way))
      return error;
    if (way.failure.isInPipeline() && way.failure.pass.empty())
      if (Error error = locatePass(compiler, reproducer.ir, limits, way))
        return error;
    if (way.failure)
      return std::move(way);
  }
  return std::move(ways[0]);
}

} // namespace trireduce
