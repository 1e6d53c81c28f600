#include "reducer/report/LaunchScript.h"

#include "pipeline/Numbers.h"
#include "reducer/report/ReplayCommand.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using llvm::formatv;

struct TypeNames {
  StringRef mlir, triton, torch;
};

constexpr TypeNames typeNames[] = {
    {"i1", "i1", "bool"},
    {"i8", "i8", "int8"},
    {"i16", "i16", "int16"},
    {"i32", "i32", "int32"},
    {"f16", "fp16", "float16"},
    {"bf16", "bf16", "bfloat16"},
    {"f32", "fp32", "float32"},
    {"f64", "fp64", "float64"},
    {"f8E4M3FN", "fp8e4nv", "float8_e4m3fn"},
    {"f8E4M3FNUZ", "fp8e4b8", "float8_e4m3fnuz"},
    {"f8E5M2", "fp8e5", "float8_e5m2"},
    {"f8E5M2FNUZ", "fp8e5b16", "float8_e5m2fnuz"},
    // This one also stands for pointers.
    {"i64", "i64", "int64"}};

const TypeNames &namesOf(StringRef type) {
  return *std::ranges::find(typeNames, std::end(typeNames) - 1, type,
                            &TypeNames::mlir);
}

/// It may be `inf` or `nan`, which the script imports.
std::string literalOf(uint64_t pattern, StringRef type) {
  const FloatFormat *format = floatFormat(type);
  if (!format)
    return std::to_string(asInteger(pattern, bitsOf(type)));
  std::string text =
      formatv("{0}", llvm::format(format->bits() == 64 ? "%.17g" : "%.9g",
                                  format->decode(pattern)));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string listOf(ArrayRef<int64_t> numbers) {
  return formatv("[{0:$[, ]}]",
                 llvm::make_range(numbers.begin(), numbers.end()));
}

/// Returns `items` in brackets, on as many lines as they need.
std::string wrapped(ArrayRef<std::string> items) {
  constexpr size_t width = 100, shortLine = 50;
  if (std::string line = llvm::join(items, ", "); line.size() < shortLine)
    return "[" + line + "]";
  std::string text = "[";
  size_t column = width;
  for (const std::string &item : items) {
    column += item.size() + 2;
    if (column > width) {
      text += "\n   ";
      column = item.size() + 5;
    }
    text += " " + item + ",";
  }
  return text + "\n]";
}

constexpr const char *sourceClass = R"(

class Source({0}):
    """Takes IR in place of the front end's, so that every pass runs on it."""

    def make_ir(self, *arguments):
        with tempfile.NamedTemporaryFile("w") as file:
            print(IR, file=file, flush=True)
            module = ir.parse_mlir_module(file.name, arguments[-1])
        module.context = arguments[-1]
        return module

    def hash(self):
        return IR


@triton.jit
def kernel({1}):
    pass


)";

constexpr const char *relocation = R"(for table in [{0}]:
    words = table.view(torch.int64)
    before = words.clone()
    for address, tensor in [{1}]:
        inside = (before >= address) & (before < address + tensor.nbytes)
        words[inside] = before[inside] - address + tensor.data_ptr()
)";

constexpr const char *comparison = R"(
got = {0}.flatten().cpu()
for index, expected, tolerance in {1}:
    actual = got[index].item()
    is_right = actual == expected or abs(actual - expected) <= tolerance
    assert is_right or (actual != actual and expected != expected), (
        f"element {{index} of {2} is {{actual}, and should be {{expected}"
    )
)";

class Writer {
public:
  explicit Writer(const WrongLaunch &wrong)
      : wrong(wrong), launch(*wrong.testCase.launch),
        parameters(wrong.parameters) {}

