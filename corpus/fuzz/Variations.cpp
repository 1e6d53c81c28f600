/// Mutations of types, shapes, attributes and names, which leave the graph
/// alone.

#include "corpus/fuzz/Mutator.h"
#include "pipeline/Syntax.h"
#include "reducer/ir/moves/MoveTable.h"
#include "reducer/ir/moves/Retype.h"
#include "reducer/ir/moves/Ties.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {

using namespace ir;
using namespace moves;

void changeElementType(Mutator &m) {
  Ties ties(m.module);
  // A program id and a range have one type, and most integers come from those.
  auto isPinned = [&](ValueId value) {
    OpId op = m.module[value].op;
    return op && m.module[op].operands.empty() && !isConstant(m.module[op]);
  };
  for (int tries = 8; tries > 0 && !ties.values().empty(); --tries) {
    ValueId seed = m.random.pick(ties.values());
    std::string from = ties.partsOf(seed).scalar().str();
    auto values = ties.reach(
        seed, [&](const TypeParts &parts) { return parts.scalar() == from; });
    if (from == "i1" || llvm::any_of(values, isPinned))
      continue;
    StringRef to = isFloatType(from)
                       ? m.random.pick({"f16", "bf16", "f32", "f64"})
                       : m.random.pick({"i8", "i16", "i32", "i64"});
    Retyping retyping(m.draft);
    for (ValueId value : values)
      retyping[value].setScalar(to);
    return retyping.apply();
  }
}

void changeDimension(Mutator &m) {
  std::vector<Dimension> dimensions = dimensionsOf(m.module, Ties(m.module));
  // One of 1 is mostly there to be broadcast.
  std::erase_if(dimensions,
                [](const Dimension &one) { return one.extent == 1; });
  if (dimensions.empty())
    return;
  Dimension dimension = m.random.pick(dimensions);
  int64_t extent = std::max<int64_t>(dimension.floor,
                                     m.random.pick({1, 2, 8, 16, 32, 64, 128}));
  Retyping retyping(m.draft);
  for (auto [value, axis] : dimension.places)
    retyping[value].extents[axis] = extent;
  retyping.apply();
}

void changeAttribute(Mutator &m) {
  Op &op = m.module[m.at];
  if (op.attributes.empty())
    return;
  Attribute &attribute = op.attributes[m.random.below(op.attributes.size())];
  auto [value, type] = attribute.value.str().split(" : ");
  std::string number = std::to_string(
      attribute.name.str() == "value" ? m.random.pick({0, 1, -1, 2, 31, 127})
                                      : static_cast<int>(m.random.below(6)));
  if (isFloatType(TypeParts(type).scalar()))
    number += ".0";
  if (value == "true" || value == "false")
    attribute.value = value == "true" ? "false" : "true";
  else if (!type.empty())
    attribute.value =
        (value.starts_with("dense<") ? "dense<" + number + ">" : number) +
        " : " + type.str();
}

/// Changes what a user's `tl.range` asks for, and what the JIT says of an
/// argument.
void changeHints(Mutator &m) {
  OpId loop = m.at, function = scopeOf(m.module, m.at);
  while (loop && m.module[loop].name() != "scf.for")
    loop = m.module.parentOf(loop);
  if (m.module[function].name() != "tt.func")
    return;
  if (loop && !m.random.oneIn(4)) {
    constexpr std::array<std::pair<StringRef, StringRef>, 6> hints = {
        {{"tt.flatten", ""},
         {"tt.warp_specialize", ""},
         {"tt.num_stages", "3 : i32"},
         {"tt.num_stages", "2 : i32"},
         {"tt.loop_unroll_factor", "2 : i32"},
         {"tt.disallow_acc_multi_buffer", ""}}};
    auto [name, value] = m.random.pick(hints);
    m.module[loop].remove(name);
    m.module[loop].attributes.push_back({name, value});
    return;
  }
  std::vector<std::string> entries;
  for (StringRef type : signatureOf(m.module[function]).inputs) {
    std::vector<std::string> attributes;
    if ((type.starts_with("!tt.ptr") || type == "i32") && !m.random.oneIn(3))
      attributes.emplace_back("tt.divisibility = 16 : i32");
    if (type.starts_with("!tt.ptr") && !m.random.oneIn(3))
      attributes.emplace_back("tt.pointer_range = 32 : i32");
    entries.push_back(syntax::withElements("{}", attributes));
  }
  m.module[function].set("arg_attrs", syntax::withElements("[]", entries));
}

void changeOp(Mutator &m) {
  for (StringRef family :
       {"addf subf mulf divf maxnumf minimumf",
        "addi subi muli divsi remui andi ori xori shli shrsi maxsi minui",
        "extsi extui", "sitofp uitofp"}) {
    llvm::SmallVector<StringRef> names;
    family.split(names, ' ');
    if (Op &op = m.module[m.at];
        op.dialect() == "arith" &&
        llvm::is_contained(names, op.name().split('.').second)) {
      op.fullName = "arith." + m.random.pick(names).str();
      op.attributes.clear();
    }
  }
}

/// The reducer's edits keep IR valid, and reach shapes that no front end
/// writes.
void applyMove(Mutator &m) {
  MoveInput::Compile never = [](const Module & /*module*/,
                                ArrayRef<Pass> /*passes*/) {
    return std::nullopt;
  };
  Edits edits = m.random.pick(allMoves()).find({m.module, {}, {}, never});
  llvm::append_range(edits.batched, edits.alone);
  if (!edits.batched.empty())
    m.random.pick(edits.batched)(m.draft);
}

} // namespace trireduce
