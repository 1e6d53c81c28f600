#include "reducer/ir/Oddities.h"

#include "pipeline/ir/Structure.h"

#include "llvm/ADT/SmallString.h"

#include <unordered_map>

namespace trireduce {
namespace {

using namespace ir;

/// Returns what a value of `type` is, unless it is a number, or "".
StringRef kindOf(StringRef type) {
  struct Kind {
    StringRef start, noun;
  };
  static constexpr Kind kinds[] = {{"!tt.ptr<tensor", "a block pointer"},
                                   {"!tt.ptr", "a pointer"},
                                   {"!tt.tensordesc", "a descriptor"},
                                   {"!ttg.memdesc", "a buffer"},
                                   {"!", "a token"}};
  if (type.starts_with("tensor<"))
    return type.contains("!tt.ptr") ? "a tensor of pointers" : "a tensor";
  if (type.contains("#ttng.tensor_memory"))
    return "tensor memory";
  for (auto [start, noun] : kinds)
    if (type.starts_with(start))
      return noun;
  return "";
}

/// Returns the oddity of a function that takes `type`, or "".
std::string asArgument(StringRef type, bool tensorsAreOdd) {
  StringRef kind = kindOf(type);
  bool isUsual = kind.empty() || kind == "a pointer" ||
                 (kind == "a tensor" && !tensorsAreOdd);
  return isUsual ? "" : "a function that takes " + kind.str();
}

/// Returns the number of dimensions that `layout` is for, if it tells.
std::optional<size_t> rankOf(StringRef layout) {
  if (StringRef parent = layoutParameter(layout, "parent"); !parent.empty()) {
    std::optional<size_t> rank = rankOf(parent);
    return rank && layout.starts_with("#ttg.slice") ? *rank - 1 : rank;
  }
  for (StringRef name : {"order", "warpsPerCTA"})
    if (StringRef list = layoutParameter(layout, name); !list.empty())
      return numbersOf(list).size();
  return std::nullopt;
}

/// Visits the oddities of a module. It visits some of them more than once.
class Finder {
public:
  Finder(const Module &module, bool tensorArgumentsAreOdd,
         llvm::function_ref<void(const Twine &)> visit)
      : module(module), tensorArgumentsAreOdd(tensorArgumentsAreOdd),
        visit(visit) {}

  void run() {
    Symbols symbols(module);
    for (OpId op : module.walk()) {
      for (ValueId value : module.valuesOf(op))
        partsOf(value);
      if (module[op].name() == "tt.func")
        inFunction(op, symbols);
      else
        inOp(module[op]);
      for (const Region &region : module[op].regions)
        for (BlockId block : region)
          inBlock(block);
    }
  }

private:
  /// Each type is looked at when it is first met.
  const TypeParts &partsOf(ValueId value) {
    const Text &type = module.typeOf(value);
    auto [entry, isNew] = types.try_emplace(type, type.str());
    if (isNew)
      inType(type.str(), entry->second);
    return entry->second;
  }

  void inType(StringRef type, const TypeParts &parts) {
    if (parts.isShaped() && parts.extents.empty())
      visit("a tensor of rank 0");
    if (type.contains("!tt.ptr<!tt.ptr"))
      visit("a pointer to a pointer");
    if (hasRigidLayout(type) || type.starts_with("!tt.tensordesc"))
      visit("the type " + type);
    // A buffer may have one more dimension, for the stages of a pipeline.
    std::optional<size_t> rank = rankOf(parts.layout);
    if (rank && *rank != parts.extents.size() &&
        !(type.starts_with("!ttg.memdesc") &&
          *rank + 1 == parts.extents.size()))
      visit("a layout of another rank than its type");
  }

  void inFunction(OpId function, const Symbols &symbols) {
    const Op &op = module[function];
    Signature signature = signatureOf(op);
    for (StringRef type : signature.inputs)
      if (std::string oddity = asArgument(type, tensorArgumentsAreOdd);
          !oddity.empty())
        visit(oddity);
    for (StringRef type : signature.results)
      visit("a function that returns " +
            (kindOf(type).empty() ? "a number" : kindOf(type)));
    if (!module.entryOf(function))
      visit("a function with no body");
    if (op.get("sym_visibility") != "\"private\"" &&
        !symbols.usersOf(module, function).empty())
      visit("a call to a kernel");
  }

