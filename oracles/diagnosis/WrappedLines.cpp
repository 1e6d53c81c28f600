#include "oracles/diagnosis/WrappedLines.h"

#include "oracles/diagnosis/Details.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::diagnosis {
namespace {

/// Only people break a message at any word, and what they write is short. So
/// past `maxProseLines`, lines are joined only after certain words.
constexpr size_t maxProseLines = 1000, maxLines = 8, maxLineBytes = 400;

bool holdsMessage(StringRef text) {
  std::optional<Evidence> evidence = evidenceIn("", text);
  return evidence ? evidence->weight >= Weight::Vague ||
                        evidence->weight == Weight::Hearsay
                  : namesFailingPass(text);
}

/// The file and the function of an assertion each end in a colon.
bool mayPrecedeAssertion(StringRef line) {
  return line.ends_with(":") && line.find_first_of("(/") != StringRef::npos;
}

} // namespace

bool WrappedLines::isWithinMessage() const {
  return llvm::any_of(lines, mayStartWrappedMessage);
}

std::string WrappedLines::joinLast(size_t count) const {
  return llvm::join(ArrayRef(lines).take_back(count), " ");
}

std::optional<std::string> WrappedLines::add(StringRef text,
                                             size_t lineNumber) {
  text = text.ltrim();
  // No line of IR is part of a message.
  if ((lineNumber > maxProseLines && !mayStartWrappedMessage(text) &&
       !isWithinMessage()) ||
      text.size() > maxLineBytes || text.starts_with("%")) {
    clear();
    return std::nullopt;
  }
  if (lines.size() == maxLines)
    lines.erase(lines.begin());
  lines.push_back(text.str());
  if (lines.size() < 2 || !holdsMessage(joinLast(lines.size())))
    return std::nullopt;
  size_t count = 2;
  while (count < lines.size() &&
         (!holdsMessage(joinLast(count)) ||
          mayPrecedeAssertion(lines[lines.size() - count - 1])))
    ++count;
  std::string joined = joinLast(count);
  clear();
  return joined;
}

} // namespace trireduce::diagnosis
