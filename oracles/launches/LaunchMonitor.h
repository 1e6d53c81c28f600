#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHMONITOR_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHMONITOR_H

#include "oracles/launches/LaunchChecker.h"
#include "oracles/launches/LaunchLedger.h"
#include "pipeline/input/Capture.h"

namespace trireduce {

/// Serves the launches of a captured program, and keeps their ledger.
class LaunchMonitor : public LaunchListener {
public:
  struct Settings {
    /// Without this, launches on the stand-in GPU are only run, for as long as
    /// that is quick, so that the program gets on to what it compiles next.
    bool checks = false;
    /// If it is the emulator, each launch that is checked runs there too.
    DeviceKind device = DeviceKind::Cpu;
    /// How many launches are checked of one kernel with the same grid and
    /// integers. If it is empty, all are.
    std::optional<size_t> repeats;
    Limits limits;
    unsigned jobs = 1;
    bool keepsUnlaunched = false;
    /// If it is set, only the launches of the kernels that it chooses are
    /// checked, and the first of them ends the program.
    std::function<bool(const Compilation &)> endsWith;
    /// The program is stopped after this long.
    double maxSeconds = Limits().seconds;
    /// Answers a request for a report, given the folder of the capture. It may
    /// change the ledger.
    std::function<Expected<json::Value>(const ProgramRequest &, StringRef)>
        report;
  };

  static Expected<std::unique_ptr<LaunchMonitor>>
  create(Settings settings, CompilerCache &compilers, Observer &observer);

  bool checksLaunches() const override { return settings.checks; }
  void serve(std::unique_ptr<ProgramChannel> channel) override;
  bool isSatisfied() const override {
    return sawLastLaunch || stopwatch.seconds() > settings.maxSeconds;
  }
  Error finish(StringRef folder) override;

  LaunchMonitor(Settings settings, std::unique_ptr<LaunchChecker> checker,
                Observer &observer);
  ~LaunchMonitor() override { hangUp(); }

  /// While the program runs, only `Settings::report` may use it.
  LaunchLedger ledger;
  /// The verdict on the launch of `Settings::endsWith`, once that is made.
  std::optional<LaunchVerdict> lastLaunch;

private:
  /// What the monitor remembers of one process.
  struct Process {
    ProgramChannel &channel;
    /// A kernel whose results it has had to do without, and the test then.
    std::string skipped, test;
  };

  Error converse(ProgramChannel &channel);
  Expected<json::Value> launch(Process &process, const ProgramRequest &request);
  /// Returns the verdict on a launch that is not to be run, if it is one.
  std::optional<LaunchVerdict> screen(const ProgramRequest &request,
                                      StringRef folder, bool checks,
                                      bool &compares);
  void record(Process &process, const ProgramRequest &request,
              LaunchVerdict &verdict);
  void noteMistake(const ProgramRequest &request, StringRef folder);
  void hangUp();

  const Settings settings;
  const std::unique_ptr<LaunchChecker> checker;
  Observer &observer;
  /// It guards the two members below.
  std::mutex channelsMutex;
  std::vector<std::shared_ptr<ProgramChannel>> channels;
  std::optional<ErrorReport> failure;
  /// It guards the ledger, and the members below.
  std::mutex mutex;
  std::map<std::string, size_t> repeatCounts;
  std::set<std::string> launchedHashes, slowHashes, warnings;
  double secondsSpent = 0, progressShownAt = 0;
  Stopwatch stopwatch;
  std::atomic<bool> isOver = false, sawLastLaunch = false;
  /// Each process has a thread. A worker dies with the thread that started it,
  /// so they are a pool, which lasts.
  llvm::DefaultThreadPool threads;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHMONITOR_H
