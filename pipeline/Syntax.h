/// Helpers that scan MLIR text using only its brackets and string literals,
/// which are the same in every dialect and version.

#ifndef TRI_REDUCE_PIPELINE_SYNTAX_H
#define TRI_REDUCE_PIPELINE_SYNTAX_H

#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace trireduce::syntax {

constexpr size_t npos = StringRef::npos;

/// Returns true if `c` can be part of a bare identifier.
bool isNameChar(char c);

/// Returns the position after the string or bracketed group that opens at `at`,
/// or `npos` if it never closes.
size_t skipGroup(StringRef text, size_t at);

/// Returns the position of the first character in `stops`, at or after `at`,
/// that is outside brackets and strings. Returns the size of `text` if there is
/// none, and `npos` if a group never closes.
size_t findOutside(StringRef text, StringRef stops, size_t at = 0);

/// Returns the number of braces that the line `text` opens, minus the number
/// that it closes.
int bracesOpened(StringRef text);

/// Splits `text` at the separators that are outside brackets and strings, and
/// returns the trimmed, non-empty parts.
std::vector<StringRef> splitOutside(StringRef text, StringRef separators = ",");

/// Returns the keys and values of `a: {...}, b: "..."`, the syntax of a `{-#
/// ... #-}` block. The text may be enclosed in braces.
std::vector<std::pair<StringRef, StringRef>> entriesOf(StringRef text);

/// Returns the elements of `[a, b]`, `(a, b)` or `array<i32: a, b>`.
std::vector<std::string> elementsOf(StringRef list);

/// Returns `list` with its elements replaced by `elements`, keeping its
/// brackets.
std::string withElements(StringRef list, ArrayRef<std::string> elements);

/// These convert text to and from an MLIR string literal.
std::string quote(StringRef text);
std::string unquote(StringRef literal);

/// Returns `text` with names replaced by `rewrite`. The callback receives each
/// name outside strings that starts with one of `sigils`, including the sigil,
/// and returns nullopt to keep it.
std::string
rewriteNames(StringRef text, StringRef sigils,
             llvm::function_ref<std::optional<std::string>(StringRef)> rewrite);

/// Returns `text` with each whole identifier `from` outside strings replaced by
/// `to`.
std::string replaceWord(StringRef text, StringRef from, StringRef to);

} // namespace trireduce::syntax

#endif // TRI_REDUCE_PIPELINE_SYNTAX_H
