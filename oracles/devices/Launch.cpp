#include "oracles/devices/Launch.h"

#include "pipeline/Numbers.h"
#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "support/Decode.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Regex.h"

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

Expected<Launch> parseLaunch(StringRef bytes, StringRef folder) {
  constexpr size_t maxBrackets = 100;
  std::string text;
  if (Error error = decode(bytes).moveInto(text))
    return error;
  if (StringRef(text).count('[') + StringRef(text).count('{') > maxBrackets)
    return malformed("it is nested too deeply");
  auto value = json::parse(text);
  if (!value)
    return malformed("it is not JSON: " + llvm::toString(value.takeError()));
  const json::Object *object = value->getAsObject();
  const json::Array *grid = object ? object->getArray("grid") : nullptr,
                    *arguments = object ? object->getArray("args") : nullptr;
  if (!grid || !arguments || grid->empty() || grid->size() > 3)
    return malformed("it lacks `args`, or a `grid` of up to three numbers");
  Launch launch;
  for (auto [extent, given] : llvm::zip(launch.grid, *grid)) {
    extent = given.getAsInteger().value_or(0);
    if (extent < 1 || extent > INT32_MAX)
      return malformed("the grid's numbers are not all from 1 to 2^31 - 1");
  }
  for (const json::Value &given : *arguments) {
    auto argument = readArgument(given, folder);
    if (!argument)
      return argument.takeError();
    launch.arguments.push_back(std::move(*argument));
  }
  return launch;
}

std::string arrayName(StringRef stem, size_t index) {
  return llvm::formatv("{0}.arg{1}.npy", stem, index);
}

/// What is wrong with `argument`, if anything.
std::string complaintAbout(const Argument &argument,
                           const Parameter &parameter) {
  const std::string &type = parameter.elementType();
  if (const auto *array = std::get_if<Array>(&argument)) {
    if (!parameter.isBuffer())
      return "is an array, but the kernel takes a scalar " + type;
    if (!array->suits(type))
      return "holds " + array->descr + ", but the kernel takes " + type +
             " (as " + Array::of(type, "").descr + ")";
    return parameter.type.shape.empty() ||
                   (array->shape.size() == parameter.type.shape.size() &&
                    !array->fortranOrder)
               ? ""
               : "needs the dimensions of its descriptor, in C order";
  }
  if (!parameter.type.shape.empty())
    return "is a descriptor, which needs an array from a launch file";
  if (std::holds_alternative<SeededBuffer>(argument) ||
      (floatFormat(type) && !parameter.isBuffer()))
    return "";
  const auto *real = std::get_if<double>(&argument);
  int64_t integer = real ? 0 : std::get<int64_t>(argument);
  unsigned bits = bitsOf(parameter.type.element);
  if ((real && *real != 0) ||
      (!llvm::isIntN(bits, integer) && !llvm::isUIntN(bits, integer)))
    return "is not an integer of " + countOf(bits, "bit");
  return integer % parameter.divisibility == 0
             ? ""
             : "is no multiple of " + std::to_string(parameter.divisibility) +
                   ", which tt.divisibility promises";
}

} // namespace

Expected<std::vector<Parameter>> parametersOf(const ir::Module &module) {
  static const Regex divisibility = R"(tt\.divisibility = (\d{1,9}))";
  ir::OpId kernel = compiler::kernelOf(module);
  if (!kernel)
    return badInput("the IR has no kernel. Give one with a public tt.func.");
  std::vector<std::string> attributes =
      syntax::elementsOf(module[kernel].get("arg_attrs"));
  std::vector<Parameter> parameters;
  for (auto [index, text] :
       llvm::enumerate(ir::signatureOf(module[kernel]).inputs)) {
    std::optional<compiler::Type> type = compiler::Type::parse(text);
    if (!type || (!StringRef(text).starts_with("!tt.tensordesc") &&
                  (type->kind != compiler::Type::Kind::Tensor ||
                   StringRef(text).starts_with("tensor"))))
      return missing("argument " + Twine(index) + " of the kernel is a " +
                     printable(text, 100) +
                     ", which no launch can pass. Give a kernel of scalars, "
                     "pointers and descriptors.");
    Parameter &parameter = parameters.emplace_back(Parameter{*type});
    if (Regex::Match promise = divisibility.find(
            index < attributes.size() ? StringRef(attributes[index]) : ""))
      parameter.divisibility = std::max(1, std::stoi(promise[1].str()));
  }
  return parameters;
}

