#ifndef TRI_REDUCE_SUPPORT_STRINGS_H
#define TRI_REDUCE_SUPPORT_STRINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace trireduce {

using llvm::ArrayRef;
using llvm::StringRef;

/// "1 op", "2 ops", "2 passes".
std::string countOf(size_t count, StringRef noun);

/// "0.25 s", "1.3 s", "60 s".
std::string formatSeconds(double seconds);

/// A command line that a POSIX shell reads back as `words`.
std::string shellJoin(ArrayRef<std::string> words);

/// `text` as valid UTF-8 with no control characters but newlines and tabs, cut
/// to `limit` bytes. For text from an input that goes to a terminal or report.
std::string printable(StringRef text, size_t limit = StringRef::npos);

/// The lines of `text`, without their newlines.
std::vector<StringRef> linesOf(StringRef text);

/// Up to 16 hexadecimal digits, the same in every release.
std::string shortHash(StringRef text, unsigned digits);

std::string replaceAll(StringRef text, StringRef from, StringRef to);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_STRINGS_H
