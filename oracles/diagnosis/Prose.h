/// Tells a message that a program printed from one that a person speaks of.

#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_PROSE_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_PROSE_H

#include "support/Strings.h"

namespace trireduce::diagnosis {

/// The origin of a matched error message. A program printed it, a person
/// reports it in prose, or it is no report of a failure at all, as in a warning
/// or in quoted code.
enum class Origin { Program, Person, NotAReport };

/// A line, and where in it a message starts.
struct MessageInLine {
  /// What loggers put before the line.
  StringRef prefix, text;
  size_t offset = 0;
  /// It is the first line of the input.
  bool isTitle = false;
  /// Only people use the words that matched.
  bool isHearsay = false;
};

Origin originOf(const MessageInLine &message);

/// Returns `line` without the marks that make all of it a quotation or code.
StringRef withoutQuoting(StringRef line);

/// Returns each part of `line` that a person may have put within quotes or
/// backticks, and that holds `offset`. The shortest comes first.
std::vector<StringRef> quotationsAround(StringRef line, size_t offset);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_PROSE_H
