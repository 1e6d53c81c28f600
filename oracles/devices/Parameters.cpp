#include "oracles/devices/Parameters.h"

#include "pipeline/Numbers.h"
#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "support/Regex.h"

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
