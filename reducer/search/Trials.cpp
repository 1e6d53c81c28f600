#include "reducer/search/Trials.h"

namespace trireduce {

struct Trials::Trial {
  std::pair<uint64_t, uint64_t> key;
  /// It is released once it has been judged.
  std::shared_ptr<const TestCase> candidate;
  std::optional<Verdict> verdict;
  /// No search waits for it any longer.
  std::atomic<bool> abandoned = false;
  /// It was cut short or never started, so it will get no verdict.
  bool dropped = false;
};

Trials::Trials(Oracle &oracle, unsigned jobs, Hooks hooks)
    : oracle(oracle), jobs(jobs), hooks(std::move(hooks)) {
  assertInvariant(jobs > 0, "trials have a thread to run on");
  for (unsigned i = 0; i < jobs; ++i)
    try {
      threads.emplace_back([this] { work(); });
    } catch (const std::system_error &thrown) {
      abort(missing(Twine("cannot start a thread: ") + thrown.what() +
                    ". Lower -j."));
      break;
    }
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
    Expected<Verdict> verdict = oracle.judge(*trial->candidate, [&] {
      return cut = cut || trial->abandoned || stopping;
    });
    trial->candidate.reset();

    lock.lock();
    --running;
    if (!verdict && !(cut && verdict.errorIsA<Interruption>())) {
      abortWhileLocked(verdict.takeError());
    } else if (cut) {
      llvm::consumeError(verdict.takeError());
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

std::shared_ptr<Trials::Trial>
Trials::submit(std::shared_ptr<const TestCase> candidate) {
  std::pair<uint64_t, uint64_t> key = candidate->hash();
  std::scoped_lock lock(mutex);
  std::shared_ptr<Trial> &trial = known[key];
  if (!trial) {
    trial = std::make_shared<Trial>();
    trial->key = key;
    trial->candidate = std::move(candidate);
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

std::optional<TestCase>
Trials::firstInteresting(llvm::function_ref<std::optional<TestCase>()> draw,
                         llvm::function_ref<void(const Verdict &)> turnDown) {
  struct Entry {
    std::shared_ptr<const TestCase> candidate;
    std::shared_ptr<Trial> trial;
  };
  std::deque<Entry> window;
  std::optional<TestCase> winner;
  bool exhausted = false;
  // One more is drawn than the workers can hold, so that none waits for the
  // next to be made. Nothing is drawn past a candidate that is known to be
  // interesting.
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
      std::optional<TestCase> drawn = draw();
      exhausted = !drawn;
      if (drawn) {
        auto candidate = std::make_shared<const TestCase>(std::move(*drawn));
        window.push_back({candidate, submit(candidate)});
      }
      continue;
    }
    auto &[candidate, trial] = window[0];
    const std::optional<Verdict> &verdict = trial->verdict;
    if (!verdict) {
      trial = submit(candidate);
    } else if (verdict->interesting) {
      oracle.adopt(*verdict);
      winner = *candidate;
      if (verdict->launch)
        winner->launch = verdict->launch;
    } else {
      if (verdict->failure.isInPipeline() && hooks.onOtherFailure)
        hooks.onOtherFailure(*candidate, verdict->failure);
      if (!verdict->failure && verdict->reason.empty() && hooks.onPassing)
        hooks.onPassing(candidate);
      missedNarrowly += verdict->nearMiss > 0 ? 1 : 0;
      turnDown(*verdict);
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

void Trials::abortWhileLocked(Error error) {
  ErrorReport report = takeReport(std::move(error));
  // Later errors are most likely the effects of the first.
  if (!firstError)
    firstError = std::move(report);
  stopping = true;
}

void Trials::abort(Error error) {
  std::scoped_lock lock(mutex);
  abortWhileLocked(std::move(error));
}

Error Trials::error() {
  std::scoped_lock lock(mutex);
  return firstError ? firstError->toError() : Error::success();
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
