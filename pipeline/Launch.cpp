#include "pipeline/Launch.h"

#include "support/Decode.h"
#include "support/Files.h"
#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

Error malformed(const Twine &what) {
  return badInput(
      what +
      R"(. A launch file looks like {"grid": [4, 1, 1], "args": ["x.npy", 128]}.)");
}

Expected<Argument> readArgument(const json::Value &value, StringRef folder) {
  if (std::optional<StringRef> name = value.getAsString()) {
    std::string path = llvm::sys::path::is_absolute(*name)
                           ? name->str()
                           : (folder + "/" + *name).str();
    auto bytes = readFile(path);
    if (!bytes)
      return bytes.takeError();
    auto array = Array::parse(*bytes);
    if (!array)
      return withContext(path, array.takeError());
    array->path = path;
    return std::move(*array);
  }
  if (std::optional<bool> flag = value.getAsBoolean())
    return static_cast<int64_t>(*flag);
  if (std::optional<uint64_t> large = value.getAsUINT64())
    return static_cast<int64_t>(*large);
  // An integer has no negative zero.
  if (std::optional<int64_t> integer = value.getAsInteger();
      integer && *integer != 0)
    return *integer;
  if (std::optional<double> number = value.getAsNumber())
    return *number;
  return malformed("an argument is neither a number nor a path");
}

/// An element of `args`, which is a number, a boolean or a path.
struct ArgumentEntry {
  json::Value value = nullptr;
};

// NOLINTNEXTLINE(readability-identifier-naming)
bool fromJSON(const json::Value &value, ArgumentEntry &entry,
              json::Path /*path*/) {
  entry.value = value;
  return true;
}

// NOLINTNEXTLINE(readability-identifier-naming)
json::Value toJSON(const ArgumentEntry &entry) { return entry.value; }

struct LaunchFile {
  void mapJson(auto &map) {
    map.required("grid", grid);
    map.required("args", arguments);
  }

  std::vector<int64_t> grid;
  std::vector<ArgumentEntry> arguments;
};

Expected<LaunchFile> readLaunchFile(StringRef path) {
  auto bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  auto text = decode(*bytes);
  if (!text)
    return withContext(path, text.takeError());
  auto file = parseJsonAs<LaunchFile>(*text);
  if (!file)
    return malformed(path + ": " + toString(file.takeError()));
  return file;
}

Expected<Launch> launchOf(const LaunchFile &file, StringRef folder) {
  if (file.grid.empty() || file.grid.size() > 3)
    return malformed("its `grid` does not have one to three numbers");
  Launch launch;
  for (auto [extent, given] : llvm::zip(launch.grid, file.grid)) {
    extent = given;
    if (extent < 1 || extent > INT32_MAX)
      return malformed("the grid's numbers are not all from 1 to 2^31 - 1");
  }
  for (const ArgumentEntry &given : file.arguments) {
    auto argument = readArgument(given.value, folder);
    if (!argument)
      return argument.takeError();
    launch.arguments.push_back(std::move(*argument));
  }
  return launch;
}

std::string arrayName(StringRef stem, size_t index) {
  return llvm::formatv("{0}.arg{1}.npy", stem, index);
}

LaunchFile fileOf(const Launch &launch, StringRef stem) {
  LaunchFile file{{launch.grid.begin(), launch.grid.end()}};
  for (auto [index, argument] : llvm::enumerate(launch.arguments))
    if (const auto *integer = std::get_if<int64_t>(&argument))
      file.arguments.push_back({*integer});
    else if (const auto *real = std::get_if<double>(&argument))
      file.arguments.push_back({*real});
    else
      file.arguments.push_back(
          {jsonText(arrayName(llvm::sys::path::filename(stem), index))});
  return file;
}

/// Returns the arrays that an earlier `Launch::write` left under `stem`.
std::vector<std::string> arraysWrittenBefore(StringRef stem) {
  std::string path = stem.str() + ".launch.json";
  if (!llvm::sys::fs::is_regular_file(path))
    return {};
  auto file = readLaunchFile(path);
  if (!file) {
    // It is not ours, so neither is any array that it may name.
    llvm::consumeError(file.takeError());
    return {};
  }
  std::vector<std::string> arrays;
  for (auto [index, entry] : llvm::enumerate(file->arguments))
    if (entry.value.getAsString() ==
        arrayName(llvm::sys::path::filename(stem), index))
      arrays.push_back(arrayName(stem, index));
  return arrays;
}

} // namespace

Expected<Launch> Launch::read(StringRef path) {
  auto file = readLaunchFile(path);
  if (!file)
    return file.takeError();
  StringRef folder = llvm::sys::path::parent_path(path);
  auto launch = launchOf(*file, folder.empty() ? "." : folder);
  if (!launch)
    return withContext(path, launch.takeError());
  launch->path = path;
  return launch;
}

std::string Launch::str(StringRef stem) const {
  return formatJson(toJson(fileOf(*this, stem))) + "\n";
}

bool Launch::isSized() const {
  return llvm::none_of(arguments, [](const Argument &argument) {
    return std::holds_alternative<SeededBuffer>(argument);
  });
}

Error Launch::write(StringRef stem) const {
  assertInvariant(isSized(), "a launch is sized before it is written");
  std::vector<std::string> stale = arraysWrittenBefore(stem);
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (const auto *array = std::get_if<Array>(&argument)) {
      std::erase(stale, arrayName(stem, index));
      if (Error error = writeFile(arrayName(stem, index), array->str()))
        return error;
    }
  if (Error error = writeFile(stem.str() + ".launch.json", str(stem)))
    return error;
  for (const std::string &array : stale)
    if (Error error = removeFile(array))
      return error;
  return Error::success();
}

Error Launch::checkOutput(StringRef output) const {
  for (const Argument &argument : arguments)
    if (const auto *array = std::get_if<Array>(&argument))
      if (Error error = trireduce::checkOutput(output, array->path))
        return error;
  return trireduce::checkOutput(output, path);
}

Error Launch::checkOutputStem(StringRef stem) const {
  for (size_t index = 0; index < arguments.size(); ++index)
    if (Error error = checkOutput(arrayName(stem, index)))
      return error;
  return checkOutput(stem.str() + ".launch.json");
}

} // namespace trireduce
