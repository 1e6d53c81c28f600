#ifndef TRI_REDUCE_SUPPORT_BISECT_H
#define TRI_REDUCE_SUPPORT_BISECT_H

#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace trireduce {

/// Given that `good` steps of something do no harm and `bad` steps do, returns
/// a count of steps that `isBad` while one fewer is not.
inline Expected<size_t>
bisect(size_t good, size_t bad,
       llvm::function_ref<Expected<bool>(size_t)> isBad) {
  while (bad - good > 1) {
    size_t middle = good + (bad - good) / 2;
    Expected<bool> answer = isBad(middle);
    if (!answer)
      return answer.takeError();
    (*answer ? bad : good) = middle;
  }
  return bad;
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_BISECT_H
