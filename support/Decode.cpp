#include "support/Decode.h"

#include "llvm/Support/ConvertUTF.h"

#include <iconv.h>
#include <memory>

namespace trireduce {
namespace {

class Decoder {
public:
  explicit Decoder(ByteSource source) : source(std::move(source)) {}

  Expected<StringRef> operator()() {
    while (true) {
      Expected<StringRef> bytes = source();
      if (!bytes || bytes->empty())
        return bytes;
      if (std::exchange(isFirstChunk, false))
        if (Error error = readMark(*bytes))
          return error;
      if (StringRef text = converter ? convert(*bytes) : *bytes; !text.empty())
        return text;
    }
  }

private:
  Error readMark(StringRef &bytes) {
    if (bytes.consume_front("\xEF\xBB\xBF") ||
        !llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
      return Error::success();
    iconv_t opened = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(opened) == -1)
      return missing("it is UTF-16, which this system's iconv cannot read. "
                     "Save it as UTF-8.");
    converter = {opened, iconv_close};
    return Error::success();
  }

  /// A chunk may end within a character, which then waits for the next chunk.
  /// A surrogate with no partner is left out.
  StringRef convert(StringRef bytes) {
    pending += bytes;
    converted.resize(2 * pending.size());
    char *from = pending.data(), *to = converted.data();
    size_t unread = pending.size(), room = converted.size();
    for (; iconv(converter.get(), &from, &unread, &to, &room) == SIZE_MAX &&
           errno == EILSEQ;
         unread -= 2)
      from += 2;
    pending.erase(0, pending.size() - unread);
    return StringRef(converted).drop_back(room);
  }

  ByteSource source;
  bool isFirstChunk = true;
  /// Null for UTF-8, which needs no conversion.
  std::shared_ptr<void> converter;
  std::string pending, converted;
};

} // namespace

ByteSource sourceOf(StringRef bytes) {
  return [bytes]() mutable {
    StringRef chunk = bytes.take_front(1 << 20);
    bytes = bytes.drop_front(chunk.size());
    return chunk;
  };
}

ByteSource decoded(ByteSource source) { return Decoder(std::move(source)); }

Expected<std::string> decode(StringRef bytes) {
  ByteSource source = decoded(sourceOf(bytes));
  for (std::string text;;) {
    Expected<StringRef> chunk = source();
    if (!chunk)
      return chunk.takeError();
    if (chunk->empty())
      return text;
    text += *chunk;
  }
}

} // namespace trireduce
