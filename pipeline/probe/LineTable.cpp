/// The queries of a `LineTable`, and its cache. ReadLineTable.cpp builds one.

#include "pipeline/probe/LineTable.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

namespace trireduce {
namespace {

/// It is part of each cached table's name, so a change of format needs only a
/// new number.
constexpr int cacheFormat = 1;

/// A cached table is a checksum and these two counts, then the entries, the
/// rows, and the names of the files with a line each.
struct Header {
  uint32_t entries, rows;
};

constexpr unsigned checksumDigits = 16;

template <typename Item>
StringRef bytesOf(ArrayRef<Item> items) {
  return {reinterpret_cast<const char *>(items.data()),
          items.size() * sizeof(Item)};
}

template <typename Item>
std::vector<Item> take(StringRef &bytes, size_t count) {
  std::vector<Item> items(std::min(count, bytes.size() / sizeof(Item)));
  llvm::copy(bytes.take_front(items.size() * sizeof(Item)),
             reinterpret_cast<char *>(items.data()));
  bytes = bytes.drop_front(items.size() * sizeof(Item));
  return items;
}

} // namespace

std::string LineTable::toBytes() const {
  std::string names = llvm::join(files, "\n");
  Header header{static_cast<uint32_t>(entries.size()),
                static_cast<uint32_t>(rows.size())};
  std::string body = (bytesOf<Header>(header) + bytesOf<uint32_t>(entries) +
                      bytesOf<Row>(rows) + names)
                         .str();
  return shortHash(body, checksumDigits) + body;
}

std::optional<LineTable> LineTable::fromBytes(StringRef bytes) {
  // A wrong address would put a breakpoint in the middle of an instruction.
  StringRef body = bytes.substr(checksumDigits);
  if (body.size() < sizeof(Header) ||
      bytes.take_front(checksumDigits) != shortHash(body, checksumDigits))
    return std::nullopt;
  Header header = take<Header>(body, 1)[0];
  LineTable table;
  table.entries = take<uint32_t>(body, header.entries);
  table.rows = take<Row>(body, header.rows);
  for (StringRef name : llvm::split(body, '\n'))
    table.files.push_back(name.str());
  return table;
}

Expected<LineTable> LineTable::open(StringRef library, StringRef cacheFolder) {
  llvm::sys::fs::file_status status;
  if (std::error_code error = llvm::sys::fs::status(library, status))
    return asRejection(missing("it cannot be read: " + error.message()));
  // Not every build has a build id.
  std::string identity = llvm::formatv(
      "{0} {1} {2} {3}", cacheFormat, library, status.getSize(),
      status.getLastModificationTime().time_since_epoch().count());
  std::string path = (cacheFolder + "/" + shortHash(identity, 16)).str();
  // The cache only saves time, so whatever is wrong with it is a miss.
  if (auto bytes = llvm::expectedToOptional(readFile(path)))
    if (std::optional<LineTable> cached = fromBytes(*bytes))
      return std::move(*cached);
  auto table = read(library);
  if (table) {
    llvm::consumeError(createFolder(cacheFolder));
    llvm::consumeError(writeFile(path, table->toBytes()));
  }
  return table;
}

std::optional<SourceLine> LineTable::lineAt(uint64_t address) const {
  auto after = std::ranges::upper_bound(rows, address, {}, &Row::address);
  if (after == rows.begin() || after[-1].line == 0)
    return std::nullopt;
  return SourceLine{files[after[-1].file], after[-1].line};
}

std::vector<uint32_t> LineTable::statements(
    llvm::function_ref<bool(const SourceLine &)> isWanted) const {
  std::vector<uint32_t> addresses;
  for (const Row &row : rows)
    if (row.isStatement && isWanted({files[row.file], row.line}))
      addresses.push_back(row.address);
  return addresses;
}

} // namespace trireduce
