/// Scanning of MLIR text by its brackets and strings alone, which every dialect
/// and version has in common.

#ifndef TRI_REDUCE_PIPELINE_SYNTAX_H
#define TRI_REDUCE_PIPELINE_SYNTAX_H

#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace trireduce::syntax {

constexpr size_t npos = StringRef::npos;

/// Whether `c` can be part of a bare identifier.
bool isNameChar(char c);

/// The position after the string or bracketed group that opens at `at`, or
/// `npos` if it never closes.
size_t skipGroup(StringRef text, size_t at);

/// The position of the first of `stops` that lies outside brackets and strings,
/// from `at` on. The size of `text` if there is none, and `npos` if a group
/// never closes.
size_t findOutside(StringRef text, StringRef stops, size_t at = 0);

/// The braces that one line opens, less those that it closes.
int bracesOpened(StringRef text);

/// The trimmed, non-empty parts between the outermost separators.
std::vector<StringRef> splitOutside(StringRef text, StringRef separators = ",");

/// The keys and values of `a: {...}, b: "..."`, as in a `{-# ... #-}` block,
/// with or without braces around it.
std::vector<std::pair<StringRef, StringRef>> entriesOf(StringRef text);

/// The elements of `[a, b]`, `(a, b)` or `array<i32: a, b>`.
std::vector<std::string> elementsOf(StringRef list);

/// `list` with other elements, between the same brackets.
std::string withElements(StringRef list, ArrayRef<std::string> elements);

/// `text` as an MLIR string literal, and back.
std::string quote(StringRef text);
std::string unquote(StringRef literal);

/// `text` with some of its names replaced. `rewrite` sees each name that starts
/// with one of `sigils`, outside strings, with its sigil.
std::string
rewriteNames(StringRef text, StringRef sigils,
             llvm::function_ref<std::optional<std::string>(StringRef)> rewrite);

/// `text` with each whole identifier `from`, outside strings, replaced.
std::string replaceWord(StringRef text, StringRef from, StringRef to);

} // namespace trireduce::syntax

#endif // TRI_REDUCE_PIPELINE_SYNTAX_H
