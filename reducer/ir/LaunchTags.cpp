#include "reducer/ir/LaunchTags.h"

#include "oracles/devices/Parameters.h"
#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "pipeline/ir/Types.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce::tags {
namespace {

/// An integer with no tag gets this, which is enough for a loop to carry a
/// value.
constexpr int64_t untaggedInteger = 2;

std::string tagOf(const Argument &argument, size_t index) {
  if (const auto *integer = std::get_if<int64_t>(&argument))
    return llvm::formatv("{0} = {1} : i64", value, *integer);
  if (const auto *real = std::get_if<double>(&argument))
    return llvm::formatv("{0} = \"{1}\"", value, llvm::format("%.17g", *real));
  // The tags of integers are signed, so a larger one is kept as arrays are.
  return llvm::formatv("{0} = {1} : i64", buffer, index);
}

} // namespace

void add(ir::Module &module, const Launch &launch) {
  assertInvariant(launch.isSized(), "a tag refers to an array");
  remove(module);
  ir::Op &kernel = module[ir::kernelOf(module)];
  std::vector<std::string> entries =
      syntax::elementsOf(kernel.get("arg_attrs"));
  entries.resize(launch.arguments.size(), "{}");
  for (auto [index, entry] : llvm::enumerate(entries)) {
    std::vector<std::string> attributes = syntax::elementsOf(entry);
    attributes.push_back(tagOf(launch.arguments[index], index));
    entry = syntax::withElements("{}", attributes);
  }
  if (!entries.empty())
    kernel.set("arg_attrs", syntax::withElements("[]", entries));
  module[module.root].attributes.push_back(
      {grid, llvm::formatv("array<i32: {0}, {1}, {2}>", launch.grid[0],
                           launch.grid[1], launch.grid[2])
                 .str()});
}

bool areIn(const ir::Module &module) { return module[module.root].has(grid); }

std::optional<Launch> read(const ir::Module &module, const Launch &original) {
  static const Regex tag = R"re(tri\.(value|buffer) = (?:(-?\d+)|"([^"]*)"))re";
  std::vector<Parameter> parameters;
  if (Error error = parametersOf(module).moveInto(parameters)) {
    // The oracle meets the same error, and turns the candidate down with it.
    llvm::consumeError(std::move(error));
    return std::nullopt;
  }
  Launch launch{.grid = original.grid, .storages = original.storages};
  for (auto [extent, tagged] :
       llvm::zip(launch.grid, ir::numbersOf(module[module.root].get(grid))))
    extent = tagged;
  std::vector<std::string> entries =
      syntax::elementsOf(module[ir::kernelOf(module)].get("arg_attrs"));
  entries.resize(parameters.size());
  for (auto [index, entry] : llvm::enumerate(entries)) {
    Argument &argument = launch.arguments.emplace_back(
        seededArgument(parameters[index], index, 0, untaggedInteger));
    Regex::Match match = tag.find(entry);
    int64_t integer = 0;
    double real = 0;
    if (match && !match[2].getAsInteger(10, integer))
      argument = match[1] == "buffer" && integer >= 0 &&
                         integer < std::ssize(original.arguments)
                     ? original.arguments[integer]
                     : integer;
    else if (match && !match[3].getAsDouble(real))
      argument = real;
  }
  return launch;
}

void remove(ir::Module &module) {
  module[module.root].remove(grid);
  for (ir::OpId id : module.walk()) {
    ir::Op &op = module[id];
    std::vector<std::string> entries = syntax::elementsOf(op.get("arg_attrs"));
    for (std::string &entry : entries) {
      std::vector<std::string> attributes = syntax::elementsOf(entry);
      std::erase_if(attributes, [](StringRef one) {
        return one.starts_with(value) || one.starts_with(buffer);
      });
      entry = syntax::withElements("{}", attributes);
    }
    if (!entries.empty())
      op.set("arg_attrs", syntax::withElements("[]", entries));
  }
}

} // namespace trireduce::tags
