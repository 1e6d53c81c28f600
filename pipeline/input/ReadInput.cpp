#include "pipeline/input/ReadInput.h"

#include "pipeline/backends/Backends.h"
#include "pipeline/input/CacheFolder.h"
#include "pipeline/input/IrFile.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Damage.h"
#include "pipeline/input/logs/Extractor.h"
#include "pipeline/input/logs/Junit.h"
#include "pipeline/input/logs/Reader.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// Reads on into `head` until it has `size` bytes. Returns whether that was
/// all.
Expected<bool> fill(const ByteSource &source, std::string &head, size_t size) {
  while (head.size() < size) {
    Expected<StringRef> chunk = source();
    if (!chunk)
      return chunk.takeError();
    if (chunk->empty())
      return true;
    // Untouched pages cost nothing, whereas growing would copy.
    if (head.size() > (8 << 20))
      head.reserve(size + (4 << 20));
    head += *chunk;
  }
  return false;
}

/// Returns a source of `head`, and then of what `rest` has left.
ByteSource chained(std::string head, ByteSource rest) {
  return [head = std::move(head), rest = std::move(rest),
          served = false]() mutable -> Expected<StringRef> {
    if (!std::exchange(served, true) && !head.empty())
      return head;
    std::string().swap(head);
    return rest();
  };
}

Expected<Input> readBytecode(std::string bytes, const ByteSource &rest) {
  Expected<bool> whole = fill(rest, bytes, logs::maxFileBytes);
  if (!whole)
    return whole.takeError();
  if (!*whole)
    return logs::fileTooLarge();
  auto pipeline = readBytecodePipeline(bytes);
  if (!pipeline)
    return pipeline.takeError();
  if (isTritonIr(bytes))
    *pipeline = pipeline->withoutOuterAny();
  Input input;
  input.reproducers.push_back({{std::move(bytes), std::move(*pipeline)}});
  return input;
}

/// Returns whether `head` is no text that we can read. A log on a network file
/// system can have runs of zeros, so a run counts as one control character.
bool isBinary(StringRef head) {
  head = head.take_front(4096);
  size_t controls = 0;
  for (auto [at, c] : llvm::enumerate(head.bytes()))
    if (c == 0 ? at == 0 || head[at - 1] != 0
               : c < ' ' && !StringRef("\t\n\r\b\x1b").contains(head[at]))
      ++controls;
  return head.contains('\0') &&
         (controls > std::max<size_t>(head.size() / 50, 1) ||
          head.ltrim('\0').empty());
}

Expected<Input> readLog(const ByteSource &text, StringRef folder,
                        const LineHandler &onLine) {
  logs::Extractor extractor(readIrFile);
  if (Error error = logs::readLog(text, [&](const logs::Line &line) {
        if (onLine)
          onLine(line);
        return extractor.add(line);
      }))
    return error;
  return extractor.finish(folder);
}

/// Lets `read` take `source` to its end or its first error. What came before an
/// error counts, as in the log of a job that was killed while it wrote.
Expected<Input>
readUntilDamage(const ByteSource &source,
                llvm::function_ref<Expected<Input>(const ByteSource &)> read) {
  std::optional<ErrorReport> damage;
  auto input = read([&]() -> Expected<StringRef> {
    Expected<StringRef> chunk = damage ? StringRef() : source();
    if (chunk || chunk.errorIsA<Interruption>())
      return chunk;
    damage = takeReport(chunk.takeError());
    return StringRef();
  });
  if (!damage || input.errorIsA<Interruption>())
    return input;
  if (!input) {
    // The damage is the cause of whatever else is wrong.
    llvm::consumeError(input.takeError());
    return damage->toError();
  }
  input->noteLostPart("its end was not read: " + damage->message);
  return input;
}

/// Adds what the member `name` of an archive holds to `all`.
void addMember(StringRef name, Expected<Input> member, Input &all) {
  if (!member) {
    if (ErrorReport why = takeReport(member.takeError()); !why.isRejection)
      all.noteLostPart(why.message);
    return;
  }
  for (const std::string &why : member->unread)
    all.unread.push_back(name.str() + ": " + why);
  all.isPartial |= member->isPartial;
  all.omitted += member->omitted;
  for (ExtractedReproducer &found : member->reproducers) {
    found.origin =
        name.str() + (found.origin.empty() ? "" : ", " + found.origin);
    if (all.reproducers.size() < logs::maxReproducers)
      all.reproducers.push_back(std::move(found));
    else
      ++all.omitted;
  }
}

Expected<Input> readOne(StringRef path, const LineHandler &onLine,
                        bool isInFolder = false) {
  auto reader = DocumentReader::open(path);
  if (!reader)
    return reader.takeError();
  Input all;
  while (std::optional<Document> document = reader->next()) {
    auto input = readInput(*document, onLine);
    if (input && input->reproducers.size() == 1 && !document->isMember &&
        path != "-")
      addCacheSettings(input->reproducers[0], path, isInFolder);
    if (!document->isMember || input.errorIsA<Interruption>())
      return input;
    addMember(document->name, std::move(input), all);
  }
  // What MLIR wrote for a failure comes before any other IR.
  std::ranges::stable_partition(all.reproducers,
                                &ExtractedReproducer::tellsOfFailure);
  std::ranges::stable_partition(all.reproducers, &ExtractedReproducer::isWhole);
  return all;
}

