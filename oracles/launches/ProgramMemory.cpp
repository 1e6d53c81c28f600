#include "oracles/launches/ProgramMemory.h"

#include <unistd.h>

namespace trireduce {

namespace {

/// Appends the number of each page that holds one of these bytes.
void appendPages(std::vector<int64_t> &pages, int64_t place, int64_t size) {
  for (int64_t page = place / LentMemory::pageSize;
       page * LentMemory::pageSize < place + size; ++page)
    pages.push_back(page);
}

} // namespace

PlaneContents PlaneContents::of(int64_t plane,
                                std::vector<WrittenRange> written) {
  std::ranges::sort(written, {}, &WrittenRange::offset);
  std::vector<int64_t> pages;
  for (const WrittenRange &range : written)
    appendPages(pages, range.offset, range.size);
  return {plane, std::move(written), {pages.begin(), pages.end()}};
}

Expected<std::unique_ptr<ProgramMemory>>
ProgramMemory::create(ProgramChannel &channel, ArrayRef<LentStorage> storages) {
  auto file = MemoryFile::create();
  if (!file)
    return file.takeError();
  if (ftruncate(file->fd(), (Gpu + 1) * planeSize) != 0)
    return systemError("cannot size a file in memory");
  auto memory = std::make_unique<ProgramMemory>(channel, std::move(*file));
  for (const LentStorage &storage : storages)
    memory->add(storage);
  return memory;
}

void ProgramMemory::add(LentStorage storage) {
  // A page between two storages keeps any run of pages within one.
  storage.place =
      storages.empty()
          ? 0
          : static_cast<int64_t>(llvm::alignTo(
                storages.back().place + storages.back().size, pageSize)) +
                pageSize;
  storages.push_back(storage);
}

std::string ProgramMemory::path() const { return file.path(); }

LentStorage ProgramMemory::storage(size_t index) const {
  std::scoped_lock lock(mutex);
  return storages[index];
}

size_t ProgramMemory::indexAt(int64_t place) const {
  return std::ranges::upper_bound(storages, place, {}, &LentStorage::place) -
         storages.begin() - 1;
}

json::Array ProgramMemory::describeCopy(int64_t plane, int64_t place,
                                        int64_t size) const {
  size_t index = indexAt(place);
  int64_t offset = place - storages[index].place;
  return json::Array{index, offset,
                     std::min(size, storages[index].size - offset),
                     plane * planeSize + place};
}

json::Array ProgramMemory::describeCopies(int64_t plane,
                                          ArrayRef<int64_t> pages) const {
  json::Array copies;
  for (int64_t count = 1; !pages.empty(); ++count)
    if (count == std::ssize(pages) || pages[count] != pages[0] + count) {
      copies.push_back(
          describeCopy(plane, pages[0] * pageSize, count * pageSize));
      pages = pages.drop_front(std::exchange(count, 0));
    }
  return copies;
}

Error ProgramMemory::copy(StringRef op, json::Array copies) {
  if (copies.empty())
    return Error::success();
  auto reply = channel.ask<ProgramReply>(json::Object{
      {"op", op}, {"path", path()}, {"copies", std::move(copies)}});
  if (reply && !reply->error.empty())
    return asRejection(
        missing("its tensors cannot be copied: " + reply->error));
  return reply.takeError();
}

Error ProgramMemory::fetchPages(ArrayRef<int64_t> pages) {
  if (Error error = copy("read", describeCopies(Inputs, pages)))
    return error;
  fetched.insert(pages.begin(), pages.end());
  return Error::success();
}

Error ProgramMemory::fetch(int64_t place, int64_t size) {
  std::scoped_lock lock(mutex);
  std::vector<int64_t> pages;
  appendPages(pages, place, size);
  std::erase_if(pages, [&](int64_t page) { return fetched.contains(page); });
  return fetchPages(pages);
}

Error ProgramMemory::fetchWhole(int64_t maxBytes) {
  std::vector<int64_t> pages;
  for (LentStorage &storage : storages) {
    storage.isFetched = storage.size <= maxBytes;
    if (storage.isFetched)
      appendPages(pages, storage.place, storage.size);
  }
  return fetchPages(pages);
}

Expected<std::optional<LentStorage>> ProgramMemory::find(int64_t address) {
  std::scoped_lock lock(mutex);
  for (const LentStorage &known : storages)
    if (address >= known.address && address < known.address + known.size)
      return known;
  auto reply = channel.ask<ProgramReply>(
      json::Object{{"op", "find"}, {"address", address}});
  if (!reply)
    return reply.takeError();
  if (!reply->error.empty())
    return asRejection(missing(reply->error));
  if (!reply->storage)
    return std::nullopt;
  add(*reply->storage);
  return storages.back();
}

Expected<std::string> ProgramMemory::read(const PlaneContents &contents,
                                          int64_t place, int64_t size) const {
  std::string bytes(size, 0);
  for (int64_t done = 0, count = 0; done < size; done += count) {
    int64_t at = place + done, plane = contents.pages.contains(at / pageSize)
                                           ? contents.plane
                                           : Inputs;
    count = std::min(size - done, pageSize - at % pageSize);
    if (pread(file.fd(), &bytes[done], count, plane * planeSize + at) != count)
      return systemError("cannot read a file in memory");
  }
  return bytes;
}

Error ProgramMemory::writeBack(const PlaneContents &contents) {
  json::Array copies;
  ArrayRef<WrittenRange> ranges = contents.written;
  // Within a page, the plane also holds what lies between two ranges.
  for (size_t count = 1; !ranges.empty(); ++count) {
    int64_t end = ranges[count - 1].offset + ranges[count - 1].size;
    if (count < ranges.size() &&
        ranges[count].offset / pageSize <= end / pageSize &&
        indexAt(ranges[count].offset) == indexAt(ranges[0].offset))
      continue;
    copies.push_back(
        describeCopy(contents.plane, ranges[0].offset, end - ranges[0].offset));
    ranges = ranges.drop_front(std::exchange(count, 0));
  }
  return copy("write", std::move(copies));
}

Expected<PlaneContents> ProgramMemory::fetchFromGpu() {
  std::vector<int64_t> pages(fetched.begin(), fetched.end());
  if (Error error = copy("read", describeCopies(Gpu, pages)))
    return error;
  return PlaneContents{.plane = Gpu, .pages = fetched};
}

} // namespace trireduce
