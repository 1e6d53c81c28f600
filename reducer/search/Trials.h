#ifndef TRI_REDUCE_REDUCER_SEARCH_TRIALS_H
#define TRI_REDUCE_REDUCER_SEARCH_TRIALS_H

#include "oracles/Oracle.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace trireduce {

/// Runs trials side by side, but gives the answers that running them one after
/// another would. No candidate is tried twice.
class Trials {
public:
  struct Hooks {
    /// Is polled on the caller's thread while it waits. Returning true ends the
    /// search.
    std::function<bool()> shouldStop;
    /// Gets each candidate that verified, and failed in a way that is not
    /// interesting.
    std::function<void(const TestCase &, const Failure &)> onOtherFailure;
    /// Gets each candidate that verified, and did not fail at all.
    std::function<void(std::shared_ptr<const TestCase>)> onPassing;
  };

  Trials(Oracle &oracle, unsigned jobs, Hooks hooks = {});
  Trials(const Trials &) = delete;
  Trials &operator=(const Trials &) = delete;
  ~Trials();

  /// Returns the first interesting candidate, with the launch of its verdict.
  /// `draw` yields the candidates in order of preference, and then nothing;
  /// later ones may be drawn and tried ahead. `turnDown` gets the verdict of
  /// each one before the winner, in order.
  std::optional<TestCase>
  firstInteresting(llvm::function_ref<std::optional<TestCase>()> draw,
                   llvm::function_ref<void(const Verdict &)> turnDown);

  /// Returns whether the hook said to stop, or there has been an error.
  bool stopped() const { return stopping; }
  /// Stops all trials, as an error of the oracle does.
  void abort(Error error);
  /// Returns the first error, if there has been one.
  Error error();
  /// Waits for the trials that still run, then forgets the verdicts that were
  /// `interesting`. Call it before adjusting the oracle.
  void forget(bool interesting);

  size_t count() const { return finished; }
  /// Returns how many of the candidates that were turned down were near misses.
  size_t nearMisses() const { return missedNarrowly; }
  /// Returns the time that the oracle measured, over all trials.
  double compilerSeconds() const { return measured; }

private:
  struct Trial;

  std::shared_ptr<Trial> submit(std::shared_ptr<const TestCase> candidate);
  void work();
  void pollStop();
  void abortWhileLocked(Error error);

  Oracle &oracle;
  const unsigned jobs;
  const Hooks hooks;
  std::atomic<bool> stopping = false;
  std::atomic<size_t> finished = 0;
  std::atomic<double> measured = 0;
  size_t missedNarrowly = 0;

  std::mutex mutex;
  std::condition_variable queued, done;
  std::deque<std::shared_ptr<Trial>> queue;
  /// The trials that have been submitted, by the hash of their candidate.
  std::map<std::pair<uint64_t, uint64_t>, std::shared_ptr<Trial>> known;
  unsigned running = 0;
  bool closing = false;
  std::optional<ErrorReport> firstError;
  std::vector<std::thread> threads;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_SEARCH_TRIALS_H
