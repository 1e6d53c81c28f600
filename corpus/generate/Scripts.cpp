/// The scripts and the launch of a generated kernel.

#include "corpus/generate/GeneratedKernel.h"
#include "oracles/run/Compare.h"
#include "pipeline/Numbers.h"
#include "reducer/report/ReplayCommand.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using generate::format;
using generate::Shape;
using Kind = GeneratedArgument::Kind;
using Hidden = GeneratedArgument::Hidden;

/// This is `GeneratedArgument::valueAt` in Python.
constexpr StringRef dataFunction =
    R"(def data(size, dtype, low=0, high=0, seed=0):
    i = torch.arange(size)
    return ((i * i * 31 + i * 17 + seed * 101) % 8191 % (high - low + 1) + low).to(dtype).cuda()
)";

constexpr StringRef allocator =
    "triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, "
    "device='cuda'))\n";

/// A descriptor's atomics may ask the active driver for the target, and not the
/// compilation.
constexpr StringRef standIn =
    "stand_in = SimpleNamespace(get_current_target=lambda: {})\n"
    "triton.runtime.driver.set_active(stand_in)\n";

/// The JIT makes a constexpr of it, so that the IR has no such argument.
bool isConstant(const GeneratedArgument &argument) {
  return argument.kind == Kind::Integer && argument.number == 1 &&
         argument.hidden != Hidden::Everything;
}

std::string signatureOf(const GeneratedArgument &argument) {
  if (argument.kind == Kind::Integer)
    return isConstant(argument) ? "constexpr" : "i32";
  StringRef element = argument.element->inSignature;
  return argument.kind == Kind::Buffer
             ? format("*{}", {element})
             : format("tensordesc<{}{}>", {element, argument.block});
}

std::vector<std::string> attributesOf(const GeneratedArgument &argument,
                                      StringRef target) {
  std::vector<std::string> attributes;
  bool isBuffer = argument.kind == Kind::Buffer;
  if (argument.hidden == Hidden::Nothing &&
      (isBuffer ||
       (argument.kind == Kind::Integer && argument.number % 16 == 0)))
    attributes.emplace_back("['tt.divisibility', 16]");
  if (argument.hidden != Hidden::Everything && isBuffer &&
      target.starts_with("hip:"))
    attributes.emplace_back("['tt.pointer_range', 32]");
  return attributes;
}

Array contentsOf(const GeneratedArgument &argument) {
  StringRef type = argument.element->inMlir;
  const FloatFormat *floating = floatFormat(type);
  std::vector<uint64_t> patterns;
  for (int64_t value = argument.range.low; value <= argument.range.high;
       ++value)
    patterns.push_back(floating ? floating->encode(static_cast<double>(value))
                                : value);
  size_t size = bytesOf(type);
  std::string bytes(argument.number * size, 0);
  for (int64_t index = 0; index < argument.number; ++index)
    std::memcpy(&bytes[index * size],
                &patterns[argument.valueAt(index) - argument.range.low], size);
  return Array::of(type, std::move(bytes));
}

std::string importsOf(const GeneratedKernel &kernel) {
  std::string imports =
      kernel.isGluon ? "import triton\nfrom triton.experimental import gluon\n"
                       "from triton.experimental.gluon import language as gl\n"
                     : "import triton\nimport triton.language as tl\n";
  if (StringRef(kernel.definitions + kernel.body).contains("libdevice."))
    imports += "from triton.language.extra import libdevice\n";
  return imports;
}

std::string functionsOf(const GeneratedKernel &kernel, StringRef jitOptions) {
  return format(
      "\n\n{}@{}.jit{}\ndef kernel({}):\n{}\n\n",
      {kernel.definitions, kernel.isGluon ? "gluon" : "triton", jitOptions,
       llvm::join(llvm::map_range(kernel.arguments,
                                  std::mem_fn(&GeneratedArgument::name)),
                  ", "),
       kernel.body});
}

std::string jitOptionsOf(const GeneratedKernel &kernel) {
  std::vector<std::string> options;
  for (auto [hidden, option] :
       {std::pair(Hidden::Everything, "do_not_specialize"),
        {Hidden::Alignment, "do_not_specialize_on_alignment"}}) {
    std::vector<std::string> names;
    for (const GeneratedArgument &argument : kernel.arguments)
      if (argument.hidden == hidden)
        names.push_back("'" + argument.name + "'");
    if (!names.empty())
      options.push_back(format("{}=[{}]", {option, llvm::join(names, ", ")}));
  }
  return options.empty() ? "" : "(" + llvm::join(options, ", ") + ")";
}

/// The elements of a difference are spelled as signed numbers.
std::string comparisonOf(const GeneratedArgument &argument,
                         const Difference &difference) {
  std::vector<std::string> indices, values;
  for (const WrongElement &element : difference.elements) {
    indices.push_back(std::to_string(element.index));
    values.push_back(element.expected);
  }
  const generate::Element &element = *argument.element;
  return format(
      "got = {}{}.cpu().double()[[{}]].tolist()\nexpected = [{}]\n"
      "assert got == expected, f'{} has {got}, and should have {expected}'\n",
      {argument.name,
       element.kind == generate::Element::Kind::Unsigned
           ? format(".view(torch.int{})", {element.bits})
           : "",
       llvm::join(indices, ", "), llvm::join(values, ", "), argument.name});
}

} // namespace

