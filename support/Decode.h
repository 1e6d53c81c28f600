#ifndef TRI_REDUCE_SUPPORT_DECODE_H
#define TRI_REDUCE_SUPPORT_DECODE_H

#include "support/Error.h"

#include <functional>

namespace trireduce {

/// Yields the next bytes of an input, which stay valid until it is called
/// again. It yields none at the end.
using ByteSource = std::function<Expected<StringRef>()>;

/// Returns a source of `bytes`, which must outlive it.
ByteSource sourceOf(StringRef bytes);

/// Returns the text of `source` as UTF-8 with no byte order mark. The text is
/// UTF-16 if its mark says so, and otherwise UTF-8. The first chunk has to hold
/// the whole mark.
ByteSource decoded(ByteSource source);

/// Decodes a whole text in the same way.
Expected<std::string> decode(StringRef bytes);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_DECODE_H
