/// Moves that change element types, or that retype values to remove a cast.

#include "reducer/ir/moves/Moves.h"
#include "reducer/ir/moves/Retype.h"
#include "reducer/ir/moves/Ties.h"

#include "llvm/ADT/MapVector.h"

#include <memory>

namespace trireduce::moves {
namespace {

bool sameShape(const TypeParts &a, const TypeParts &b) {
  return a.head == b.head && a.extents == b.extents;
}

/// Gives `changed` the type of `model`. Each part that differs (scalar type,
/// layout or shape) is propagated to the tied values, but not across `cast`.
void propagateType(Retyping &retyping, const Ties &ties, OpId cast,
                   ValueId changed, ValueId model) {
  const TypeParts &from = ties.partsOf(changed), &to = ties.partsOf(model);
  auto tied = [&](llvm::function_ref<bool(const TypeParts &)> belongs) {
    std::vector<ValueId> values = ties.reach(changed, belongs, cast);
    std::erase(values, model);
    return values;
  };
  if (from.scalar() != to.scalar() && !to.scalar().empty())
    for (ValueId value : tied([&](const TypeParts &parts) {
           return parts.scalar() == from.scalar();
         }))
      retyping[value].setScalar(to.scalar());
  if (from.layout != to.layout)
    for (ValueId value : tied([&](const TypeParts &parts) {
           return parts.isShaped() && parts.layout == from.layout;
         }))
      retyping[value].layout = to.layout;
  if (!sameShape(from, to))
    for (ValueId value :
         tied([&](const TypeParts &parts) { return sameShape(parts, from); })) {
      TypeParts &parts = retyping[value];
      parts.head = to.head;
      parts.extents = to.extents;
      parts.tail = to.tail;
    }
  retyping[changed] = to;
}

Edit setScalars(std::vector<ValueId> values, StringRef scalar) {
  return [values = std::move(values), scalar](Draft &draft) {
    Retyping retyping(draft);
    for (ValueId value : values)
      retyping[value].setScalar(scalar);
    retyping.apply();
  };
}

} // namespace

Edits bypassCasts(const MoveInput &input) {
  const Module &module = input.module;
  auto ties = std::make_shared<Ties>(module);
  Edits edits;
  for (OpId op : module.walk()) {
    if (module[op].operands.size() != 1 || module[op].results.size() != 1)
      continue;
    ValueId source = module[op].operands[0], result = module[op].results[0];
    if (module.typeOf(source) == module.typeOf(result) ||
        !module.isUsed(result))
      continue;
    for (auto [changed, model] : {std::pair(result, source), {source, result}})
      edits.alone.emplace_back([=](Draft &draft) {
        Retyping retyping(draft);
        propagateType(retyping, *ties, op, changed, model);
        draft.replaceOp(op, source);
        retyping.apply();
      });
  }
  return edits;
}

Edits simplifyElements(const MoveInput &input) {
  Ties ties(input.module);
  llvm::MapVector<StringRef, std::vector<ValueId>> byScalar;
  for (ValueId value : ties.values())
    if (StringRef scalar = ties.partsOf(value).scalar();
        !llvm::is_contained({"", "f32", "i32", "i1", "index"}, scalar))
      byScalar[scalar].push_back(value);

  Edits edits;
  for (auto &[scalar, values] : byScalar) {
    StringRef plain = isFloatType(scalar) ? "f32" : "i32";
    edits.alone.push_back(setScalars(values, plain));
    for (size_t groups = 0; !values.empty(); ++groups) {
      std::vector<ValueId> group =
          ties.reach(values[0], [&](const TypeParts &parts) {
            return parts.scalar() == scalar;
          });
      std::erase_if(values, [&](ValueId value) {
        return llvm::is_contained(group, value);
      });
      if (groups > 0 || !values.empty())
        edits.alone.push_back(setScalars(std::move(group), plain));
    }
  }
  return edits;
}

} // namespace trireduce::moves
