/// RE2 on `StringRef`s. It takes time linear in the text, whatever that is.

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

/// One of our own patterns. It goes by bytes, so the text need not be UTF-8.
/// It is compiled when first used, since most rows of a table never are.
class Regex {
public:
  /// The whole match, then each group. Empty if there is no match.
  struct Match : llvm::SmallVector<StringRef, 6> {
    explicit operator bool() const { return !empty(); }
  };

  Regex(const char *pattern);
  ~Regex();

  bool matches(StringRef text) const;
  Match find(StringRef text) const;
  /// Empty if there is no group of that name.
  StringRef group(const Match &match, const std::string &name) const;
  /// `text` with every match replaced. `\1` stands for a group.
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

  /// Their indices, in rising order.
  std::vector<int> find(StringRef text) const;

private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled;
};

/// The text that comes before `part`, which lies within `text`.
inline StringRef textBefore(StringRef text, StringRef part) {
  return text.take_front(part.data() - text.data());
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_REGEX_H
