#include "oracles/devices/simt/emulator/Grid.h"

#include "oracles/devices/simt/emulator/BlockRunner.h"
#include "support/Watch.h"

#include "llvm/Support/Threading.h"

#include <atomic>
#include <thread>

namespace trireduce::simt {
namespace {

/// Threads, and the bookkeeping that they need, pay off for a longer run.
constexpr double secondsWorthSpreading = 0.02;
/// No GPU holds more blocks at once, so no kernel waits for more.
constexpr size_t maxResidentBlocks = 4096;

class Grid {
public:
  Grid(const Request &request, const Code &code,
       std::vector<std::string> &contents, Observations &observations)
      : request(request), code(code), contents(contents),
        observations(observations), regions(request.regions),
        blocks(request.grid[0] * request.grid[1] * request.grid[2]) {
    regions.push_back({constantsAddress, "the kernel's constants"});
  }

  void run() {
    GlobalMemory memory(regions, contents, /*tracks=*/false);
    bool maySpread = !code.dependsOnBlockOrder && !request.watchedAddress;
    const std::atomic<bool> isAbandoned = false;
    std::deque<std::unique_ptr<BlockRunner>> stalled;
    std::unique_ptr<BlockRunner> runner;
    Stopwatch stopwatch;
    for (int64_t next = 0; next < blocks || !stalled.empty();) {
      if (maySpread && isWorthSpreading(next, stopwatch.seconds())) {
        if (spread(next))
          return;
        maySpread = false;
      }
      if (next < blocks && stalled.size() < maxResidentBlocks) {
        if (!runner)
          runner = std::make_unique<BlockRunner>(request, code, memory,
                                                 observations, isAbandoned);
        runner->start(next++);
      } else {
        runner = std::move(stalled.front());
        stalled.pop_front();
      }
      if (!runner->resume())
        stalled.push_back(std::exchange(runner, nullptr));
    }
  }

private:
  struct Share {
    explicit Share(Grid &grid)
        : memory(grid.regions, grid.contents, /*tracks=*/true) {}

    GlobalMemory memory;
    Observations observations;
  };

  bool isWorthSpreading(int64_t done, double seconds) const {
    // The first block is slow for other reasons, such as page faults.
    return cores > 1 && done > 1 && blocks - done > 1 &&
           seconds * static_cast<double>(blocks - done) >
               secondsWorthSpreading * static_cast<double>(done);
  }

  /// Runs the blocks from `first` on all cores. Returns false, with memory as
  /// it was, if running them in order could have had another outcome: if blocks
  /// on two cores met at an address, or if there is anything to report.
  bool spread(int64_t first) {
    std::vector<std::string> before = contents;
    std::deque<Share> shares;
    std::atomic<int64_t> next = first;
    std::atomic<bool> hasStopped = false;
    auto work = [&](Share &share) {
      try {
        BlockRunner runner(request, code, share.memory, share.observations,
                           hasStopped);
        for (int64_t number = next++; number < blocks && !hasStopped;
             number = next++) {
          runner.start(number);
          runner.resume();
        }
      } catch (...) {
        hasStopped = true;
      }
    };
    {
      std::vector<std::jthread> threads;
      while (std::ssize(shares) < std::min(cores, blocks - first))
        threads.emplace_back(work, std::ref(shares.emplace_back(*this)));
    }
    bool isSame = !hasStopped;
    int64_t steps = 0;
    for (auto [index, share] : llvm::enumerate(shares)) {
      steps += share.observations.steps;
      isSame &=
          observations.wrongConversion || !share.observations.wrongConversion;
      isSame &= observations.collision || !share.observations.collision;
      isSame &= observations.disagreement || !share.observations.disagreement;
      for (size_t other = 0; other < index; ++other)
        isSame = isSame && !share.memory.conflictsWith(shares[other].memory);
    }
    if (isSame) {
      observations.steps += steps;
      return true;
    }
    for (auto [saved, bytes] : llvm::zip_equal(before, contents))
      llvm::copy(saved, bytes.begin());
    return false;
  }

  const Request &request;
  const Code &code;
  std::vector<std::string> &contents;
  Observations &observations;
  std::vector<Region> regions;
  const int64_t blocks;
  /// Each core has two bits for each byte of memory, so there is a limit.
  const int64_t cores =
      std::min(llvm::hardware_concurrency().compute_thread_count(), 16U);
};

} // namespace

std::optional<Stop> runGrid(const Request &request, const Code &code,
                            std::vector<std::string> &contents,
                            Observations &observations) {
  contents.push_back(code.constants);
  std::optional<Stop> stop;
  try {
    Grid(request, code, contents, observations).run();
  } catch (Stop &reason) {
    stop = std::move(reason);
  }
  contents.pop_back();
  return stop;
}

} // namespace trireduce::simt
