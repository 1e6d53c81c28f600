#include "reducer/driver/TryInProgram.h"

#include "support/Files.h"

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

/// Returns why the kernel `name` still fails in a program, or "".
std::string objectionIn(const Capture &capture, const LaunchMonitor &monitor,
                        StringRef name) {
  for (const Compilation &failed : capture.journal.compilations)
    // Stopping the program cuts short whatever it is compiling.
    if (failed.kernelName == name &&
        (failed.fate == Fate::Unfinished
             ? !monitor.isSatisfied()
             : failed.fate != Fate::Caught || !monitor.lastLaunch))
      return "in the program, a compilation of the kernel still fails (" +
             failed.config + ")";
  for (const auto &[finding, mistake] : monitor.ledger.refusals)
    if (finding.compilation && finding.compilation->kernelName == name &&
        !mistake.isTuning && mistake.resource)
      return "its launch runs " + mistake.message;
  const std::optional<LaunchVerdict> &verdict = monitor.lastLaunch;
  return verdict && verdict->finding &&
                 verdict->finding->blame == Finding::Blame::Compiler
             ? verdict->finding->headline()
             : "";
}

} // namespace

Expected<ProgramTrial> tryInProgram(const InputSource &source,
                                    const Setup &setup,
                                    const ExplainedInput &input,
                                    const Changes &changes, StringRef module,
                                    unsigned jobs, Observer &observer) {
  const Compilation &failed = input.compilation.value();
  auto folder = TempFolder::create();
  if (!folder)
    return folder.takeError();
  std::string path = folder->file("workaround.py");
  if (Error error = writeFile(path, module))
    return error;
  bool takesAnyConfig = changes[0].kind == Change::Kind::Configs;
  // Now that it gets past the failure, the program may go on for hours.
  double maxSeconds = 30 + 3 * input.programSeconds;
  BatchObserver details(observer, "the program");
  CompilerCache compilers(CompilerCache::Workload::Batch, details);
  Limits limits = setup.limits.forFirstRun();
  auto monitor = LaunchMonitor::create(
      {.checks = true,
       .limits = limits,
       .jobs = jobs,
       .endsWith =
           [&](const Compilation &launched) {
             return launched.kernelName == failed.kernelName &&
                    (takesAnyConfig ||
                     launched.tuning.constexprs == failed.tuning.constexprs);
           },
       .maxSeconds = maxSeconds},
      compilers, details);
  auto captured =
      monitor
          ? capture(source.command,
                    {setup.settings.target, limits.seconds, **monitor, path},
                    details, [](const logs::Line &) {})
          : monitor.takeError();
  if (!captured)
    return captured.takeError();
  ProgramTrial trial{objectionIn(*captured, **monitor, failed.kernelName)};
  const std::optional<LaunchVerdict> &verdict = (*monitor)->lastLaunch;
  if (!verdict) {
    trial.launches = false;
    trial.whyUnchecked =
        (*monitor)->isSatisfied() ? "the program had not launched it after " +
                                        formatSeconds(maxSeconds)
        : captured->status.code == 0 && captured->status.signal == 0
            ? "there is no launch"
            : "the program fails before its launch, in another way";
  } else if (verdict->finding) {
    trial.whyUnchecked =
        "the kernel has a bug of its own: " + verdict->finding->headline();
  } else {
    trial.whyUnchecked = verdict->uncheckedBecause;
    trial.hasCheckedResults = trial.whyUnchecked.empty();
  }
  return trial;
}

} // namespace trireduce
