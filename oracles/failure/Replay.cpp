#include "oracles/failure/Replay.h"

#include "pipeline/Release.h"
#include "support/Bisect.h"
#include "support/Regex.h"

namespace trireduce {
namespace {

class Replayer {
public:
  Replayer(Compiler &compiler, const Reproducer &reproducer,
           CompileStage stopAfter, const Limits &limits)
      : compiler(compiler), reproducer(reproducer), stopAfter(stopAfter),
        limits(limits) {}

  Expected<Replay> firstThatFails() const {
    // With threads on, two functions can fail at once and garble the evidence.
    Replay plain{.pipeline = reproducer.pipeline};
    plain.pipeline.disableThreading = true;
    std::vector<Replay> ways = {plain};
    if (compiler.info().runsPassesApart && plain.pipeline.passes().size() > 1)
      ways.push_back({.pipeline = plain.pipeline, .together = true});
    if (!reproducer.pipeline.disableThreading)
      ways.push_back({.pipeline = reproducer.pipeline, .together = true});

    for (Replay &way : ways) {
      if (Error error = run(way))
        return error;
      if (way.failure.isInPipeline() && way.failure.pass.empty())
        if (Error error = locatePass(way))
          return error;
      if (way.failure)
        return std::move(way);
    }
    return std::move(ways[0]);
  }

private:
  Error run(Replay &replay) const {
    auto outcome =
        compiler.run({.input = reproducer.withPipeline(replay.pipeline),
                      .stopAfter = stopAfter,
                      .together = replay.together},
                     limits);
    if (!outcome)
      return outcome.takeError();
    if (outcome->end == Outcome::End::Cancelled)
      return interrupted();
    replay.outcome = std::move(*outcome);
    replay.failure = classify(replay.outcome);
    return Error::success();
  }

  /// Where the back end cannot tell, the failing pass ends the shortest prefix
  /// of the pipeline that fails.
  Error locatePass(Replay &replay) const {
    std::vector<Pass> passes = replay.pipeline.passes();
    auto failing =
        bisect(0, passes.size(), [&](size_t count) -> Expected<bool> {
          Replay shorter = replay;
          shorter.pipeline =
              replay.pipeline.withPasses(ArrayRef(passes).take_front(count));
          if (Error error = run(shorter))
            return error;
          return shorter.failure.isSameAs(replay.failure);
        });
    if (failing && *failing > 0)
      replay.failure.pass = replay.failure.outerPass =
          passes[*failing - 1].name;
    return failing.takeError();
  }

  Compiler &compiler;
  const Reproducer &reproducer;
  const CompileStage stopAfter;
  const Limits &limits;
};

} // namespace

Expected<Replay> replayInput(Compiler &compiler, const Reproducer &reproducer,
                             CompileStage stopAfter, const Limits &limits,
                             StringRef inputName, ArrayRef<uint32_t> logLines) {
  auto replay =
      Replayer(compiler, reproducer, stopAfter, limits).firstThatFails();
  if (!replay)
    return replay;
  Failure &failure = replay->failure;
  if (failure.file == "<input>") {
    failure.file = inputName;
    if (failure.line > 0 && !logLines.empty())
      failure.line =
          logLines[std::min<size_t>(failure.line, logLines.size()) - 1];
  }
  const std::string &name = compiler.info().name;
  // Triton hands its code to the assembler and the linker in files.
  static const Regex hasNoRoom =
      "No space left on device|Disk quota exceeded|No usable temporary dir";
  if (hasNoRoom.matches(failure.message))
    return missing(name + " cannot write its temporary files (" +
                   printable(failure.message, 200) +
                   "). Free some space, or point TMPDIR at another folder.");
  if (failure.kind == Failure::Kind::InvalidPipeline)
    return asRejection(
        badInput(name + " cannot run the pipeline: " + failure.message +
                 " Nest the pass with --pipeline, as in func.func(pass)."));
  if (failure.kind == Failure::Kind::InvalidInput)
    return withReleaseHint(
        asRejection(badInput(
            (failure.line ? failure.file + ":" + std::to_string(failure.line)
                          : inputName.str()) +
                ": the input does not parse or verify on " + name + ": " +
                printable(failure.message, 400),
            {"If another compiler or version wrote it, choose that one with "
             "--python or --opt. Otherwise check that it was copied whole."})),
        reproducer, compiler.info());
  return replay;
}

Expected<Replay> replayKernel(Compiler &compiler, const Kernel &kernel,
                              const Limits &limits) {
  Replay replay;
  for (bool isExact : {false, true}) {
    if (Error error =
            compiler.compile({.input = kernel, .isExact = isExact}, limits)
                .moveInto(replay.outcome))
      return error;
    if (replay.outcome.end == Outcome::End::Cancelled)
      return interrupted();
    replay.failure = classify(replay.outcome);
    replay.together = isExact;
    if (replay.failure)
      break;
  }
  if (replay.failure.beforePasses)
    return asRejection(missing("the script does not load on " +
                               compiler.info().name + ": " +
                               printable(replay.failure.message, 400)));
  return replay;
}

} // namespace trireduce
