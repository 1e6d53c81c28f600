/// Puts any text into Markdown such that it stays text.

#ifndef TRI_REDUCE_SUPPORT_MARKDOWN_H
#define TRI_REDUCE_SUPPORT_MARKDOWN_H

#include "support/Strings.h"

namespace trireduce::markdown {

/// A code block, with a fence that is longer than any in `text`.
std::string fenced(StringRef text, StringRef language);

/// A code span on one line.
std::string code(StringRef text);

} // namespace trireduce::markdown

#endif // TRI_REDUCE_SUPPORT_MARKDOWN_H
