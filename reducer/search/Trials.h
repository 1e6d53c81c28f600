#ifndef TRI_REDUCE_REDUCER_SEARCH_TRIALS_H
#define TRI_REDUCE_REDUCER_SEARCH_TRIALS_H

#include "oracles/Oracle.h"
#include "reducer/ir/Candidate.h"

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
    /// Polled on the caller's thread while it waits. True ends the search.
    std::function<bool()> shouldStop;
    /// A candidate that verified, and failed in a way that is not interesting.
    std::function<void(const Candidate &, const Failure &)> onOtherFailure;
  };

  /// Yields the candidates in order of preference, and then nothing.
  using Source = std::function<std::optional<Candidate>()>;

  struct Winner {
    /// How many candidates the source yielded before it.
    size_t index;
    Candidate candidate;
  };

  Trials(Oracle &oracle, unsigned jobs, Hooks hooks = {});
  Trials(const Trials &) = delete;
  Trials &operator=(const Trials &) = delete;
  ~Trials();

  /// The first interesting candidate. Later ones may be drawn and tried ahead.
  std::optional<Winner> firstInteresting(const Source &next);

  /// Whether the hook said so, or the oracle broke down.
  bool stopped() const { return stopping; }
  /// Why the oracle broke down, if it did.
  Error takeError();
  /// Waits for the trials that still run, then forgets the verdicts that were
  /// `interesting`. Call it before changing the oracle.
  void forget(bool interesting);

  size_t count() const { return finished; }
  /// The sum of `Verdict::nearMiss` over the candidates that were turned down.
  double nearMisses() const { return missed; }
  /// The time that the oracle measured, over all trials.
  double compilerSeconds() const { return measured; }

private:
  struct Trial;
  using Key = std::pair<uint64_t, uint64_t>;

  std::shared_ptr<Trial> submit(const Reproducer &reproducer);
  void work();
  void pollStop();

  Oracle &oracle;
  const unsigned jobs;
  const Hooks hooks;
  std::atomic<bool> stopping = false;
  std::atomic<size_t> finished = 0;
  std::atomic<double> measured = 0;
  double missed = 0;

  std::mutex mutex;
  std::condition_variable queued, done;
  std::deque<std::shared_ptr<Trial>> queue;
  std::map<Key, std::shared_ptr<Trial>> known;
  unsigned running = 0;
  bool closing = false;
  std::optional<ErrorReport> breakdown;
  std::vector<std::thread> threads;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_SEARCH_TRIALS_H
