#include "reducer/search/Trials.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace trireduce {

struct Trials::Trial {
  Key key;
  Reproducer reproducer;
  std::optional<Verdict> verdict;
  /// No search waits for it any longer.
  std::atomic<bool> abandoned = false;
  /// It was cut short or never started, so it will get no verdict.
  bool dropped = false;
};

Trials::Trials(Oracle &oracle, unsigned jobs, Hooks hooks)
    : oracle(oracle), jobs(jobs), hooks(std::move(hooks)) {
  for (unsigned i = 0; i < jobs; ++i)
    threads.emplace_back([this] { work(); });
}

Trials::~Trials() {
  {
    std::scoped_lock lock(mutex);
    closing = true;
  }
  queued.notify_all();
  for (std::thread &thread : threads)
    thread.join();
}

void Trials::work() {
  std::unique_lock lock(mutex);
  while (true) {
    queued.wait(lock, [&] { return closing || !queue.empty(); });
    if (closing)
      return;
    std::shared_ptr<Trial> trial = std::move(queue.front());
    queue.pop_front();
    ++running;
    lock.unlock();

    bool cut = false;
    Expected<Verdict> verdict = oracle.judge(trial->reproducer, [&] {
      return cut = cut || trial->abandoned || stopping;
    });
    trial->reproducer = {};

    lock.lock();
    --running;
    if (!verdict) {
      breakdown = takeReport(verdict.takeError());
      stopping = true;
    } else if (cut) {
      trial->dropped = true;
      known.erase(trial->key);
    } else {
      ++finished;
      measured = measured + verdict->seconds;
      trial->verdict = std::move(*verdict);
    }
    done.notify_one();
  }
}

std::shared_ptr<Trials::Trial> Trials::submit(const Reproducer &reproducer) {
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(reproducer.ir));
  Key key = {hash.low64,
             hash.high64 ^ llvm::xxh3_64bits(reproducer.pipeline.str())};
  std::scoped_lock lock(mutex);
  std::shared_ptr<Trial> &trial = known[key];
  if (!trial) {
    trial = std::make_shared<Trial>();
    trial->key = key;
    trial->reproducer = reproducer;
    queue.push_back(trial);
    queued.notify_one();
  }
  trial->abandoned = false;
  return trial;
}

void Trials::pollStop() {
  if (hooks.shouldStop && hooks.shouldStop())
    stopping = true;
}

std::optional<Trials::Winner> Trials::firstInteresting(const Source &next) {
  struct Entry {
    Candidate candidate;
    std::shared_ptr<Trial> trial;
  };
  std::deque<Entry> window;
  std::optional<Winner> winner;
  size_t rejected = 0;
  bool exhausted = false;
  // One more than the workers can hold, so that none waits for the next to be
  // made. Nothing is drawn past a candidate that is known to be interesting.
  auto wantsMore = [&] {
    size_t open = 0;
    for (const Entry &entry : window) {
      if (entry.trial->verdict && entry.trial->verdict->interesting)
        return false;
      open += entry.trial->verdict ? 0 : 1;
    }
    return !exhausted && open <= jobs && window.size() <= size_t{4} * jobs;
  };
  auto isSettled = [&] {
    return !window.empty() &&
           (window[0].trial->verdict || window[0].trial->dropped);
  };

  while (pollStop(), !winner && !stopping && !(exhausted && window.empty())) {
    std::unique_lock lock(mutex);
    if (!done.wait_for(lock, std::chrono::milliseconds(50),
                       [&] { return isSettled() || wantsMore() || stopping; }))
      continue;
    bool settled = isSettled();
    lock.unlock();
    if (!settled) {
      std::optional<Candidate> candidate = next();
      exhausted = !candidate;
      if (candidate) {
        std::shared_ptr<Trial> trial = submit(candidate->reproducer);
        window.push_back({std::move(*candidate), std::move(trial)});
      }
      continue;
    }
    auto &[candidate, trial] = window[0];
    const std::optional<Verdict> &verdict = trial->verdict;
    if (!verdict) {
      trial = submit(candidate.reproducer);
    } else if (verdict->interesting) {
      oracle.adopt(*verdict);
      winner = {rejected, std::move(candidate)};
    } else {
      if (verdict->failure.isInPipeline() && hooks.onOtherFailure)
        hooks.onOtherFailure(candidate, verdict->failure);
      ++rejected;
      missed += verdict->nearMiss;
      window.pop_front();
    }
  }

  std::scoped_lock lock(mutex);
  for (const Entry &entry : window)
    entry.trial->abandoned = true;
  for (const std::shared_ptr<Trial> &trial : std::exchange(queue, {}))
    known.erase(trial->key);
  return winner;
}

Error Trials::takeError() {
  std::scoped_lock lock(mutex);
  if (!breakdown)
    return Error::success();
  return breakdown->toError();
}

void Trials::forget(bool interesting) {
  std::unique_lock lock(mutex);
  done.wait(lock, [&] { return running == 0; });
  std::erase_if(known, [&](const auto &entry) {
    const std::optional<Verdict> &verdict = entry.second->verdict;
    return !verdict || verdict->interesting == interesting;
  });
}

} // namespace trireduce