  /// The partitions of a loop cover each of its ops, or none.
  void inBlock(BlockId block) {
    std::vector<OpId> ops = module.opsIn(block);
    if (!ops.empty() && isTerminator(module, ops.back()))
      ops.pop_back();
    auto hasPartition = [&](OpId op) {
      return module[op].has("ttg.partition");
    };
    if (llvm::any_of(ops, hasPartition) && !llvm::all_of(ops, hasPartition))
      visit("an op with no partition among ops that have one");
  }

  void inOp(const Op &op) {
    const OpInfo &info = infoOf(op);
    for (size_t i = info.firstOffset.value_or(op.operands.size());
         i < op.operands.size(); ++i)
      if (OpId source = module[op.operands[i]].op;
          !source || !isConstant(module[source]))
        visit("a variable as operand " + Twine(i) + " of " + op.name());
    if (isConstant(op) && op.get("value").starts_with("dense<["))
      visit("a list of constants as " + module.typeOf(op.results[0]).str());
    if (op.name() == "ttg.warp_specialize" || info.selects != Selects::Nothing)
      for (StringRef count : {"ttg.num-warps", "ttg.num-ctas"})
        visit(op.name() + " with " + count + " = " +
              module[module.root].get(count));
    if (info.selects == Selects::Nothing)
      return;
    // An attribute may be a hint or a mode that the instruction depends on.
    std::string modes;
    for (const Attribute &attribute : op.attributes)
      if (StringRef name = attribute.name.str();
          !name.contains('.') && !isScheduleAttribute(name))
        modes += (" " + name).str();
    visit(op.name() + " with just these attributes:" + modes);
    for (auto [role, values] : {std::pair("operand ", ArrayRef(op.operands)),
                                {"result ", ArrayRef(op.results)}})
      for (auto [index, value] : llvm::enumerate(values)) {
        const TypeParts &parts = partsOf(value);
        // Dropping a predicate shifts later operands, but not those of a dot.
        if (info.selects == Selects::ByElements ||
            (info.shapeRule == ShapeRule::Dot && parts.isShaped()))
          visit(parts.scalar() + " as " + role + Twine(index) + " of " +
                op.name());
        if (info.selects == Selects::ByTypes &&
            (parts.isShaped() || !kindOf(parts.element).empty()))
          visit(module.typeOf(value).str() + " as " + role + "of " + op.name());
      }
    // A matrix unit takes 32 bytes of each row at a time.
    if (op.name() == "tt.dot" && !op.operands.empty())
      if (const TypeParts &left = partsOf(op.operands[0]);
          !left.extents.empty() && left.extents.back() < 32 &&
          (left.scalar() == "i8" || left.scalar().starts_with("f8")))
        visit("a dot of bytes whose rows are shorter than 32");
  }

  const Module &module;
  const bool tensorArgumentsAreOdd;
  const llvm::function_ref<void(const Twine &)> visit;
  std::unordered_map<Text, TypeParts, Text::Hash> types;
};

} // namespace

Oddities::Oddities(const Module &module, ArrayRef<Pass> passes)
    : tensorArgumentsAreOdd(llvm::any_of(passes, [](const Pass &pass) {
        return !takesTensorArguments(pass.name);
      })) {
  add(module);
}

void Oddities::add(const Module &module) {
  Finder(module, tensorArgumentsAreOdd, [&](const Twine &oddity) {
    known.insert(oddity.str());
  }).run();
}

Oddities Oddities::withThoseOf(const Module &module) const {
  Oddities both = *this;
  both.add(module);
  return both;
}

std::string Oddities::firstNewIn(const Module &module) const {
  std::string first;
  llvm::SmallString<256> buffer;
  Finder(module, tensorArgumentsAreOdd, [&](const Twine &oddity) {
    buffer.clear();
    if (first.empty() && !known.contains(oddity.toStringRef(buffer)))
      first = oddity.str();
  }).run();
  return first;
}

bool Oddities::allowsArgument(StringRef type) const {
  std::string oddity = asArgument(type, tensorArgumentsAreOdd);
  return oddity.empty() || known.contains(oddity);
}

} // namespace trireduce
