#include "support/Escape.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace trireduce {
namespace {

using llvm::StringRef;

/// Returns the length of the control character that `text` starts with, or 0.
size_t controlLength(StringRef text) {
  auto isBetween = [&](size_t at, unsigned char low, unsigned char high) {
    return at < text.size() && text.bytes_begin()[at] >= low &&
           text.bytes_begin()[at] <= high;
  };
  if (isBetween(0, 0, 0x1F) || text[0] == '\x7F')
    return 1;
  if (text[0] == '\xC2' && isBetween(1, 0x80, 0x9F))
    return 2;
  if ((text.starts_with("\xE2\x80") && isBetween(2, 0xA8, 0xAE)) ||
      (text.starts_with("\xE2\x81") && isBetween(2, 0xA6, 0xA9)))
    return 3;
  return 0;
}

std::string unicodeEscape(StringRef control) {
  const llvm::UTF8 *from = control.bytes_begin();
  llvm::UTF32 character = 0;
  llvm::convertUTF8Sequence(&from, control.bytes_end(), &character,
                            llvm::strictConversion);
  return llvm::formatv("\\u{0:x-4}", character);
}

std::string validUtf8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace

std::string replaceControls(StringRef text,
                            llvm::function_ref<std::string(StringRef)> spell) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    size_t length = controlLength(text);
    if (length > 0)
      result += spell(text.take_front(length));
    else
      result += text[0];
    text = text.drop_front(std::max<size_t>(length, 1));
  }
  return result;
}

std::string escapeLine(StringRef text) {
  return replaceControls(validUtf8(text), [](StringRef control) {
    return control == "\n"   ? "\\n"
           : control == "\t" ? "\\t"
                             : unicodeEscape(control);
  });
}

std::string escapeLines(StringRef text) {
  return replaceControls(validUtf8(text), [](StringRef control) {
    return control == "\n" || control == "\t" ? control.str()
                                              : unicodeEscape(control);
  });
}

} // namespace trireduce