Expected<Launch> Launch::read(StringRef path) {
  auto bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  StringRef folder = llvm::sys::path::parent_path(path);
  auto launch = parseLaunch(*bytes, folder.empty() ? "." : folder);
  if (!launch)
    return withContext(path, launch.takeError());
  launch->path = path;
  return launch;
}

std::string Launch::str(StringRef stem) const {
  std::vector<std::string> entries;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    json::Value value =
        jsonText(arrayName(llvm::sys::path::filename(stem), index));
    if (const auto *integer = std::get_if<int64_t>(&argument))
      value = *integer;
    else if (const auto *real = std::get_if<double>(&argument))
      value = *real;
    entries.push_back(llvm::formatv("{0}", value));
  }
  return llvm::formatv(R"({{"grid": [{0}, {1}, {2}], "args": [{3}]})", grid[0],
                       grid[1], grid[2], llvm::join(entries, ", "))
             .str() +
         "\n";
}

Error Launch::write(StringRef stem) const {
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (const auto *array = std::get_if<Array>(&argument))
      if (Error error = writeFile(arrayName(stem, index), array->str()))
        return error;
  std::string file = stem.str() + ".launch.json", text = str(stem),
              before = llvm::expectedToOptional(readFile(file)).value_or("");
  if (Error error = writeFile(file, text))
    return error;
  // An earlier result had more buffers.
  for (size_t index = 0; index <= StringRef(before).count(','); ++index)
    if (std::string ending = arrayName("", index) + "\"";
        StringRef(before).contains(llvm::sys::path::filename(stem).str() +
                                   ending) &&
        !StringRef(text).contains(ending))
      std::ignore = llvm::sys::fs::remove(arrayName(stem, index));
  return Error::success();
}

Error Launch::checkOutput(StringRef output) const {
  for (const Argument &argument : arguments)
    if (const auto *array = std::get_if<Array>(&argument))
      if (Error error = trireduce::checkOutput(output, array->path))
        return error;
  return trireduce::checkOutput(output, path);
}

Error Launch::check(ArrayRef<Parameter> parameters) const {
  if (arguments.size() != parameters.size())
    return badInput("the launch has " + countOf(arguments.size(), "argument") +
                    ", but the kernel takes " + Twine(parameters.size()) +
                    ". Leave out the constexprs, and the arguments that Triton "
                    "has specialized away.");
  for (auto [index, argument, parameter] :
       llvm::enumerate(arguments, parameters))
    if (std::string complaint = complaintAbout(argument, parameter);
        !complaint.empty())
      return badInput("argument " + Twine(index) + " of the launch " +
                      complaint + ". Correct the launch file.");
  return Error::success();
}

Argument seededArgument(const Parameter &parameter, size_t index, uint64_t seed,
                        int64_t magnitude) {
  if (parameter.isBuffer())
    return SeededBuffer{seed << 16 | index};
  if (floatFormat(parameter.type.element))
    return 0.75 + 0.5 * static_cast<double>((seed + index) % 4);
  return parameter.type.element == "i1"
             ? 1
             : static_cast<int64_t>(
                   llvm::alignTo(magnitude, parameter.divisibility));
}

uint64_t patternOf(const Argument &number, StringRef type) {
  const auto *real = std::get_if<double>(&number);
  int64_t integer = real ? 0 : std::get<int64_t>(number);
  if (const FloatFormat *format = floatFormat(type))
    return format->encode(real ? *real : static_cast<double>(integer));
  return integer;
}

} // namespace trireduce
