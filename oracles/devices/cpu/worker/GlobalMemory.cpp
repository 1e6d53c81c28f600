#include "oracles/devices/cpu/worker/GlobalMemory.h"

#include "oracles/devices/Seeded.h"

namespace fs = llvm::sys::fs;

namespace trireduce::worker {
namespace {

constexpr size_t pageSize = LentMemory::pageSize;

size_t pagesIn(size_t bytes) { return llvm::divideCeil(bytes, pageSize); }

fs::mapped_file_region map(StringRef path, const LentStorage &storage,
                           int64_t plane) {
  auto file =
      fs::openNativeFileForReadWrite(path, fs::CD_OpenExisting, fs::OF_None);
  if (!file)
    llvm::report_fatal_error(file.takeError(), /*gen_crash_diag=*/false);
  std::error_code error;
  fs::mapped_file_region region(
      *file, fs::mapped_file_region::readwrite, storage.size,
      plane * LentMemory::planeSize + storage.place, error);
  if (!error)
    error = fs::closeFile(*file);
  if (error)
    llvm::report_fatal_error(llvm::errorCodeToError(error),
                             /*gen_crash_diag=*/false);
  return region;
}

} // namespace

void Page::prepareMarks(size_t size, unsigned widthShift, bool forWriting) {
  if (widthShift < shift) {
    for (std::vector<Ordering::Id> *marks : {&readers, &writers}) {
      std::vector<Ordering::Id> finer(marks->size() << (shift - widthShift));
      for (auto [index, mark] : llvm::enumerate(finer))
        mark = (*marks)[index >> (shift - widthShift)];
      *marks = std::move(finer);
    }
    shift = widthShift;
  }
  size_t granules = llvm::divideCeil(size, 1U << shift);
  // A seeded buffer may have grown.
  if (!forWriting || !readers.empty())
    readers.resize(granules);
  if (forWriting || !writers.empty())
    writers.resize(granules);
}

GlobalMemory::GlobalMemory(Exchange &exchange)
    : exchange(exchange), request(exchange.request.header) {
  for (auto [index, about] : llvm::enumerate(request.buffers))
    add(about, exchange.request.blobs.at(index + 1));
}

void GlobalMemory::add(const CpuBuffer &about, StringRef bytes) {
  Buffer &buffer = buffers.emplace_back(Buffer{.about = about});
  LentStorage &extent = buffer.about.extent;
  if (request.lentPath.empty()) {
    buffer.bytes = bytes;
    buffer.input = buffer.output = buffer.bytes.data();
    extent.size = std::ssize(buffer.bytes);
  } else if (extent.size > 0) {
    buffer.inputMap = map(request.lentPath, extent, 0);
    buffer.outputMap = map(request.lentPath, extent, request.plane);
    buffer.input = buffer.inputMap.data();
    buffer.output = buffer.outputMap.data();
    buffer.isFetched.resize(pagesIn(extent.size), extent.isFetched);
  }
  buffer.pages.resize(pagesIn(extent.size));
}

uint64_t GlobalMemory::pointerTo(uint64_t address) {
  auto pointerInto = [&](size_t buffer) {
    return abi::withTag(address, request.arguments.size() + buffer + 1);
  };
  if (address == 0 || abi::tagOf(address) != 0)
    return address;
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    const LentStorage &extent = buffer.about.extent;
    if (address - extent.address <
        (buffer.about.seededType.empty() ? extent.size : maxSeededBytes))
      return pointerInto(index);
  }
  if (request.lentPath.empty())
    return address;
  auto found = llvm::cantFail(parseJsonAs<LentStorage>(
      exchange.ask({.find = static_cast<int64_t>(address)})));
  if (found.size == 0)
    return address;
  add({found}, "");
  return pointerInto(buffers.size() - 1);
}

GlobalMemory::Buffer *GlobalMemory::bufferOf(uint64_t pointer) {
  size_t index = abi::tagOf(pointer) - 1, count = request.arguments.size();
  if (index < count) {
    const std::optional<int64_t> &buffer = request.arguments[index].buffer;
    return buffer ? &buffers[*buffer] : nullptr;
  }
  return index - count < buffers.size() ? &buffers[index - count] : nullptr;
}

void GlobalMemory::fetch(Buffer &buffer, size_t page) const {
  // A kernel that has read the pages before this one will likely read on.
  constexpr size_t maxPages = 32;
  size_t count = 1;
  while (count < maxPages && count <= page && buffer.isFetched[page - count] &&
         page + count < buffer.isFetched.size())
    ++count;
  const LentStorage &extent = buffer.about.extent;
  auto offset = static_cast<int64_t>(page * pageSize);
  exchange.ask({.fetch = LentStorage{
                    .size = std::min(static_cast<int64_t>(count * pageSize),
                                     extent.size - offset),
                    .place = extent.place + offset}});
  for (size_t index = page; index < page + count; ++index)
    buffer.isFetched[index] = true;
}

