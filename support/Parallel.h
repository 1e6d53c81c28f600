#ifndef TRI_REDUCE_SUPPORT_PARALLEL_H
#define TRI_REDUCE_SUPPORT_PARALLEL_H

#include "support/Error.h"

#include "llvm/Support/ThreadPool.h"

#include <deque>

namespace trireduce {

/// Calls `plan` with 0, 1, 2 and so on, until it returns an empty function, and
/// runs those that it does return on `jobs` threads. `consume` receives their
/// results in order. Both are called on the calling thread, and `plan` is
/// always `ahead` calls in front, however many threads there are.
///
/// A process that a function starts dies with its thread, when this returns.
template <typename Result>
Error forEachPlanned(unsigned jobs, size_t ahead,
                     llvm::function_ref<std::function<Result()>(size_t)> plan,
                     llvm::function_ref<Error(Result &)> consume) {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  std::deque<std::shared_future<std::shared_ptr<Result>>> window;
  for (size_t next = 0;; window.pop_front()) {
    for (; window.size() < ahead; ++next) {
      std::function<Result()> work = plan(next);
      if (!work)
        break;
      window.push_back(pool.async([work = std::move(work)] {
        return std::make_shared<Result>(work());
      }));
    }
    if (window.empty())
      return Error::success();
    if (Error error = consume(*window.front().get()))
      return error;
  }
}

/// Does that with `produce`, for as long as `hasMore` returns true for the
/// index. Only a few results per thread are buffered.
template <typename Produce, typename Consume>
Error forEachInOrder(unsigned jobs, llvm::function_ref<bool(size_t)> hasMore,
                     Produce produce, Consume consume) {
  using Result = decltype(produce(size_t{0}));
  return forEachPlanned<Result>(
      jobs, size_t{4} * jobs,
      [&](size_t index) -> std::function<Result()> {
        if (!hasMore(index))
          return nullptr;
        return [&produce, index] { return produce(index); };
      },
      consume);
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_PARALLEL_H
