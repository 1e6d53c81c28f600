/// A wrapper of RE2 for `StringRef`s. Matching takes linear time on any input.

#ifndef TRI_REDUCE_SUPPORT_REGEX_H
#define TRI_REDUCE_SUPPORT_REGEX_H

#include "support/Strings.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>
#include <mutex>

namespace re2 {
class RE2;
} // namespace re2

namespace trireduce {

/// A pattern from this program's own source. It matches bytes, so the text need
/// not be valid UTF-8. It is compiled on first use, because most patterns in a
/// table are never needed.
class Regex {
public:
  /// The whole match followed by each capture group. It is empty if the pattern
  /// did not match.
  struct Match : llvm::SmallVector<StringRef, 6> {
    explicit operator bool() const { return !empty(); }
  };

  Regex(const char *pattern);
  ~Regex();

  bool matches(StringRef text) const;
  Match find(StringRef text) const;
  /// Returns the capture group `name` of `match`, or "" if there is no such
  /// group.
  StringRef group(const Match &match, const std::string &name) const;
  /// Returns `text` with every match replaced. In `replacement`, `\1` stands
  /// for the first capture group.
  std::string replace(StringRef text, const char *replacement) const;

  const char *const pattern;

private:
  const re2::RE2 &compiled() const;

  mutable std::once_flag once;
  mutable std::unique_ptr<re2::RE2> regex;
};

/// Finds which of many patterns match, in one pass over the text.
class RegexSet {
public:
  explicit RegexSet(ArrayRef<const char *> patterns);
  ~RegexSet();

  /// Returns the indices of the patterns that match `text`, in increasing
  /// order.
  std::vector<int> find(StringRef text) const;

private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled;
};

/// Returns the part of `text` before `part`, which must point into `text`.
inline StringRef textBefore(StringRef text, StringRef part) {
  return text.take_front(part.data() - text.data());
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_REGEX_H