Window GlobalMemory::open(uint64_t pointer, size_t width, bool forWriting) {
  Buffer *buffer = bufferOf(pointerTo(pointer));
  if (!buffer)
    return {};
  LentStorage &extent = buffer->about.extent;
  uint64_t offset = abi::addressOf(pointer) - extent.address;
  if (!buffer->about.seededType.empty() && offset < maxSeededBytes &&
      offset + width > buffer->bytes.size()) {
    extendSeeded(buffer->bytes,
                 llvm::PowerOf2Ceil(std::max<uint64_t>(offset + width, 64)),
                 buffer->about.seededType, buffer->about.seed);
    buffer->input = buffer->output = buffer->bytes.data();
    extent.size = std::ssize(buffer->bytes);
    buffer->pages.resize(pagesIn(extent.size));
  }
  auto total = static_cast<uint64_t>(extent.size);
  if (offset >= total || offset + width > total)
    return {};
  size_t number = offset / pageSize, begin = number * pageSize,
         size = std::min(pageSize, total - begin);
  std::unique_ptr<Page> &page = buffer->pages[number];
  if (!page) {
    page = std::make_unique<Page>();
    if (!buffer->isFetched.empty() && !buffer->isFetched[number])
      fetch(*buffer, number);
  }
  if (forWriting && !std::exchange(page->isWritable, true) &&
      buffer->output != buffer->input)
    std::memcpy(buffer->output + begin, buffer->input + begin, size);
  return {pointer - (offset - begin), size - std::min(size, width - 1),
          (page->isWritable ? buffer->output : buffer->input) + begin,
          page.get(), size};
}

bool GlobalMemory::isLarge(uint64_t pointer) {
  const Buffer *buffer = bufferOf(pointer);
  return buffer && buffer->about.extent.size > INT32_MAX;
}

/// Returns the argument whose buffer holds an address within `target`.
std::optional<int64_t> GlobalMemory::findTable(const Buffer &target) const {
  const LentStorage &wanted = target.about.extent;
  for (auto [index, argument] : llvm::enumerate(request.arguments)) {
    if (!argument.buffer)
      continue;
    const Buffer &buffer = buffers[*argument.buffer];
    StringRef bytes(buffer.input, buffer.about.extent.size);
    for (auto [number, page] : llvm::enumerate(buffer.pages)) {
      StringRef words = page ? bytes.substr(number * pageSize, pageSize) : "";
      for (size_t word = 0; word < words.size() / sizeof(uint64_t); ++word)
        if (patternAt(words, sizeof(uint64_t), word) - wanted.address <
            static_cast<uint64_t>(wanted.size))
          return index;
    }
  }
  return std::nullopt;
}

std::string GlobalMemory::locate(uint64_t pointer, RunEvent &event,
                                 bool withSize) {
  pointer = pointerTo(pointer);
  const Buffer *buffer = bufferOf(pointer);
  if (!buffer)
    return "";
  const std::vector<CpuArgument> &arguments = request.arguments;
  size_t index = abi::tagOf(pointer) - 1;
  // A pointer that has been an integer knows only its buffer.
  if (index >= arguments.size())
    index = llvm::find_if(arguments,
                          [&](const CpuArgument &argument) {
                            return argument.buffer &&
                                   &buffers[*argument.buffer] == buffer;
                          }) -
            arguments.begin();
  bool isDirect = index < arguments.size();
  int64_t start = isDirect ? arguments[index].offset : 0;
  event.argument =
      isDirect ? std::optional<int64_t>(index) : findTable(*buffer);
  event.offset = static_cast<int64_t>(abi::addressOf(pointer)) -
                 buffer->about.extent.address - start;
  std::string owner =
      event.argument ? "argument " + arguments[*event.argument].name : "";
  if (!isDirect)
    owner = "a tensor that " + (owner.empty() ? "an address" : owner) +
            " points to";
  std::string text = llvm::formatv("offset {0} of {1}", *event.offset, owner);
  int64_t size = buffer->about.extent.size;
  if (withSize && start == 0)
    text += llvm::formatv(", which has {0}", size);
  else if (withSize)
    text += llvm::formatv(", whose storage is from {0} to {1}", -start,
                          size - start);
  return text;
}

void GlobalMemory::describeWrites(
    int64_t index, size_t number,
    llvm::function_ref<StringRef(Ordering::Id)> typeOf) {
  const Page &page = *buffers[index].pages[number];
  int64_t start = buffers[index].about.extent.place +
                  static_cast<int64_t>(number * pageSize);
  std::vector<WrittenRange> &ranges = exchange.reply.header.activity.written;
  auto append = [&](int64_t begin, int64_t end, StringRef type) {
    if (!ranges.empty() && ranges.back().buffer == index &&
        ranges.back().type == type &&
        ranges.back().offset + ranges.back().size == start + begin)
      ranges.back().size += end - begin;
    else
      ranges.push_back({index, start + begin, end - begin, type.str()});
  };
  if (!page.hasMixedTypes || page.writers.empty())
    return append(page.writtenBegin, page.writtenEnd, page.type);
  for (auto [granule, mark] : llvm::enumerate(page.writers))
    if (auto begin = static_cast<int64_t>(granule << page.shift); mark != 0)
      append(begin, begin + (1 << page.shift), typeOf(mark / 2));
}

void GlobalMemory::collect(llvm::function_ref<StringRef(Ordering::Id)> typeOf) {
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    size_t reached = 0;
    for (auto [number, page] : llvm::enumerate(buffer.pages)) {
      if (page)
        reached = number * pageSize + page->reached;
      if (page && page->writtenEnd > 0 && Run::current->isFirst)
        describeWrites(static_cast<int64_t>(index), number, typeOf);
    }
    if (index >= request.buffers.size())
      continue;
    std::vector<int64_t> &ends = exchange.reply.header.reached;
    ends.resize(request.buffers.size());
    ends[index] = std::max(ends[index], static_cast<int64_t>(reached));
    exchange.reply.blobs.push_back(std::move(buffer.bytes));
  }
}

} // namespace trireduce::worker
