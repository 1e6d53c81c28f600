#include "pipeline/input/Documents.h"

#include "support/Files.h"
#include "support/Interrupt.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

#include <archive.h>
#include <archive_entry.h>

namespace trireduce {
namespace {

struct Budget {
  size_t limit = 0, used = 0;
};

} // namespace

/// One file or member, as libarchive reads it. If it is no archive, it has a
/// single entry, which is itself.
class DocumentReader::Level {
public:
  Level(std::string name, ByteSource source, Budget &budget)
      : name(std::move(name)), source(std::move(source)), budget(budget) {}

  /// Moves on to the next regular file, and returns whether there is one.
  Expected<bool> advance() {
    if (!handle) {
      if (Error error = start())
        return error;
    } else if (!isArchive() || hasToldOfEnd) {
      return false;
    } else if (Error error = skipRest()) {
      return error;
    }
    for (;;) {
      archive_entry *entry = nullptr;
      int status = archive_read_next_header(handle.get(), &entry);
      if (status == ARCHIVE_EOF && entries > 0) {
        if (Error error = checkRest())
          return error;
        return false;
      }
      if (status == ARCHIVE_EOF)
        return asRejection(
            badInput("it is empty. Give the reproducer that the "
                     "compiler printed, or the log that holds it."));
      if (status < ARCHIVE_WARN)
        return failure(status);
      ++headers;
      const char *path = archive_entry_pathname(entry);
      member = path ? path : "entry " + std::to_string(entries + 1);
      if (archive_entry_filetype(entry) == AE_IFREG) {
        ++entries;
        isAtEnd = false;
        return true;
      }
    }
  }

  /// Returns the next bytes of the entry.
  Expected<StringRef> read() {
    if (isAtEnd)
      return StringRef();
    if (wasInterrupted())
      return interrupted();
    la_ssize_t size =
        archive_read_data(handle.get(), buffer.data(), buffer.size());
    isAtEnd = size <= 0;
    if (size < 0)
      return failure(static_cast<int>(size));
    if (size == 0 && isPacked() && !isArchive())
      if (Error error = checkRest())
        return error;
    budget.used += isPacked() ? size : 0;
    if (budget.used <= budget.limit)
      return StringRef(buffer.data(), size);
    isAtEnd = hasToldOfEnd = true;
    return badInput("more than " + Twine(budget.limit >> 20) +
                    " MB would be unpacked, which is the limit for one file. "
                    "Unpack it yourself, and give what it holds.");
  }

  bool isArchive() const {
    return archive_format(handle.get()) != ARCHIVE_FORMAT_RAW;
  }
  std::string entryName() const {
    StringRef path = member;
    path.consume_front("./");
    return isArchive() ? name + "/" + path.str() : name;
  }

  const std::string name;

private:
  bool isPacked() const {
    return isArchive() || archive_filter_count(handle.get()) > 1;
  }

  Error start() {
    if (Error error = source().moveInto(firstChunk))
      return error;
    handle.reset(archive_read_new());
    for (auto *support :
         {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
          archive_read_support_filter_xz, archive_read_support_filter_bzip2,
          archive_read_support_filter_lz4,
          archive_read_support_format_zip_streamable,
          archive_read_support_format_7zip, archive_read_support_format_raw,
          archive_read_support_format_empty})
      support(handle.get());
    // A log on a network file system can start with zeros, as an empty tar
    // does.
    if (!firstChunk->starts_with('\0'))
      archive_read_support_format_tar(handle.get());
    archive_read_set_options(handle.get(), "read_concatenated_archives");
    int status =
        archive_read_open(handle.get(), this, nullptr, supply, nullptr);
    return status < ARCHIVE_WARN ? failure(status) : Error::success();
  }

  /// Skipping a member unpacks it too, so it has to count against the limit.
  Error skipRest() {
    for (;;) {
      Expected<StringRef> chunk = read();
      if (chunk && chunk->empty())
        return Error::success();
      if (!chunk && (hasToldOfEnd || wasInterrupted()))
        return chunk.takeError();
      // The member was not wanted, so its own damage does not matter.
      llvm::consumeError(chunk.takeError());
    }
  }

  Expected<StringRef> nextChunk() {
    Expected<StringRef> chunk =
        firstChunk ? *std::exchange(firstChunk, std::nullopt) : source();
    if (!chunk)
      return chunk;
    if (size_t size = chunk->rtrim('\0').size(); size > 0)
      endOfData = supplied + size;
    supplied += chunk->size();
    if (isArchive())
      tail = (StringRef(tail).take_back(tailBytes -
                                        std::min(chunk->size(), tailBytes)) +
              chunk->take_back(tailBytes))
                 .str();
    return chunk;
  }