/// Returns a rank, or nothing for a file that is of no use. The lower it is,
/// the likelier that the stage which wrote this file failed. Triton writes each
/// stage's whole pipeline within `any(...)`, and on a failure writes it again
/// without. Of a cache, the earliest IR comes first, since it takes in every
/// stage.
std::optional<int> rankOf(StringRef path) {
  constexpr std::array<StringRef, 3> stages = {".source", ".ttir", ".ttgir"};
  if (const auto *stage = llvm::find(stages, llvm::sys::path::extension(path));
      stage != stages.end())
    return 2 + (stage - stages.begin());
  uint64_t size = 0;
  bool isTooLarge = !fs::file_size(path, size) && size > logs::maxFileBytes;
  if (isTooLarge && !path.ends_with(".mlir"))
    return std::nullopt;
  auto text = isTooLarge ? logs::fileTooLarge() : readFile(path);
  if (!text) {
    // It comes last, and reading it again lists it with this error.
    llvm::consumeError(text.takeError());
    return 2 + stages.size();
  }
  if (!StringRef(*text).contains("mlir_reproducer"))
    return std::nullopt;
  return StringRef(*text).contains("\"builtin.module(any(") ? 1 : 0;
}

/// Reads the files of `folder` whose names start with `prefix`.
Expected<Input> readFolder(StringRef folder, StringRef prefix) {
  std::vector<std::tuple<int, std::chrono::nanoseconds, std::string>> files;
  auto entries = listFolder(folder);
  if (!entries)
    return entries.takeError();
  for (const FolderEntry &entry : *entries) {
    StringRef name = llvm::sys::path::filename(entry.path);
    if (entry.isFile && name.starts_with(prefix) &&
        !name.ends_with(".reduced.mlir"))
      if (std::optional<int> rank = rankOf(entry.path))
        files.emplace_back(*rank, -entry.modified.time_since_epoch(),
                           entry.path);
  }
  std::ranges::sort(files);
  Input all{.omitted =
                files.size() - std::min(files.size(), logs::maxReproducers)};
  for (const auto &[rank, age, path] : ArrayRef(files).drop_back(all.omitted)) {
    auto input = readOne(path, {}, /*isInFolder=*/true);
    if (!input)
      all.reproducers.push_back(
          {.origin = path, .losses = {takeReport(input.takeError()).message}});
    else if (!input->reproducers.empty())
      all.reproducers.emplace_back(std::move(input->reproducers[0])).origin =
          path;
  }
  std::ranges::stable_partition(all.reproducers, &ExtractedReproducer::isWhole);
  return all;
}

} // namespace

Expected<Input> readInput(ByteSource bytes, StringRef folder,
                          const LineHandler &onLine) {
  constexpr size_t headBytes = 64 << 10;
  std::string head;
  if (Error error = fill(bytes, head, headBytes).takeError())
    return error;
  if (isBytecode(head))
    return readBytecode(std::move(head), bytes);
  ByteSource text = decoded(chained(std::exchange(head, {}), std::move(bytes)));
  if (Error error = fill(text, head, 1).takeError())
    return error;
  if (head.size() < headBytes / 2 && StringRef(head).trim().empty())
    return asRejection(
        badInput("it is empty. Give the reproducer that the compiler "
                 "printed, or the log that holds it."));
  if (isBinary(head))
    return asRejection(
        badInput("it is binary, and neither MLIR bytecode nor an archive of a "
                 "known format. Give a reproducer or a log; unpack it first if "
                 "it is compressed, and save it as UTF-8 if it is UTF-16 with "
                 "no byte order mark."));
  if (logs::startsLikeJunit(head))
    return readUntilDamage(
        logs::junitAsLog(chained(std::move(head), std::move(text))),
        [&](const ByteSource &log) { return readLog(log, folder, onLine); });
  if (mayBeIrFile(head)) {
    Expected<bool> whole = fill(text, head, logs::maxFileBytes);
    if (!whole)
      return whole.takeError();
    // Where lines end in CR alone, a comment would seem to run to the end.
    if (*whole && !StringRef(head).contains('\n'))
      std::ranges::replace(head, '\r', '\n');
    if (*whole && isIrFile(head))
      return readIrFile(head);
    // A log may start with IR, so only its refusal shows that it is none.
    if (!*whole && mayBeIrFile(head)) {
      auto log =
          readLog(chained(std::move(head), std::move(text)), folder, onLine);
      if (log || log.errorIsA<Interruption>())
        return log;
      llvm::consumeError(log.takeError());
      return logs::fileTooLarge();
    }
  }
  return readLog(chained(std::move(head), std::move(text)), folder, onLine);
}

Expected<Input> readInput(const Document &document, const LineHandler &onLine) {
  auto input = readUntilDamage(document.bytes, [&](const ByteSource &bytes) {
    return readInput(bytes, document.folder, onLine);
  });
  if (!input)
    return withContext(document.name, input.takeError());
  return input;
}

Expected<Input> readInput(StringRef path, const LineHandler &onLine) {
  if (path != "-" && fs::is_directory(path))
    return readFolder(path, "");
  // Triton adds each stage's name to TRITON_REPRODUCER_PATH.
  if (path != "-" && !fs::exists(path)) {
    StringRef folder = llvm::sys::path::parent_path(path);
    auto stages =
        readFolder(folder.empty() ? "." : folder,
                   (llvm::sys::path::filename(path) + ".make_").str());
    if (!stages || !stages->reproducers.empty())
      return stages;
  }
  return readOne(path, onLine);
}

} // namespace trireduce
