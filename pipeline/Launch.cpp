#include "pipeline/Launch.h"

#include "support/Decode.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cmath>

namespace trireduce {
namespace {

Error malformed(const Twine &what) {
  return badInput(
      what +
      R"(. A launch file looks like {"grid": [4, 1, 1], "args": ["x.npy", 128]}.)");
}

/// An element of `args`, which is a number, a boolean, a path or an object.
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

struct ViewEntry {
  void mapJson(auto &map) {
    map.required("storage", storage);
    map.optional("offset", offset);
    map.optional("shape", shape);
    map.optional("strides", strides);
    map.optional("padding", padding);
  }

  std::string storage;
  int64_t offset = 0;
  std::optional<std::vector<int64_t>> shape, strides;
  std::optional<std::string> padding;
};

struct LaunchFile {
  void mapJson(auto &map) {
    map.required("grid", grid);
    map.required("args", arguments);
    map.optional("addresses", addresses);
  }

  std::vector<int64_t> grid;
  std::vector<ArgumentEntry> arguments;
  std::optional<std::map<std::string, uint64_t>> addresses;
};

/// Python writes `Infinity`, `NaN` and integers of any length, which LLVM's
/// parser refuses or rounds. Returns `text` with each as `{"float": "..."}`.
std::string withFloatsQuoted(StringRef text) {
  static const Regex token = R"("(?:[^"\\]|\\.)*"|[-+.\w]+)",
                     special = R"(^(?:-?Infinity|NaN|-?\d{19,})$)";
  std::string result;
  while (Regex::Match match = token.find(text)) {
    int64_t integer = 0;
    uint64_t large = 0;
    bool needsQuotes = special.matches(match[0]) &&
                       match[0].getAsInteger(10, integer) &&
                       match[0].getAsInteger(10, large);
    result += textBefore(text, match[0]);
    result += needsQuotes ? R"({"float": ")" + match[0].str() + "\"}"
                          : match[0].str();
    text = text.drop_front(match[0].end() - text.begin());
  }
  return result + text.str();
}

Expected<LaunchFile> readLaunchFile(StringRef path) {
  auto bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  auto text = decode(*bytes);
  if (!text)
    return withContext(path, text.takeError());
  auto file = parseJsonAs<LaunchFile>(withFloatsQuoted(*text));
  if (!file)
    return malformed(path + ": " + toString(file.takeError()));
  return file;
}

class LaunchReader {
public:
  explicit LaunchReader(StringRef folder) : folder(folder) {}

  Expected<Launch> read(const LaunchFile &file) {
    if (file.grid.empty() || file.grid.size() > 3)
      return malformed("its `grid` does not have one to three numbers");
    for (auto [extent, given] : llvm::zip(launch.grid, file.grid)) {
      extent = given;
      if (extent < 1 || extent > INT32_MAX)
        return malformed("the grid's numbers are not all from 1 to 2^31 - 1");
    }
    for (const ArgumentEntry &given : file.arguments)
      if (Error error = readArgument(given.value)
                            .moveInto(launch.arguments.emplace_back()))
        return error;
    if (!file.addresses)
      return std::move(launch);
    for (const auto &[name, address] : *file.addresses) {
      auto index = findStorage(name);
      if (!index)
        return index.takeError();
      if (address == 0 || address % 8 != 0 || !llvm::isUInt<47>(address))
        return malformed("the address of " + name +
                         " is no multiple of 8 between 8 and 2^47");
      launch.storages[*index].address = address;
    }
    return std::move(launch);
  }

private:
  Expected<Array> readArray(StringRef name) const {
    std::string path = llvm::sys::path::is_absolute(name)
                           ? name.str()
                           : (folder + "/" + name).str();
    auto bytes = readFile(path);
    if (!bytes)
      return bytes.takeError();
    auto array = Array::parse(*bytes);
    if (!array)
      return withContext(path, array.takeError());
    array->path = path;
    return array;
  }

  /// One file is one storage, however its path is spelled.
  Expected<size_t> findStorage(StringRef name) {
    auto array = readArray(name);
    if (!array)
      return array.takeError();
    for (auto [index, known] : llvm::enumerate(launch.storages))
      if (llvm::sys::fs::equivalent(known.array.path, array->path))
        return index;
    launch.storages.push_back({std::move(*array)});
    return launch.storages.size() - 1;
  }

  Expected<Argument> readView(const json::Value &value) {
    auto entry = fromJson<ViewEntry>(value);
    if (!entry)
      return malformed("an argument is an object, but no view of a storage (" +
                       toString(entry.takeError()) + ")");
    std::string padding = entry->padding.value_or("zero");
    if (padding != "zero" && padding != "nan")
      return malformed("a `padding` is neither \"zero\" nor \"nan\"");
    auto index = findStorage(entry->storage);
    if (!index)
      return index.takeError();
    return StorageView{
        *index, entry->offset, entry->shape.value_or(std::vector<int64_t>()),
        entry->strides.value_or(std::vector<int64_t>()), padding == "nan"};
  }

  Expected<Argument> readArgument(const json::Value &value) {
    if (std::optional<StringRef> name = value.getAsString())
      return readArray(*name);
    if (const json::Object *object = value.getAsObject()) {
      std::optional<StringRef> text = object->getString("float");
      if (double number = 0; text && llvm::to_float(*text, number))
        return number;
      return readView(value);
    }
    if (std::optional<bool> flag = value.getAsBoolean())
      return static_cast<int64_t>(*flag);
    if (std::optional<uint64_t> large = value.getAsUINT64())
      return *large > INT64_MAX ? Argument(*large)
                                : Argument(static_cast<int64_t>(*large));
    std::optional<double> number = value.getAsNumber();
    if (!number)
      return malformed("an argument is no number, path or object");
    // An integer has no negative zero, and 2^63 is none of ours.
    if (std::optional<int64_t> integer = value.getAsInteger();
        integer && *integer != 0 && *number < 0x1p63)
      return *integer;
    return *number;
  }

