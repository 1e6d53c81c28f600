/// Helpers that embed arbitrary text in Markdown so that it renders literally.

#ifndef TRI_REDUCE_SUPPORT_MARKDOWN_H
#define TRI_REDUCE_SUPPORT_MARKDOWN_H

#include "support/Strings.h"

namespace trireduce::markdown {

/// Returns `text` as a code block whose fence is longer than any run of
/// backticks in it.
std::string fenced(StringRef text, StringRef language);

/// Returns `text` as an inline code span, with line breaks replaced by spaces.
std::string code(StringRef text);

} // namespace trireduce::markdown

#endif // TRI_REDUCE_SUPPORT_MARKDOWN_H
