#include "oracles/launches/LaunchRuns.h"

#include "oracles/run/Examiner.h"

namespace trireduce {

using Plane = ProgramMemory::Plane;

const RunEvent *LentExecution::eventOf(const char *kind) const {
  auto found = execution.events.find(kind);
  return found == execution.events.end() ? nullptr : &found->second;
}

Expected<LentExecution> LaunchRuns::runOn(Device &cpu, const Program &program,
                                          const Launch &launch,
                                          const LentRun &run) {
  auto execution = cpu.run(program, launch, {.limits = limits, .lent = &run});
  if (!execution)
    return execution.takeError();
  if (execution->failure && !execution->fault) {
    bool isSlow = execution->failure.kind == Failure::Kind::Hang;
    isTimedOut = isTimedOut || isSlow;
    return asRejection(missing(
        isSlow ? "it takes more than " + formatSeconds(limits.seconds) +
                     " on the CPU"
               : "it takes more than " + std::to_string(limits.megabytes) +
                     " MB on the CPU"));
  }
  PlaneContents contents =
      PlaneContents::of(run.plane, std::move(execution->activity.written));
  return LentExecution{std::move(*execution), std::move(contents)};
}

Expected<LentExecution> LaunchRuns::runSource(Plane plane,
                                              Variation variation) {
  return runOn(*cpus.forReferences, source.program, lent.launch,
               {memory, plane, variation, /*findsRaces=*/true, lent.names});
}

Error LaunchRuns::runReference() {
  return runSource(Plane::Reference, Variation::None).moveInto(reference);
}

Expected<LentExecution> LaunchRuns::runReversed() {
  return runSource(Plane::RoundedUp, Variation::Reversed);
}

Expected<LentExecution>
LaunchRuns::runTransformed(const Program &program,
                           ArrayRef<Parameter> parameters) {
  AdaptedLaunch adapted =
      AdaptedLaunch::of(lent.launch, source.parameters, parameters);
  std::vector<std::string> names(adapted.origins.size());
  for (auto [name, origin] : llvm::zip(names, adapted.origins))
    name = lent.names[origin];
  return runOn(*cpus.forCompiled, program, adapted.launch,
               {memory, Plane::Compiled, Variation::None,
                /*findsRaces=*/false, names});
}

Error LaunchRuns::vary(size_t count) {
  constexpr std::array runs = {
      std::pair(Plane::RoundedUp, Variation::RoundUp),
      std::pair(Plane::RoundedDown, Variation::RoundDown)};
  for (; variations < count; ++variations) {
    auto run = runSource(runs[variations].first, runs[variations].second);
    if (!run)
      return run.takeError();
    // A rounding may lead to another index, which then is out of bounds.
    if (run->execution.ranToEnd)
      varied.push_back(std::move(run->contents));
  }
  return Error::success();
}

Expected<Failure> LaunchRuns::compare(const PlaneContents &actual,
                                      std::string &argument) {
  std::optional<LentDifference> difference;
  // Most results are right without the allowance that varied runs add, so
  // those are made only as they are needed.
  for (size_t count : {0, 1, 2}) {
    if (Error error = vary(count))
      return error;
    if (Error error =
            lent.compare(reference.contents,
                         varied.empty() ? ArrayRef(reference.contents)
                                        : ArrayRef(varied),
                         actual, reference.execution.activity.hasFreeOrder)
                .moveInto(difference))
      return error;
    if (!difference)
      return Failure();
  }
  if (varied.empty())
    return asRejection(
        missing("its results differ, but no varied run ends, which "
                "would tell how far they may (" +
                difference->detail + ")"));
  if (difference->isInconclusive)
    return asRejection(
        missing("its result depends on an order that a GPU may choose (" +
                difference->detail + ")"));
  argument = difference->argument;
  return Failure{.kind = Failure::Kind::WrongResult,
                 .message = "values differ",
                 .detail = difference->detail};
}

Expected<Failure> LaunchRuns::compare(const LentExecution &run,
                                      std::string &argument) {
  if (run.execution.failure)
    return asWrongResult(run.execution.failure);
  return compare(run.contents, argument);
}

} // namespace trireduce