  const StringRef folder;
  Launch launch;
};

std::string arrayName(StringRef stem, const Twine &buffer) {
  return (stem + "." + buffer + ".npy").str();
}

json::Value entryOf(const Launch &launch, size_t index, StringRef stem) {
  const Argument &argument = launch.arguments[index];
  if (const auto *integer = std::get_if<int64_t>(&argument))
    return *integer;
  if (const auto *large = std::get_if<uint64_t>(&argument))
    return *large;
  if (const auto *real = std::get_if<double>(&argument))
    return std::isfinite(*real)
               ? json::Value(*real)
               : json::Object{{"float", std::to_string(*real)}};
  std::string name = arrayName(stem, launch.nameOf(*launch.bufferOf(index)));
  const auto *view = std::get_if<StorageView>(&argument);
  if (!view)
    return jsonText(name);
  if (view->shape.empty())
    return toJson(ViewEntry{name, view->offset});
  return toJson(ViewEntry{name, view->offset, view->shape, view->strides,
                          view->padsWithNan ? "nan" : "zero"});
}

/// Returns the arrays that an earlier `Launch::write` left under `stem`.
std::vector<std::string> arraysWrittenBefore(StringRef stem) {
  static const Regex ours = R"(^\.(?:arg|storage)\d+\.npy$)";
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
  auto add = [&](std::optional<StringRef> name) {
    if (name && name->consume_front(llvm::sys::path::filename(stem)) &&
        ours.matches(*name))
      arrays.push_back((stem + *name).str());
  };
  for (const ArgumentEntry &entry : file->arguments) {
    const json::Object *view = entry.value.getAsObject();
    add(view ? view->getString("storage") : entry.value.getAsString());
  }
  if (file->addresses)
    for (const auto &[name, address] : *file->addresses)
      add(name);
  return arrays;
}

} // namespace

Expected<Launch> Launch::read(StringRef path) {
  auto file = readLaunchFile(path);
  if (!file)
    return file.takeError();
  StringRef folder = llvm::sys::path::parent_path(path);
  auto launch = LaunchReader(folder.empty() ? "." : folder).read(*file);
  if (!launch)
    return withContext(path, launch.takeError());
  launch->path = path;
  return launch;
}

std::string Launch::str(StringRef stem) const {
  stem = llvm::sys::path::filename(stem);
  LaunchFile file{{grid.begin(), grid.end()}};
  for (size_t index = 0; index < arguments.size(); ++index)
    file.arguments.push_back({entryOf(*this, index, stem)});
  std::map<std::string, uint64_t> addresses;
  for (auto [index, storage] : llvm::enumerate(storages))
    if (storage.address)
      addresses[arrayName(stem, nameOf(arguments.size() + index))] =
          *storage.address;
  if (!addresses.empty())
    file.addresses = std::move(addresses);
  return formatJson(toJson(file)) + "\n";
}

bool Launch::isSized() const {
  return llvm::none_of(arguments, [](const Argument &argument) {
    return std::holds_alternative<SeededBuffer>(argument);
  });
}

const Array *Launch::arrayOf(size_t buffer) const {
  if (buffer < arguments.size())
    return std::get_if<Array>(&arguments[buffer]);
  const Storage &storage = storages[buffer - arguments.size()];
  bool isInReach = storage.address.has_value();
  for (size_t index = 0; index < arguments.size(); ++index)
    isInReach |= bufferOf(index) == buffer;
  return isInReach ? &storage.array : nullptr;
}

std::optional<size_t> Launch::bufferOf(size_t argument) const {
  const Argument &given = arguments[argument];
  if (const auto *view = std::get_if<StorageView>(&given))
    return arguments.size() + view->storage;
  if (std::holds_alternative<Array>(given) ||
      std::holds_alternative<SeededBuffer>(given))
    return argument;
  return std::nullopt;
}

std::string Launch::nameOf(size_t buffer) const {
  return buffer < arguments.size()
             ? "arg" + std::to_string(buffer)
             : "storage" + std::to_string(buffer - arguments.size());
}

Error Launch::write(StringRef stem) const {
  assertInvariant(isSized(), "a launch is sized before it is written");
  std::vector<std::string> stale = arraysWrittenBefore(stem);
  for (size_t buffer = 0; buffer < countBuffers(); ++buffer)
    if (const Array *array = arrayOf(buffer)) {
      std::string name = arrayName(stem, nameOf(buffer));
      std::erase(stale, name);
      if (Error error = writeFile(name, array->str()))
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
  for (size_t buffer = 0; buffer < countBuffers(); ++buffer)
    if (const Array *array = arrayOf(buffer))
      if (Error error = trireduce::checkOutput(output, array->path))
        return error;
  return trireduce::checkOutput(output, path);
}

Error Launch::checkOutputStem(StringRef stem) const {
  for (size_t buffer = 0; buffer < countBuffers(); ++buffer)
    if (Error error = checkOutput(arrayName(stem, nameOf(buffer))))
      return error;
  return checkOutput(stem.str() + ".launch.json");
}

} // namespace trireduce
