#ifndef TRI_REDUCE_SUPPORT_STRINGS_H
#define TRI_REDUCE_SUPPORT_STRINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace trireduce {

using llvm::ArrayRef;
using llvm::StringRef;

/// Returns a count with its noun: "1 op", "2 ops", "2 passes".
std::string countOf(size_t count, StringRef noun);

/// Returns a time with its unit: "0.25 s", "1.3 s", "60 s".
std::string formatSeconds(double seconds);

/// Returns a command line that a POSIX shell reads back as `words`.
std::string shellJoin(ArrayRef<std::string> words);

/// Returns `text` as valid UTF-8 with no ASCII control characters but newlines
/// and tabs, cut to `limit` bytes. Bucket ids are hashes of such text, so the
/// result must never change. What is shown goes through Escape.h as well.
std::string printable(StringRef text, size_t limit = StringRef::npos);

/// Returns the lines of `text`, without their newlines.
std::vector<StringRef> linesOf(StringRef text);

/// Returns a hash of up to 16 hexadecimal digits. Stores hold these, so it is
/// the same in every release.
std::string shortHash(StringRef text, unsigned digits);

std::string replaceAll(StringRef text, StringRef from, StringRef to);

/// Like `StringRef::contains`, which fills a table on each call and so is slow
/// for a check that every line of a log gets.
inline bool lineContains(std::string_view line, std::string_view phrase) {
  return line.find(phrase) != std::string_view::npos;
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_STRINGS_H
