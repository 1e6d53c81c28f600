#include "tools/Explain.h"

#include "tools/Devices.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {

std::string explainPassing(const Options &options, const Prepared &prepared) {
  if (options.runsProgram())
    return explainClean(options) + (prepared.resolved.unknownPasses.empty()
                                        ? ""
                                        : " " + prepared.lacking() + ".");
  const Compiler::Info &compiler = prepared.compiler->info();
  const ResolvedPipeline &resolved = prepared.resolved;
  std::string text = "the input does not fail on " + compiler.name;
  if (!resolved.unknownPasses.empty())
    text += " without the passes that it lacks (" +
            llvm::join(resolved.unknownPasses, ", ") + ")";
  text += ".";
  if (!resolved.optionNotes.empty())
    text += " Some options differed from the pipeline's.";
  if (!compiler.mayHaveAssertions)
    return text + " That build has no assertions, so it can miss the failure: "
                  "try --opt with an mlir-opt that has them.";
  if (compiler.runsPassesApart && !compiler.codegen &&
      prepared.reproducer.pipeline.lowersToLlvm())
    text += " If it failed after the passes, add --oracle codegen.";
  return text + " If it failed on another version, choose that one with "
                "--python or --opt.";
}

std::string explainDifference(const Problem &logged, const Failure &replayed) {
  if (logged.stage == Stage::None || !replayed)
    return "";
  std::string said = printable(replaceAll(logged.cause, "\n", " / "), 300);
  switch (compare(logged, replayed)) {
  case Agreement::ProbablySame:
    return "this is probably the logged failure, which showed as: " + said;
  case Agreement::Different:
    return "this is not the logged failure, which was: " + said;
  default:
    return "";
  }
}

std::string describeWithLimit(const Failure &failure, const Limits &limits) {
  if (failure.kind == Failure::Kind::Hang)
    return failure.describe() + ": no end within " +
           formatSeconds(limits.seconds);
  if (failure.kind == Failure::Kind::OutOfMemory)
    return failure.describe() + ": the limit is " +
           std::to_string(limits.megabytes) + " MB";
  return failure.describe();
}

} // namespace trireduce
