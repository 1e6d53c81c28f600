#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H

#include "support/Error.h"

#include <functional>

namespace trireduce::logs {

/// Yields the next bytes of an input, which last until it is called again.
/// None at the end.
using Source = std::function<Expected<StringRef>()>;

/// A source of `bytes`, which must outlive it.
Source sourceOf(StringRef bytes);

/// The same as UTF-8 with no byte order mark. It knows UTF-16 by its mark, or
/// by its zeros.
Source decoded(Source source);

/// Calls `onLine` with each line, and its number. A carriage return ends a line
/// too, since a progress bar leaves messages glued behind one.
Error splitLines(const Source &source,
                 llvm::function_ref<Error(StringRef, size_t)> onLine);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H