  /// libarchive ends without a word where it meets something else than a
  /// header. This fails if that has left a part unread.
  Error checkRest() {
    for (size_t before = SIZE_MAX; before != supplied;) {
      before = supplied;
      if (Error error = nextChunk().takeError())
        return error;
    }
    int format = archive_format(handle.get()) & ARCHIVE_FORMAT_BASE_MASK;
    bool isWhole = archive_filter_bytes(handle.get(), -1) >=
                   static_cast<la_int64_t>(endOfData);
    // A zip ends in a count of its members, and a tar in two blocks of zeros.
    if (size_t end = StringRef(tail).rfind("PK\5\6");
        format == ARCHIVE_FORMAT_ZIP)
      isWhole = archive_filter_count(handle.get()) > 1 ||
                (end != StringRef::npos && end + 12 <= tail.size() &&
                 llvm::support::endian::read16le(&tail[end + 10]) <= headers);
    else if (format == ARCHIVE_FORMAT_TAR &&
             archive_filter_count(handle.get()) == 1)
      isWhole = supplied - endOfData >= 1024;
    if (isWhole)
      return Error::success();
    return badInput("it is cut off, or goes on with something that cannot be "
                    "unpacked. Copy it again, or unpack it yourself.");
  }

  static la_ssize_t supply(archive * /*handle*/, void *self,
                           const void **bytes) {
    auto &level = *static_cast<Level *>(self);
    Expected<StringRef> chunk = level.nextChunk();
    if (!chunk) {
      level.sourceError = takeReport(chunk.takeError());
      return ARCHIVE_FATAL;
    }
    *bytes = chunk->data();
    return static_cast<la_ssize_t>(chunk->size());
  }

  Error failure(int status) {
    hasToldOfEnd |= status == ARCHIVE_FATAL;
    if (wasInterrupted())
      return interrupted();
    if (sourceError)
      return sourceError->toError();
    const char *reason = archive_error_string(handle.get());
    return badInput("it cannot be unpacked (" +
                    StringRef(reason ? reason : "it is damaged").trim() +
                    "). Copy it again, or unpack it yourself.");
  }

  ByteSource source;
  Budget &budget;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle{
      nullptr, archive_read_free};
  std::optional<StringRef> firstChunk;
  std::optional<ErrorReport> sourceError;
  std::string member, buffer = std::string(64 << 10, 0);
  /// How many regular files have been begun, and how many members of any kind.
  size_t entries = 0, headers = 0;
  /// The bytes that the source has given, and how many of them come before the
  /// zeros at their end.
  size_t supplied = 0, endOfData = 0;
  /// The last of them, which hold a zip's end record and its comment.
  std::string tail;
  static constexpr size_t tailBytes = 66 << 10;
  /// Whether the entry has no more bytes.
  bool isAtEnd = true;
  /// Whether an error has been returned after which nothing can be read.
  bool hasToldOfEnd = false;
};

struct DocumentReader::State {
  FileReader file;
  std::string folder;
  Budget budget;
  /// Each one reads the current entry of the one before it.
  std::vector<std::unique_ptr<Level>> levels;
  bool hasMembers = false;
};

DocumentReader::DocumentReader(std::unique_ptr<State> state)
    : state(std::move(state)) {}
DocumentReader::DocumentReader(DocumentReader &&) noexcept = default;
DocumentReader &DocumentReader::operator=(DocumentReader &&) noexcept = default;
DocumentReader::~DocumentReader() = default;

Expected<DocumentReader> DocumentReader::open(StringRef path, size_t maxBytes) {
  auto file = FileReader::open(path);
  if (!file)
    return file.takeError();
  StringRef folder = llvm::sys::path::parent_path(path);
  auto state = std::make_unique<State>(
      State{std::move(*file), folder.empty() ? "." : folder.str(), {maxBytes}});
  state->levels.push_back(std::make_unique<Level>(
      path.str(), [file = &state->file] { return file->next(); },
      state->budget));
  return DocumentReader(std::move(state));
}

std::optional<Document> DocumentReader::next() {
  std::vector<std::unique_ptr<Level>> &levels = state->levels;
  auto damaged = [&](std::string name, Error error) {
    bool isInterrupt = error.isA<Interruption>();
    Document document{std::move(name), state->folder,
                      [why = takeReport(std::move(error)),
                       isInterrupt]() -> Expected<StringRef> {
                        return isInterrupt ? interrupted() : why.toError();
                      },
                      state->hasMembers};
    levels.pop_back();
    return document;
  };
  while (!levels.empty()) {
    Level &level = *levels.back();
    Expected<bool> hasEntry = level.advance();
    if (!hasEntry)
      return damaged(level.name, hasEntry.takeError());
    ByteSource bytes = [&level] { return level.read(); };
    if (!*hasEntry) {
      levels.pop_back();
    } else if (!level.isArchive()) {
      return Document{level.name, state->folder, std::move(bytes),
                      state->hasMembers};
    } else if (levels.size() > logs::maxArchiveDepth) {
      return damaged(level.name,
                     badInput("it lies within " + Twine(logs::maxArchiveDepth) +
                              " other archives, which is the limit. Unpack "
                              "those yourself."));
    } else {
      state->hasMembers = true;
      levels.push_back(std::make_unique<Level>(
          level.entryName(), std::move(bytes), state->budget));
    }
  }
  return std::nullopt;
}

} // namespace trireduce
