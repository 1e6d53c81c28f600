#ifndef TRI_REDUCE_SUPPORT_PARALLEL_H
#define TRI_REDUCE_SUPPORT_PARALLEL_H

#include "support/Error.h"

#include "llvm/Support/ThreadPool.h"

#include <deque>

namespace trireduce {

/// Calls `produce` with 0, 1, 2 and so on, on `jobs` threads, for as long as
/// `hasMore` returns true for the index. `consume` receives the results in
/// index order on the calling thread, and only a few results per thread are
/// buffered.
///
/// A process that `produce` starts dies with its thread, when this returns.
template <typename Produce, typename Consume>
Error forEachInOrder(unsigned jobs, llvm::function_ref<bool(size_t)> hasMore,
                     Produce produce, Consume consume) {
  using Result = std::shared_ptr<decltype(produce(size_t{0}))>;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  std::deque<std::shared_future<Result>> window;
  for (size_t next = 0;; window.pop_front()) {
    for (; window.size() < size_t{4} * jobs && hasMore(next); ++next)
      window.push_back(pool.async([&produce, next] {
        return std::make_shared<typename Result::element_type>(produce(next));
      }));
    if (window.empty())
      return Error::success();
    if (Error error = consume(*window.front().get()))
      return error;
  }
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_PARALLEL_H
