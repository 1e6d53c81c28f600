/// The part of `Store` that holds the fuzzer's inputs and their coverage.

#include "corpus/store/Store.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

std::string placeOfInput(StringRef name) {
  return "inputs/" + name.take_front(2).str() + "/" + name.str() + ".json";
}

} // namespace

Expected<std::string> Store::addKeptInput(const KeptInput &input) const {
  std::string text = formatJson(toJson(input)) + "\n",
              name = shortHash(text, 16);
  if (Error error = write(placeOfInput(name), text))
    return error;
  return name;
}

Expected<KeptInput> Store::readKeptInput(StringRef name) const {
  // The name comes from a record, and becomes a path.
  if (!llvm::all_of(name, llvm::isHexDigit))
    return damaged("coverage", badInput("it names an input that cannot be"));
  auto text = readUnlessLink(pathOf(placeOfInput(name)));
  auto input = text ? parseJsonAs<KeptInput>(*text) : text.takeError();
  if (!input)
    return damaged(placeOfInput(name), input.takeError());
  return input;
}

Error Store::addCoverage(StringRef build, const CoverageRecord &record) const {
  std::string text = formatJson(toJson(record)) + "\n";
  return write("coverage/" + build.str() + "/" + shortHash(text, 16) + ".json",
               text);
}

Expected<std::vector<BuildCoverage>> Store::coverage(Observer &observer) const {
  std::map<std::string, std::vector<CoverageRecord>> byBuild;
  auto keep = [&](StringRef within) -> Error {
    auto record = readJsonAs<CoverageRecord>(pathOf(within));
    if (!record)
      return damaged(within, record.takeError());
    using namespace llvm::sys::path;
    byBuild[filename(parent_path(within)).str()].push_back(std::move(*record));
    return Error::success();
  };
  if (Error error = walkWithWarnings("coverage", keep, observer))
    return error;
  std::vector<BuildCoverage> builds;
  for (auto &[build, records] : byBuild) {
    std::ranges::stable_sort(records, {}, &CoverageRecord::time);
    builds.push_back({build, std::move(records)});
  }
  std::ranges::stable_sort(builds, {}, [](const BuildCoverage &one) {
    return one.records.back().time;
  });
  return builds;
}

} // namespace trireduce
