#include "oracles/launches/LentLaunch.h"

#include "pipeline/Numbers.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr int64_t pageSize = LentMemory::pageSize;

/// An argument that points into a storage, and its offset there in bytes.
struct Viewer {
  size_t argument;
  int64_t offset;
};

/// Returns those of a storage, by their offsets.
std::vector<Viewer> viewersOf(const LentLaunch &lent, size_t storage) {
  std::vector<Viewer> viewers;
  for (auto [index, argument] : llvm::enumerate(lent.launch.arguments))
    if (const auto *view = std::get_if<StorageView>(&argument);
        view && view->storage == storage)
      viewers.push_back(
          {index,
           view->offset * bytesOf(lent.parameters[index].elementType())});
  std::ranges::stable_sort(viewers, {}, &Viewer::offset);
  return viewers;
}

/// Names `element`, which is at `place`, by the last argument that starts at or
/// before it.
LentDifference describe(const LentLaunch &lent, int64_t place, StringRef type,
                        WrongElement element) {
  size_t storage = lent.memory.indexAt(place);
  int64_t offset = place - lent.memory.storage(storage).place, start = 0;
  LentDifference difference;
  for (const Viewer &viewer : viewersOf(lent, storage))
    if (viewer.offset <= offset || difference.argument.empty()) {
      difference.argument = lent.names[viewer.argument];
      start = viewer.offset;
    }
  element.index = (offset - start) / bytesOf(type);
  difference.detail = (difference.argument.empty()
                           ? "in a tensor that an address points to, "
                           : "in argument " + difference.argument + ", ") +
                      element.str();
  return difference;
}

Expected<std::string> concatenate(const ProgramMemory &memory,
                                  const PlaneContents &contents,
                                  ArrayRef<WrittenRange> ranges) {
  std::string all;
  for (const WrittenRange &range : ranges) {
    auto bytes = memory.read(contents, range.offset, range.size);
    if (!bytes)
      return bytes;
    all += *bytes;
  }
  return all;
}

/// Returns the parts of `page` that are in none of the sorted `ranges`.
std::vector<WrittenRange> gapsIn(int64_t page, ArrayRef<WrittenRange> ranges) {
  std::vector<WrittenRange> gaps;
  int64_t at = page * pageSize, end = at + pageSize;
  const auto *range =
      llvm::partition_point(ranges, [&](const WrittenRange &one) {
        return one.offset + one.size <= at;
      });
  for (; at < end; ++range) {
    int64_t next = range == ranges.end() ? end : std::min(range->offset, end);
    if (at < next)
      gaps.push_back({.offset = at, .size = next - at});
    if (range == ranges.end())
      break;
    at = range->offset + range->size;
  }
  return gaps;
}

} // namespace

Expected<LentLaunch> LentLaunch::of(const ProgramRequest &request,
                                    ArrayRef<Parameter> parameters,
                                    ProgramMemory &memory) {
  if (request.arguments.size() != parameters.size() || request.grid.size() != 3)
    return asRejection(
        missing("it has " + countOf(request.arguments.size(), "argument") +
                ", but its IR takes " + Twine(parameters.size())));
  LentLaunch lent{.parameters = parameters, .memory = memory};
  llvm::copy(request.grid, lent.launch.grid.begin());
  lent.launch.storages.resize(request.storages.size());
  for (auto [given, parameter] : llvm::zip(request.arguments, parameters)) {
    lent.names.push_back(given.name);
    int64_t width = bytesOf(parameter.elementType());
    Argument &argument =
        lent.launch.arguments.emplace_back(given.integer.value_or(0));
    if (double number = 0; given.real && llvm::to_float(*given.real, number))
      argument = number;
    if (given.storage && given.offset % width != 0)
      return asRejection(missing("argument " + given.name + " is misaligned"));
    if (given.storage)
      argument =
          StorageView{static_cast<size_t>(*given.storage), given.offset / width,
                      given.shape, given.strides, given.padsWithNan};
  }
  return lent;
}

Expected<std::vector<int64_t>>
LentLaunch::differingPages(const PlaneContents &one,
                           const PlaneContents &other) const {
  std::set<int64_t> pages = one.pages;
  pages.insert(other.pages.begin(), other.pages.end());
  std::vector<int64_t> differing;
  for (int64_t page : pages) {
    std::array<std::string, 2> bytes;
    for (auto [read, contents] : llvm::zip(bytes, std::array{&one, &other}))
      if (Error error =
              memory.read(*contents, page * pageSize, pageSize).moveInto(read))
        return error;
    if (bytes[0] != bytes[1])
      differing.push_back(page);
  }
  return differing;
}

