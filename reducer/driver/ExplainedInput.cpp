#include "reducer/driver/ExplainedInput.h"

#include "reducer/driver/LaunchedProgram.h"

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

Expected<ExplainedInput> ofFinding(const Finding &finding, const Setup &setup) {
  ExplainedInput input{.setup = setup,
                       .compilation = finding.compilation,
                       .resource = finding.resource};
  if (input.resource && input.compilation && input.compilation->kernel) {
    input.failure = input.resource->asFailure();
  } else if (finding.blame == Finding::Blame::Kernel) {
    input.kernelBug =
        finding.kernel + ": " + finding.headline() +
        (finding.location.empty() ? "" : ", at " + finding.location);
  } else if (finding.source) {
    LaunchInput launch = LaunchInput::of(finding, setup);
    input.ir = std::move(launch.input);
    input.setup = std::move(launch.setup);
    input.failure = finding.failure;
  } else {
    return missing(finding.kernel +
                   " has a failure whose launch could not be saved, and that "
                   "`tri-reduce check` describes: " +
                   finding.headline());
  }
  return input;
}

Expected<ExplainedInput> ofCompilation(const CapturedProgram &program,
                                       size_t pick, const Setup &setup) {
  if (Error error = program.checkPick(pick))
    return error;
  size_t chosen = pick > 0 ? pick - 1 : program.lead();
  ExplainedInput input{.setup = setup,
                       .compilation = program.compilations[chosen]};
  if (input.compilation->ir)
    input.ir = program.inputOf(chosen);
  for (const ProgramFailure &one : program.failures) {
    if (!llvm::is_contained(one.compilations, chosen))
      continue;
    input.failure = one.failure;
    if (!one.failure && !input.ir)
      return missing("the compilation of " + input.compilation->kernelName +
                     " failed: " + one.reason + ".");
  }
  return input;
}

Expected<ExplainedInput> choose(CapturedProgram &program,
                                const LaunchLedger &ledger, size_t pick,
                                const Setup &setup, Observer &observer) {
  const std::vector<Finding> &findings = ledger.findings;
  if (size_t count = program.failures.size() + findings.size(); count > 1)
    observer.onWarning(
        "the program has " + countOf(count, "distinct failure") +
        ", of which one is explained. `tri-reduce check` lists them");
  bool wantsLaunch = setup.oracle && runsProgram(setup.oracle->stage);
  // A failure that the program has caught may be none of its concern.
  if (!program.compilations.empty() && !wantsLaunch &&
      (pick > 0 || findings.empty() ||
       program.compilations[program.lead()].fate != Fate::Caught))
    return ofCompilation(program, pick, setup);
  if (!findings.empty()) {
    if (Error error = checkPickOfLaunch(pick, findings.size()))
      return error;
    return ofFinding(findings[std::max<size_t>(pick, 1) - 1], setup);
  }
  if (!program.compilations.empty())
    return missing("no launch fails, but a kernel does not compile. Leave out "
                   "--oracle to explain that.");
  if (program.hasFailure()) {
    if (Error error = program.output.choose(pick, observer))
      return error;
    return ExplainedInput{program.output, setup};
  }
  if (!ledger.unchecked.empty())
    return missing("nothing that was checked fails, but this was not: " +
                   ledger.unchecked[0].str());
  return program.explainNoFailure();
}

} // namespace

Expected<ExplainedInput> ExplainedInput::capture(const InputSource &source,
                                                 const Setup &setup,
                                                 unsigned jobs,
                                                 CompilerCache &compilers,
                                                 Observer &observer) {
  Stopwatch stopwatch;
  LaunchLedger ledger;
  auto program = CapturedProgram::run(
      source, setup, {.checks = true, .jobs = jobs}, ledger, observer);
  if (!program)
    return program.takeError();
  double seconds = stopwatch.seconds();
  if (Error error = program->classify({}, setup, compilers, observer))
    return error;
  auto input = choose(*program, ledger, source.pick, setup, observer);
  if (input)
    input->programSeconds = seconds;
  return input;
}

} // namespace trireduce
