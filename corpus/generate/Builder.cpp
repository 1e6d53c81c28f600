#include "corpus/generate/Builder.h"

#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::generate {
using Hidden = GeneratedArgument::Hidden;

Builder::Builder(const Recipe &recipe, const CompileSettings &chosen)
    : random(recipe.tuning), isGluon(recipe.traits.contains(Feature::Gluon)),
      warpSize(warpSizeOf(recipe.target)), blocks(1), recipe(recipe) {
  kernel.programs = random.pick({2, 3});
  for (int count = 3; count > 0; --count) {
    int64_t usual = random.pick({16, 16, 32, 32, 64}),
            small = random.pick({1, 2, 4, 8}),
            large = random.pick({64, 64, 128, 128, 256});
    bool isSmall = sometimes(Feature::SmallTiles),
         isLarge = !random.oneIn(4) && has(Feature::LargeTiles);
    extents.push_back(isSmall ? small : isLarge ? large : usual);
  }
  chooseOptions(chosen);
  programId = {"pid", {&elementNamed("int32")}, {0, kernel.programs - 1}};
  blocks[0].names.insert("pid");
  emit("pid = tl.program_id(0)");
}

void Builder::chooseOptions(const CompileSettings &chosen) {
  CompileSettings own{recipe.target};
  auto option = [&](Feature trait, size_t odds, bool isAllowed, StringRef name,
                    std::initializer_list<const char *> values) {
    StringRef value = random.pick(values);
    if (sometimes(trait, odds) && isAllowed)
      own.options.push_back((name + "=" + value).str());
  };
  bool isAmd = isFor("hip:"), hasMfma = isFor("hip:gfx9");
  option(Feature::Warps, 1, true, "num_warps", {"1", "2", "8", "8", "16"});
  option(Feature::Stages, 1, true, "num_stages", {"1", "2", "3", "4"});
  bool hasCluster = !random.oneIn(5);
  option(Feature::Clusters, 1, capability() >= 90 && hasCluster, "num_ctas",
         {"2", "2", "4"});
  option(Feature::Clusters, 1, capability() / 10 == 10 && !hasCluster, "clc",
         {"True"});
  option(Feature::VendorOptions, 2, hasMfma, "matrix_instr_nonkdim",
         {"16", "32"});
  option(Feature::VendorOptions, 3, isFor("hip:gfx942"), "kpack", {"2"});
  option(Feature::VendorOptions, 3, isAmd, "waves_per_eu", {"1", "2"});
  option(Feature::VendorOptions, 3, !isAmd, "maxnreg", {"128", "168"});
  option(Feature::VendorOptions, 3, true, "enable_fp_fusion",
         {"True", "False"});
  option(Feature::VendorOptions, 3, true, "debug", {"True"});
  option(Feature::Sanitizers, 1, true, "instrumentation_mode",
         {"consan", "fpsan"});
  kernel.settings = own.overriddenBy(chosen);
  kernel.settings.target = recipe.target;
  // Triton refuses any other number, and says so.
  for (StringRef text : kernel.settings.options)
    if (int64_t number = 0; text.consume_front("num_warps=") &&
                            !text.getAsInteger(10, number) && number <= 32 &&
                            std::has_single_bit<uint64_t>(number) && number > 0)
      warps = number;
}

GeneratedKernel Builder::finish() {
  assertInvariant(blocks.size() == 1, "every block has ended");
  for (size_t index : inputs)
    kernel.arguments[index].number = inputSize;
  for (const auto &[value, name] : globals)
    kernel.definitions += format("{} = tl.constexpr({})\n", {name, value});
  kernel.definitions += globals.empty() ? "" : "\n\n";
  for (const std::string &helper : helpers)
    kernel.definitions += helper + "\n\n\n";
  for (const std::string &line : blocks[0].lines)
    kernel.body += "    " + line + "\n";
  kernel.isGluon = isGluon;
  static const Regex module = R"(\btl\.)";
  if (isGluon)
    for (std::string *text : {&kernel.definitions, &kernel.body})
      *text = module.replace(*text, "gl.");
  return std::move(kernel);
}

int Builder::capability() const {
  int number = 0;
  if (StringRef arch = recipe.target; arch.consume_front("cuda:"))
    arch.getAsInteger(10, number);
  return number;
}

bool Builder::supports(const Element &element) const {
  return isFor(element.targets) &&
         (element.name != "float8e4nv" || isFor("hip:") || capability() >= 89);
}

const Element &Builder::pickElement() {
  const Element &usual = elementNamed(random.pick({"int32", "float32"}));
  const Element *chosen = &usual;
  for (int tries = 2; tries > 0; --tries)
    if (const Element &other =
            allElements()[random.below(allElements().size())];
        other.trait && has(*other.trait) && supports(other))
      chosen = &other;
  return *chosen;
}

size_t Builder::pickRank(size_t least) {
  size_t usual = random.pick({1, 2, 2}), high = random.pick({3, 3, 3, 4});
  return std::max(least, sometimes(Feature::HighRanks) ? high : usual);
}