Expected<std::optional<LentDifference>>
LentLaunch::compare(const PlaneContents &reference,
                    ArrayRef<PlaneContents> varied, const PlaneContents &actual,
                    bool hasFreeOrder) const {
  auto pages = differingPages(reference, actual);
  if (!pages)
    return pages.takeError();
  // The elements of one type in one storage are compared as one buffer, and
  // what the reference leaves alone as another.
  std::map<std::tuple<bool, size_t, std::string>, std::vector<WrittenRange>>
      buffers;
  std::set<size_t> storages;
  for (int64_t page : *pages) {
    size_t storage = *storages.insert(memory.indexAt(page * pageSize)).first;
    std::vector<Viewer> viewers = viewersOf(*this, storage);
    std::string type =
        viewers.empty() ? "i8" : parameters[viewers[0].argument].elementType();
    for (const WrittenRange &gap : gapsIn(page, reference.written)) {
      bool isWhole = (gap.offset | gap.size) % bytesOf(type) == 0;
      buffers[{true, storage, isWhole ? type : "i8"}].push_back(gap);
    }
  }
  for (const WrittenRange &range : reference.written)
    if (size_t storage = memory.indexAt(range.offset);
        storages.contains(storage))
      buffers[{false, storage, range.type}].push_back(range);

  std::optional<LentDifference> inconclusive;
  for (const auto &[key, ranges] : buffers) {
    const std::string &type = std::get<2>(key);
    std::vector<const PlaneContents *> runs = {&reference, &actual};
    llvm::append_range(runs, llvm::make_pointer_range(varied));
    std::vector<std::string> bytes(runs.size());
    for (auto [read, run] : llvm::zip(bytes, runs))
      if (Error error = concatenate(memory, *run, ranges).moveInto(read))
        return error;
    Difference difference = compareBuffer({type,
                                           bytes[0],
                                           {bytes.begin() + 2, bytes.end()},
                                           bytes[1],
                                           hasFreeOrder});
    if (!difference)
      continue;
    int64_t offset = difference.elements[0].index * bytesOf(type);
    const WrittenRange *range = ranges.data();
    for (; offset >= range->size; ++range)
      offset -= range->size;
    LentDifference found =
        describe(*this, range->offset + offset, type, difference.elements[0]);
    if (!difference.isInconclusive)
      return found;
    found.isInconclusive = true;
    inconclusive = std::move(found);
  }
  return inconclusive;
}

Expected<Launch> LentLaunch::snapshot(bool usesAddresses) const {
  // Each trial of a reduction copies all of it.
  constexpr int64_t maxBytes = 256 << 20, alignment = 256;
  Launch saved{launch.grid, launch.arguments};
  int64_t total = 0;
  for (auto [index, storage] : llvm::enumerate(memory.allStorages())) {
    // What lies before the first pointer or after the last access can go.
    std::vector<Viewer> viewers = viewersOf(*this, index);
    const std::set<int64_t> &pages = memory.fetchedPages();
    auto first = pages.lower_bound(storage.place / pageSize),
         last = pages.upper_bound((storage.place + storage.size) / pageSize);
    int64_t begin =
                viewers.empty() ? 0 : viewers[0].offset / alignment * alignment,
            end = viewers.empty() ? 0 : viewers.back().offset + alignment;
    if (first != last) {
      begin = std::min(begin, *first * pageSize - storage.place);
      end = std::max(end, (*std::prev(last) + 1) * pageSize - storage.place);
    }
    bool hasDescriptor = llvm::any_of(viewers, [&](const Viewer &viewer) {
      return parameters[viewer.argument].isDescriptor();
    });
    end = hasDescriptor ? storage.size : std::min(end, storage.size);
    total += end - begin;
    if (total > maxBytes)
      return asRejection(missing("what it accesses spans more than " +
                                 Twine(maxBytes >> 20) + " MiB"));
    auto bytes = memory.read({}, storage.place + begin, end - begin);
    if (!bytes)
      return bytes.takeError();
    std::string type =
        viewers.empty() ? "i64" : parameters[viewers[0].argument].elementType();
    if (bytes->size() % bytesOf(type) != 0)
      type = "i8";
    Array array = Array::of(type, std::move(*bytes));
    if (!usesAddresses && !hasDescriptor && viewers.size() == 1 &&
        viewers[0].offset == begin &&
        type == parameters[viewers[0].argument].elementType()) {
      saved.arguments[viewers[0].argument] = std::move(array);
      continue;
    }
    for (const Viewer &viewer : viewers) {
      auto &view = std::get<StorageView>(saved.arguments[viewer.argument]);
      view.storage = saved.storages.size();
      view.offset -= begin / bytesOf(parameters[viewer.argument].elementType());
    }
    saved.storages.push_back(
        {std::move(array),
         usesAddresses && storage.size > 0
             ? std::optional<uint64_t>(storage.address + begin)
             : std::nullopt});
  }
  return saved;
}

} // namespace trireduce
