#include "oracles/devices/Parameters.h"

#include "oracles/devices/Seeded.h"
#include "pipeline/Numbers.h"
#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "support/Regex.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Returns what is wrong with `argument`, if anything.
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
  if (const auto *view = std::get_if<StorageView>(&argument)) {
    size_t rank = parameter.type.shape.size();
    if (!parameter.isBuffer())
      return "is a view, but the kernel takes a scalar " + type;
    return rank == 0 ||
                   (view->shape.size() == rank && view->strides.size() == rank)
               ? ""
               : "needs a `shape` and `strides` of " + countOf(rank, "number") +
                     " each, as its descriptor has";
  }
  if (!parameter.type.shape.empty())
    return "is a descriptor, which needs an array or a view";
  if (std::holds_alternative<SeededBuffer>(argument) ||
      (floatFormat(type) && !parameter.isBuffer()))
    return "";
  const auto *real = std::get_if<double>(&argument);
  auto integer = static_cast<int64_t>(patternOf(argument, "i64"));
  unsigned bits = bitsOf(parameter.type.element);
  bool fits = std::holds_alternative<uint64_t>(argument)
                  ? bits == 64
                  : llvm::isIntN(bits, integer) || llvm::isUIntN(bits, integer);
  if ((real && *real != 0) || !fits)
    return "is not an integer of " + countOf(bits, "bit");
  return integer % parameter.divisibility == 0
             ? ""
             : "is no multiple of " + std::to_string(parameter.divisibility) +
                   ", which tt.divisibility promises";
}

} // namespace

Expected<std::vector<Parameter>> parametersOf(const ir::Module &module) {
  static const Regex divisibility = R"(tt\.divisibility = (\d{1,9}))";
  ir::OpId kernel = ir::kernelOf(module);
  if (!kernel)
    return asRejection(
        badInput("the IR has no kernel. Give one with a public tt.func."));
  std::vector<std::string> attributes =
      syntax::elementsOf(module[kernel].get("arg_attrs"));
  std::vector<Parameter> parameters;
  for (auto [index, text] :
       llvm::enumerate(ir::signatureOf(module[kernel]).inputs)) {
    std::optional<compiler::Type> type = compiler::Type::parse(text);
    if (!type || (!StringRef(text).starts_with("!tt.tensordesc") &&
                  (type->kind != compiler::Type::Kind::Tensor ||
                   StringRef(text).starts_with("tensor"))))
      return asRejection(
          missing("argument " + Twine(index) + " of the kernel is a " +
                  printable(text, 100) +
                  ", which no launch can pass. Give a kernel of scalars, "
                  "pointers and descriptors."));
    Parameter &parameter = parameters.emplace_back(Parameter{*type});
    if (Regex::Match promise = divisibility.find(
            index < attributes.size() ? StringRef(attributes[index]) : ""))
      parameter.divisibility = std::max(1, std::stoi(promise[1].str()));
  }
  return parameters;
}

Error checkLaunch(const Launch &launch, ArrayRef<Parameter> parameters) {
  const std::vector<Argument> &arguments = launch.arguments;
  if (arguments.size() != parameters.size())
    return asRejection(
        badInput("the launch has " + countOf(arguments.size(), "argument") +
                 ", but the kernel takes " + Twine(parameters.size()) +
                 ". Leave out the constexprs, and the arguments that Triton "
                 "has specialized away."));
  for (auto [index, argument, parameter] :
       llvm::enumerate(arguments, parameters))
    if (std::string complaint = complaintAbout(argument, parameter);
        !complaint.empty())
      return asRejection(badInput("argument " + Twine(index) +
                                  " of the launch " + complaint +
                                  ". Correct the launch file."));
  return Error::success();
}

Argument seededArgument(const Parameter &parameter, size_t index, uint64_t seed,
                        int64_t magnitude) {
  if (parameter.isDescriptor()) {
    // Two blocks along each dimension let an access have an offset.
    const compiler::Type &block = parameter.type;
    std::string bytes;
    extendSeeded(bytes,
                 (block.count() << block.shape.size()) * bytesOf(block.element),
                 block.element, seed << 16 | index);
    Array array = Array::of(block.element, std::move(bytes));
    array.shape = block.shape;
    for (int64_t &extent : array.shape)
      extent *= 2;
    return array;
  }
  if (parameter.isBuffer())
    return SeededBuffer{seed << 16 | index};
  if (floatFormat(parameter.type.element))
    return 0.75 + 0.5 * static_cast<double>((seed + index) % 4);
  return parameter.type.element == "i1"
             ? 1
             : static_cast<int64_t>(
                   llvm::alignTo(magnitude, parameter.divisibility));
}

std::vector<int64_t> geometryOf(const Argument &descriptor) {
  const auto *view = std::get_if<StorageView>(&descriptor);
  std::vector<int64_t> geometry =
      view ? view->shape : std::get<Array>(descriptor).shape;
  llvm::append_range(geometry,
                     view ? view->strides : compiler::stridesOf(geometry));
  return geometry;
}

bool isFollowedByItsShape(ArrayRef<Parameter> parameters, size_t index) {
  size_t rank = parameters[index].type.shape.size();
  if (!parameters[index].isDescriptor() ||
      index + 2 * rank >= parameters.size())
    return false;
  return llvm::all_of(llvm::seq(2 * rank), [&](size_t step) {
    return parameters[index + 1 + step].type.element ==
           (step < rank ? "i32" : "i64");
  });
}

AdaptedLaunch AdaptedLaunch::of(const Launch &launch,
                                ArrayRef<Parameter> before,
                                ArrayRef<Parameter> after) {
  int64_t flags = std::ssize(after) - std::ssize(before), descriptors = 0;
  for (const Parameter &parameter : before)
    if (parameter.isDescriptor()) {
      ++descriptors;
      flags -= 2 * std::ssize(parameter.type.shape);
    }
  bool isRewritten = descriptors > 0 && flags >= 0;
  AdaptedLaunch adapted{launch};
  std::vector<Argument> &arguments = adapted.launch.arguments;
  arguments.clear();
  for (auto [index, argument] : llvm::enumerate(launch.arguments)) {
    arguments.push_back(argument);
    if (isRewritten && before[index].isDescriptor()) {
      const auto *view = std::get_if<StorageView>(&argument);
      llvm::append_range(arguments, geometryOf(argument));
      for (int64_t flag = 0; flag < flags / descriptors; ++flag)
        arguments.emplace_back(int64_t{flag == 0 && view && view->padsWithNan});
    }
    adapted.origins.resize(arguments.size(), index);
  }
  return adapted;
}

bool isNumber(const Argument &argument) {
  return std::holds_alternative<int64_t>(argument) ||
         std::holds_alternative<uint64_t>(argument) ||
         std::holds_alternative<double>(argument);
}

uint64_t patternOf(const Argument &number, StringRef type) {
  const FloatFormat *format = floatFormat(type);
  auto convert = [&](auto value) {
    return format ? format->encode(static_cast<double>(value))
                  : static_cast<uint64_t>(value);
  };
  if (const auto *real = std::get_if<double>(&number))
    return format ? format->encode(*real) : 0;
  const auto *large = std::get_if<uint64_t>(&number);
  return large ? convert(*large) : convert(std::get<int64_t>(number));
}

} // namespace trireduce