Shape Builder::pickShape(size_t rank) {
  Shape shape;
  for (size_t axis = 0; axis < rank; ++axis)
    shape.push_back(pickExtent());
  // A long row makes each thread hold several elements of it.
  if (sometimes(Feature::LargeTiles, 3) && rank > 0)
    shape.back() *= 8;
  for (size_t axis = 0; !isSmallEnough(shape); ++axis)
    shape[axis % rank] = std::max<int64_t>(shape[axis % rank] / 2, 1);
  return shape;
}

std::string Builder::newName(StringRef prefix) {
  std::string name = format("{}{}", {prefix, nameCounts[prefix.str()]++});
  blocks[functionDepth()].names.insert(name);
  return name;
}

Variable &Builder::offer(Value value) {
  return blocks.back().variables.emplace_back(
      Variable{std::move(value), random.below(UINT32_MAX)});
}

Value Builder::name(Value value) {
  std::string name = newName(value.type.isPointer ? "p" : "x");
  emit(name + " = " + value.text);
  cost += 1 + perThread(value.shape());
  value.text = name;
  return value;
}

Value Builder::define(Value value) {
  assertInvariant(value.element().range().contains(value.range),
                  "a generated value stays within what its type holds exactly");
  static const Regex isName = R"(^\w+$)";
  return offer(isName.matches(value.text) ? std::move(value)
                                          : name(std::move(value)))
      .value;
}

std::string Builder::addHelper(StringRef definition, StringRef jitOptions) {
  std::string text = format("@{}.jit{}\ndef {}", {isGluon ? "gluon" : "triton",
                                                  jitOptions, definition});
  if (!llvm::is_contained(helpers, text))
    helpers.push_back(text);
  return definition.split('(').first.str();
}

std::string Builder::addGlobal(StringRef value) {
  return globals.try_emplace(value.str(), format("L{}", {globals.size()}))
      .first->second;
}

std::optional<Value> Builder::find(Filter isSuitable) {
  // Each variable draws its own lot, so the winner stays if another one goes.
  uint64_t draw = random.below(UINT32_MAX), best = 0;
  Variable *winner = nullptr;
  bool takesTiles = true;
  for (OpenBlock &block : llvm::reverse(blocks)) {
    for (Variable &variable : block.variables) {
      uint64_t lot = (1 + Random(draw ^ variable.seed).below(1000)) *
                     (variable.isUsed ? 1 : 3);
      if (lot > best && (takesTiles || variable.value.shape().empty()) &&
          isSuitable(variable.value)) {
        best = lot;
        winner = &variable;
      }
    }
    takesTiles &= !block.takesOnlyScalars();
  }
  if (!winner)
    return std::nullopt;
  winner->isUsed = true;
  return winner->value;
}

size_t Builder::functionDepth() const {
  size_t depth = blocks.size() - 1;
  while (!blocks[depth].isFunction())
    --depth;
  return depth;
}

size_t Builder::loopDepth() const {
  for (size_t depth = blocks.size() - 1; !blocks[depth].isFunction(); --depth)
    if (blocks[depth].kind == OpenBlock::Kind::Loop)
      return depth;
  return 0;
}

bool Builder::isApart() const {
  return llvm::any_of(blocks, std::mem_fn(&OpenBlock::takesOnlyScalars));
}

void Builder::writeBefore(size_t depth, llvm::function_ref<void()> write) {
  // A block joins the lines of its parent only when it ends.
  std::vector<OpenBlock> inner;
  for (; blocks.size() > depth; blocks.pop_back())
    inner.push_back(std::move(blocks.back()));
  write();
  for (OpenBlock &block : llvm::reverse(inner))
    blocks.push_back(std::move(block));
}

int64_t Builder::trips() const {
  int64_t product = 1;
  for (const OpenBlock &block : blocks)
    product *= block.trips;
  return product;
}

Value Builder::slot() const {
  Value slot = programId;
  for (const OpenBlock &block : blocks)
    if (block.kind == OpenBlock::Kind::Loop)
      slot = {format("({} * {} + {})", {slot, block.trips, block.ordinal}),
              slot.type,
              {0, (slot.range.high + 1) * block.trips - 1}};
  return slot;
}

std::string Builder::addArgument(StringRef prefix, GeneratedArgument argument) {
  argument.name = format("{}{}", {prefix, nameCounts[prefix.str()]++});
  blocks[0].names.insert(argument.name);
  Hidden hidden = random.pick({Hidden::Alignment, Hidden::Everything});
  if (sometimes(Feature::Unspecialized) &&
      argument.kind != GeneratedArgument::Kind::Descriptor)
    argument.hidden = hidden;
  argument.seed = static_cast<int64_t>(kernel.arguments.size());
  return kernel.arguments.emplace_back(std::move(argument)).name;
}

std::string Builder::integer(int64_t value) {
  return addArgument("n", {.number = value});
}

Value Builder::input(const Element &element, std::optional<Range> contents) {
  Range range = contents.value_or(element.inputRange());
  ValueType type{.element = &element, .isPointer = true};
  bool wantsNew = random.oneIn(2);
  for (size_t index : llvm::reverse(inputs))
    if (const GeneratedArgument &known = kernel.arguments[index];
        !wantsNew && known.element == &element && known.range == range)
      return {known.name, type, range};
  inputs.push_back(kernel.arguments.size());
  return {addArgument("in", {.kind = GeneratedArgument::Kind::Buffer,
                             .element = &element,
                             .range = range}),
          type, range};
}

} // namespace trireduce::generate