  std::string write() {
    std::string body = tensors() + launchCall() + check();
    const Reproducer &reproducer = wrong.testCase.reproducer;
    std::string text = formatv("{0}\n\n{1}: {2}\n\"\"\"\n\n", launchScriptTitle,
                               inTripleQuotes(wrong.compilerName),
                               inTripleQuotes(wrong.failure.headline()));
    auto importIf = [&](StringRef use, StringRef statement) {
      if (StringRef(body).contains(use))
        text += statement.str() + "\n";
    };
    std::string settings;
    for (const auto &[name, value] : reproducer.settings.environment)
      if (!namesFile(value))
        settings +=
            formatv("os.environ[{0}] = {1}\n", formatJson(jsonText(name)),
                    formatJson(jsonText(value)));
    text +=
        settings.empty() ? "import tempfile\n" : "import os\nimport tempfile\n";
    importIf("inf", "from math import inf");
    importIf("nan", "from math import nan");
    importIf("Path(", "from pathlib import Path");
    text += settings.empty() ? "\n" : "\n" + settings + "\n";
    importIf("numpy.", "import numpy");
    text += "import torch\nimport triton\nfrom triton._C.libtriton import ir\n";
    bool isGluon = StringRef(reproducer.ir).contains("ttg.num-warps");
    if (isGluon)
      text += "from triton.experimental.gluon._runtime import GluonASTSource\n";
    importIf("TensorDescriptor",
             "from triton.tools.tensor_descriptor import TensorDescriptor");
    text += "\nIR = \"\"\"\n" +
            inTripleQuotes(StringRef(reproducer.ir).trim()) + "\n\"\"\"\n";
    text += formatv(sourceClass,
                    isGluon ? "GluonASTSource" : "triton.compiler.ASTSource",
                    llvm::join(names, ", "));
    return text + body;
  }

private:
  static std::string inTripleQuotes(StringRef text) {
    return replaceAll(replaceAll(text, "\\", "\\\\"), R"(""")", R"(\"\"\")");
  }

  /// Returns the type of a buffer's elements, as the script declares it.
  std::string typeOf(size_t buffer) const {
    if (buffer < parameters.size())
      return parameters[buffer].elementType();
    const Array &array = *launch.arrayOf(buffer);
    for (auto [index, parameter] : llvm::enumerate(parameters))
      if (launch.bufferOf(index) == buffer &&
          array.suits(parameter.elementType()))
        return parameter.elementType();
    return "i" + std::to_string(8 * array.bytesPerElement());
  }

  std::string tensorOf(size_t buffer) const {
    constexpr size_t mostListed = 1024;
    std::string type = typeOf(buffer);
    StringRef bytes = launch.arrayOf(buffer)->bytes();
    size_t count = bytes.size() / bytesOf(type);
    if (count > mostListed && !isStream(wrong.reproducerPath))
      return formatv(
          "torch.from_numpy(numpy.load(Path(__file__).with_name({0})))"
          ".view(torch.{1}).cuda()",
          formatJson(
              jsonText(stemOf(llvm::sys::path::filename(wrong.reproducerPath)) +
                       "." + launch.nameOf(buffer) + ".npy")),
          namesOf(type).torch);
    std::vector<std::string> items(count);
    for (auto [index, item] : llvm::enumerate(items))
      item = literalOf(patternAt(bytes, bytesOf(type), index), type);
    return formatv("torch.tensor({0}, dtype=torch.{1}, device=\"cuda\")",
                   wrapped(items), namesOf(type).torch);
  }

  std::string tensors() const {
    std::string text;
    std::vector<std::string> tables, targets;
    for (size_t buffer = 0; buffer < launch.countBuffers(); ++buffer) {
      const Array *array = launch.arrayOf(buffer);
      if (!array)
        continue;
      std::string name = launch.nameOf(buffer);
      text += name + " = " + tensorOf(buffer) + "\n";
      if (array->suits("i64"))
        tables.push_back(name);
      if (buffer >= parameters.size())
        if (auto address = launch.storages[buffer - parameters.size()].address)
          targets.push_back(formatv("({0}, {1})", *address, name));
    }
    if (!tables.empty() && !targets.empty())
      text += formatv(relocation, llvm::join(tables, ", "),
                      llvm::join(targets, ", "));
    return text;
  }

