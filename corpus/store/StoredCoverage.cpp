/// The part of `Store` that holds the fuzzer's inputs and their coverage.

#include "corpus/store/Store.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

std::string placeOfInput(StringRef name) {
  return "inputs/" + name.take_front(2).str() + "/" + name.str() + ".json";
}

template <JsonStruct Contents>
Expected<Contents> readAs(const std::string &path) {
  if (llvm::sys::fs::is_symlink_file(path))
    return badInput("it is a link");
  auto text = readFile(path);
  return text ? parseJsonAs<Contents>(*text) : text.takeError();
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
  auto input = readAs<KeptInput>(pathOf(placeOfInput(name)));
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
  auto skip = [&](StringRef /*within*/, Error why) {
    return llvm::handleErrors(std::move(why), [&](const Rejection &rejection) {
      observer.onWarning(rejection.report.message);
    });
  };
  std::map<std::string, std::vector<CoverageRecord>> byBuild;
  auto keep = [&](StringRef within) -> Error {
    auto record = readAs<CoverageRecord>(pathOf(within));
    if (!record)
      return skip(within, damaged(within, record.takeError()));
    using namespace llvm::sys::path;
    byBuild[filename(parent_path(within)).str()].push_back(std::move(*record));
    return Error::success();
  };
  if (Error error = walk("coverage", keep, skip))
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
