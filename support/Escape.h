/// Keeps control characters in a stranger's text from reaching a terminal or a
/// CI log, where they could move the cursor or forge a line.

#ifndef TRI_REDUCE_SUPPORT_ESCAPE_H
#define TRI_REDUCE_SUPPORT_ESCAPE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace trireduce {

/// Returns `text` with each control character replaced by what `spell` makes of
/// its UTF-8 bytes. Those are C0, DEL, C1, and Unicode's line separators and
/// overrides of direction.
std::string
replaceControls(llvm::StringRef text,
                llvm::function_ref<std::string(llvm::StringRef)> spell);

/// Returns `text` as one line of valid UTF-8, with escapes such as `\n` and
/// `\u001b` for its control characters.
std::string escapeLine(llvm::StringRef text);

/// Does the same, but keeps newlines and tabs. JSON keeps its value, since the
/// escapes are JSON's own.
std::string escapeLines(llvm::StringRef text);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_ESCAPE_H
