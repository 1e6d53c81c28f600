#include "oracles/devices/simt/emulator/Printing.h"

#include "oracles/devices/simt/emulator/Accesses.h"
#include "support/Regex.h"

#include "llvm/Support/Format.h"

namespace trireduce::simt {

std::string readString(const Issue &issue, uint64_t address, unsigned thread,
                       size_t limit) {
  std::string text;
  while (text.size() < limit)
    if (char next = *findPrivateOrGlobal(issue, address + text.size(), 1, 1,
                                         /*forWriting=*/false, thread))
      text += next;
    else
      break;
  return text;
}

std::string formatMessage(const Issue &issue, StringRef format, unsigned thread,
                          llvm::function_ref<uint64_t(unsigned)> next) {
  // Any other `%` stays as it is. The prefix of `tt.print` may well have one.
  static const Regex conversion =
      R"((%[-+ #0]*\d{0,3}(?:\.\d{1,3})?)(l{0,2})([diuxXofeEgGps%]))";
  std::string text;
  llvm::raw_string_ostream stream(text);
  while (Regex::Match match = conversion.find(format)) {
    stream << textBefore(format, match[0]);
    format = format.substr(match[0].end() - format.begin());
    char letter = match[3][0];
    std::string flags = match[1].str();
    if (letter == '%') {
      stream << '%';
    } else if (letter == 's') {
      stream << readString(issue, next(8), thread);
    } else if (letter == 'p') {
      stream << llvm::format_hex(next(8), 0);
    } else if (StringRef("feEgG").contains(letter)) {
      stream << llvm::format((flags + letter).c_str(),
                             std::bit_cast<double>(next(8)));
    } else if (match[2].empty()) {
      stream << llvm::format((flags + letter).c_str(),
                             static_cast<uint32_t>(next(4)));
    } else {
      stream << llvm::format((flags + "l" + letter).c_str(), next(8));
    }
  }
  stream << format;
  return text;
}

void print(const Issue &issue, StringRef text) {
  constexpr size_t limit = 1 << 20;
  std::string &printed = issue.block.observations.printed;
  if (printed.size() >= limit)
    return;
  printed += text;
  if (printed.size() >= limit)
    printed += "(the rest of the output is dropped)\n";
}

} // namespace trireduce::simt