Failure withoutDetail(Failure failure) {
  failure.detail.clear();
  return failure;
}

int64_t GeneratedArgument::valueAt(int64_t index) const {
  return (index * index * 31 + index * 17 + seed * 101) % 8191 %
             (range.high - range.low + 1) +
         range.low;
}

Kernel GeneratedKernel::forCompiling() const {
  std::vector<std::string> signature, constants, attributes;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    signature.push_back(
        format("'{}': '{}'", {argument.name, signatureOf(argument)}));
    if (isConstant(argument))
      constants.push_back(format("'{}': 1", {argument.name}));
    else if (auto own = attributesOf(argument, settings.target); !own.empty())
      attributes.push_back(
          format("({},): [{}]", {index, llvm::join(own, ", ")}));
  }
  auto braced = [](ArrayRef<std::string> entries) {
    return "{" + llvm::join(entries, ", ") + "}";
  };
  auto [backend, arch] = StringRef(settings.target).split(':');
  std::string target =
      format("GPUTarget('{}', {}, {})",
             {backend, backend == "cuda" ? arch.str() : "'" + arch.str() + "'",
              warpSizeOf(settings.target)});
  static const Regex descriptorAtomic = R"(\d\.atomic_)";
  bool asksDriver = descriptorAtomic.matches(definitions + body);

  std::string text = asksDriver ? "from types import SimpleNamespace\n" : "";
  text += importsOf(*this) + "from triton.backends.compiler import GPUTarget\n";
  if (isGluon)
    text += "from triton.experimental.gluon._runtime import GluonASTSource\n";
  text += functionsOf(*this, "");
  text += format("source = {}(kernel, {}, {}, {})\n",
                 {isGluon ? "GluonASTSource" : "triton.compiler.ASTSource",
                  braced(signature), braced(constants), braced(attributes)});
  text += asksDriver ? format(standIn, {target}) : "";
  text += format("triton.compile(source, target={}, options={})\n",
                 {target, pythonOptions(settings.options)});
  return {.script = std::move(text), .target = settings.target};
}

Launch GeneratedKernel::launch() const {
  Launch launch{{programs, 1, 1}};
  for (const GeneratedArgument &argument : arguments) {
    if (argument.kind == Kind::Buffer) {
      launch.arguments.emplace_back(contentsOf(argument));
    } else if (argument.kind == Kind::Descriptor) {
      Shape strides = generate::stridesOf(argument.shape);
      launch.arguments.emplace_back(
          StorageView{launch.storages.size(), 0, argument.shape, strides});
      launch.storages.push_back({contentsOf(argument)});
      // The front end adds these to the arguments.
      llvm::append_range(launch.arguments, argument.shape);
      llvm::append_range(launch.arguments, strides);
    } else if (!isConstant(argument)) {
      launch.arguments.emplace_back(argument.number);
    }
  }
  return launch;
}

std::string GeneratedKernel::forLaunching(StringRef compilerName,
                                          const Failure &failure,
                                          const Difference &difference) const {
  std::string tensors;
  std::vector<std::string> values;
  // These are in the order of the buffers of the launch.
  std::vector<const GeneratedArgument *> buffers, storages;
  for (const GeneratedArgument &argument : arguments) {
    if (!isConstant(argument))
      buffers.insert(buffers.end(), 1 + 2 * argument.shape.size(), &argument);
    if (argument.kind == Kind::Integer) {
      values.push_back(std::to_string(argument.number));
      continue;
    }
    const generate::Range &range = argument.range;
    tensors += format(
        "{} = data({}, torch.{}{})\n",
        {argument.name, argument.number, argument.element->inTorch,
         range == generate::Range()
             ? ""
             : format(", {}, {}, {}", {range.low, range.high, argument.seed})});
    values.push_back(argument.name);
    if (argument.kind == Kind::Descriptor) {
      storages.push_back(&argument);
      values.back() = format("TensorDescriptor.from_tensor({}.view({}), {})",
                             {argument.name, argument.shape, argument.block});
    }
  }
  llvm::append_range(buffers, storages);
  if (!settings.options.empty())
    values.push_back("**" + pythonOptions(settings.options));

  std::string text, title = format("{} miscompiles this kernel for {}:\n{}",
                                   {compilerName, settings.target,
                                    withoutDetail(failure).headline()});
  for (StringRef line : linesOf(title))
    text += "# " + printable(line) + "\n";
  text += "import torch\n" + importsOf(*this);
  if (!storages.empty())
    text += "from triton.tools.tensor_descriptor import TensorDescriptor\n";
  text += functionsOf(*this, jitOptionsOf(*this)) + dataFunction.str() + "\n\n";
  if (StringRef(definitions + body).contains("make_tensor_descriptor"))
    text += allocator;
  text += tensors + format("kernel[({},)]({})\ntorch.cuda.synchronize()\n",
                           {programs, llvm::join(values, ", ")});
  return text + (difference
                     ? comparisonOf(*buffers[difference.buffer], difference)
                     : "# There is no wrong element to look for. `tri-reduce "
                       "check --device simt` shows it.\n");
}

} // namespace trireduce