  /// Returns a buffer as a tensor of `type`.
  std::string viewAs(size_t buffer, StringRef type) const {
    return launch.nameOf(buffer) +
           (typeOf(buffer) == type
                ? ""
                : formatv(".view(torch.{0})", namesOf(type).torch).str());
  }

  std::string valueOf(size_t index) const {
    const Argument &argument = launch.arguments[index];
    const Parameter &parameter = parameters[index];
    if (isNumber(argument)) {
      uint64_t pattern = patternOf(argument, parameter.type.element);
      for (auto [number, storage] : llvm::enumerate(launch.storages))
        if (storage.address &&
            pattern - *storage.address < storage.array.bytes().size())
          return formatv("storage{0}.data_ptr() + {1}", number,
                         pattern - *storage.address);
      return literalOf(pattern, parameter.type.element);
    }
    std::string value =
        viewAs(*launch.bufferOf(index), parameter.elementType());
    const auto *view = std::get_if<StorageView>(&argument);
    if (view && view->offset != 0)
      value += formatv("[{0}:]", view->offset);
    if (!parameter.isDescriptor())
      return value;
    std::vector<int64_t> geometry = geometryOf(argument);
    size_t rank = parameter.type.shape.size();
    return formatv("TensorDescriptor({0}, {1}, {2}, {3}{4})", value,
                   listOf(ArrayRef(geometry).take_front(rank)),
                   listOf(ArrayRef(geometry).drop_front(rank)),
                   listOf(parameter.type.shape),
                   view && view->padsWithNan ? ", \"nan\"" : "");
  }

  std::string launchCall() {
    std::vector<std::string> types, values;
    for (size_t index = 0; index < parameters.size(); ++index) {
      const Parameter &parameter = parameters[index];
      std::string type = namesOf(parameter.elementType()).triton.str();
      if (parameter.isDescriptor())
        type = formatv("tensordesc<{0}{1}>", type, listOf(parameter.type.shape))
                   .str();
      else if (parameter.isBuffer())
        type.insert(0, "*");
      names.push_back("arg" + std::to_string(index));
      types.push_back(formatv("\"{0}\": \"{1}\"", names.back(), type));
      values.push_back(valueOf(index));
      // The launcher adds the shape and the strides.
      if (parameter.isDescriptor())
        index += 2 * parameter.type.shape.size();
    }
    return formatv("source = Source(kernel, {{{0}})\n"
                   "compiled = triton.compile(source, options={1})\n"
                   "compiled[{2}, {3}, {4}]({5})\ntorch.cuda.synchronize()\n",
                   llvm::join(types, ", "),
                   pythonOptions(wrong.testCase.reproducer.settings.options),
                   launch.grid[0], launch.grid[1], launch.grid[2],
                   llvm::join(values, ", "));
  }

  std::string check() const {
    const Difference &difference = wrong.difference;
    if (!difference)
      return "";
    std::vector<std::string> elements;
    elements.reserve(difference.elements.size());
    for (const WrongElement &element : difference.elements)
      elements.push_back(formatv("({0}, {1}, {2})", element.index,
                                 element.expected,
                                 llvm::format("%.3g", element.allowance)));
    return formatv(comparison, viewAs(difference.buffer, difference.type),
                   wrapped(elements), launch.nameOf(difference.buffer));
  }

  const WrongLaunch &wrong;
  const Launch &launch;
  const ArrayRef<Parameter> parameters;
  /// The parameters that the launcher takes.
  std::vector<std::string> names;
};

} // namespace

std::string formatLaunchScript(const WrongLaunch &wrong) {
  return Writer(wrong).write();
}

} // namespace trireduce
