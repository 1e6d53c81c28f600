#include "pipeline/input/ReadInput.h"

#include "pipeline/backends/Backends.h"
#include "pipeline/input/CacheFolder.h"
#include "pipeline/input/IrFile.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Extractor.h"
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
    return badInput(
        "it is larger than " + Twine(logs::maxFileBytes >> 20) +
        " MB, which is the limit. Elide its large constants first.");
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

Expected<Input> readOne(StringRef path, const LineHandler &onLine,
                        bool isInFolder = false) {
  auto file = FileReader::open(path);
  if (!file)
    return file.takeError();
  StringRef folder = llvm::sys::path::parent_path(path);
  auto input = readInput([&] { return file->next(); },
                         folder.empty() ? "." : folder, onLine);
  if (!input)
    return withContext(path, input.takeError());
  if (input->reproducers.size() == 1 && path != "-")
    addCacheSettings(input->reproducers[0], path, isInFolder);
  return input;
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
  if (fs::file_size(path, size) || size > logs::maxFileBytes)
    return std::nullopt;
  auto text = readFile(path);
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
    return badInput("it is empty. Give the reproducer that the compiler "
                    "printed, or the log that holds it.");
  if (isBinary(head))
    return badInput("it is binary, and not MLIR bytecode. Give a reproducer or "
                    "a log; unpack it first if it is compressed, and save it "
                    "as UTF-8 if it is UTF-16 with no byte order mark.");
  if (mayBeIrFile(head)) {
    Expected<bool> whole = fill(text, head, logs::maxFileBytes);
    if (!whole)
      return whole.takeError();
    // Where lines end in CR alone, a comment would seem to run to the end.
    if (*whole && !StringRef(head).contains('\n'))
      std::ranges::replace(head, '\r', '\n');
    if (*whole && isIrFile(head))
      return readIrFile(head);
  }
  return readLog(chained(std::move(head), std::move(text)), folder, onLine);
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
