#include "pipeline/input/logs/Lines.h"

#include "pipeline/input/logs/Bounds.h"
#include "support/Interrupt.h"

#include "llvm/Support/ConvertUTF.h"

#include <optional>

namespace trireduce::logs {
namespace {

class Decoder {
public:
  explicit Decoder(Source source) : source(std::move(source)) {}

  Expected<StringRef> operator()() {
    while (true) {
      Expected<StringRef> bytes = source();
      if (!bytes || bytes->empty())
        return bytes;
      if (!encoding)
        encoding = sniff(*bytes);
      if (*encoding != Encoding::Utf8)
        *bytes = convert(*bytes);
      if (!bytes->empty())
        return bytes;
    }
  }

private:
  enum class Encoding { Utf8, Utf16Little, Utf16Big };

  static Encoding sniff(StringRef &bytes) {
    if (bytes.consume_front("\xEF\xBB\xBF"))
      return Encoding::Utf8;
    if (bytes.consume_front("\xFF\xFE"))
      return Encoding::Utf16Little;
    if (bytes.consume_front("\xFE\xFF"))
      return Encoding::Utf16Big;
    StringRef start = bytes.take_front(256);
    std::array<size_t, 2> zeros = {};
    for (size_t i = 0; i < start.size(); ++i)
      zeros[i % 2] += start[i] == 0 ? 1 : 0;
    if (zeros[0] * zeros[1] > 0 || zeros[0] + zeros[1] <= start.size() / 3)
      return Encoding::Utf8;
    return zeros[1] > 0 ? Encoding::Utf16Little : Encoding::Utf16Big;
  }

  /// A chunk may end within a unit or a surrogate pair.
  StringRef convert(StringRef bytes) {
    bool little = encoding == Encoding::Utf16Little;
    for (unsigned char byte : bytes) {
      if (!halfUnit) {
        halfUnit = byte;
        continue;
      }
      units.push_back(little ? *halfUnit | byte << 8 : *halfUnit << 8 | byte);
      halfUnit.reset();
    }
    text.resize(3 * units.size());
    const llvm::UTF16 *from = units.data();
    auto *begin = reinterpret_cast<llvm::UTF8 *>(text.data()), *to = begin;
    llvm::ConvertUTF16toUTF8(&from, from + units.size(), &to,
                             begin + text.size(), llvm::lenientConversion);
    units.erase(units.begin(), units.begin() + (from - units.data()));
    return StringRef(text).take_front(to - begin);
  }

  Source source;
  std::optional<Encoding> encoding;
  std::optional<unsigned char> halfUnit;
  std::vector<llvm::UTF16> units;
  std::string text;
};

} // namespace

Source sourceOf(StringRef bytes) {
  return [bytes]() mutable {
    StringRef chunk = bytes.take_front(1 << 20);
    bytes = bytes.drop_front(chunk.size());
    return chunk;
  };
}

Source decoded(Source source) { return Decoder(std::move(source)); }

Error splitLines(const Source &source,
                 llvm::function_ref<Error(StringRef, size_t)> onLine) {
  std::string begun;
  size_t number = 1;
  bool afterReturn = false;
  while (!wasInterrupted()) {
    Expected<StringRef> chunk = source();
    if (!chunk)
      return chunk.takeError();
    if (chunk->empty())
      return begun.empty() ? Error::success() : onLine(begun, number);
    // Where the next of each is. Searching anew for both would be quadratic.
    size_t newline = chunk->find('\n'), carriage = chunk->find('\r');
    for (size_t at = 0; at < chunk->size();) {
      size_t end = std::min(newline, carriage);
      StringRef line = chunk->slice(at, end);
      if (begun.size() + line.size() > maxLineBytes)
        return badInput("line " + Twine(number) + " is longer than " +
                        Twine(maxLineBytes >> 20) +
                        " MB, which is the limit for a log. "
                        "Give the reproducer in a file of its own.");
      if (!begun.empty() || end == StringRef::npos)
        line = begun.append(line);
      if (end == StringRef::npos)
        break;
      if (!line.empty() || !afterReturn)
        if (Error error = onLine(line, number))
          return error;
      begun.clear();
      at = end + 1;
      afterReturn = end == carriage;
      number += afterReturn ? 0 : 1;
      (afterReturn ? carriage : newline) = chunk->find((*chunk)[end], at);
    }
  }
  return interrupted();
}

} // namespace trireduce::logs
