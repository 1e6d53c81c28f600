/// Moves on ops that hold regions: loops, branches and reductions.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

void replaceIfSameType(Module &module, ValueId from, ValueId to) {
  if (from && to && module.typeOf(from) == module.typeOf(to))
    module.replaceUses(from, to);
}

ValueId initialValueOf(const Module &module, OpId op, const Lane &lane) {
  return lane.operand ? module[op].operands[*lane.operand] : ValueId();
}

/// Returns a value that identifies `lane`. Unlike the lane's position, it does
/// not change when other lanes are erased.
ValueId anchorOf(const Lane &lane) {
  return lane.result || lane.arguments.empty() ? lane.result
                                               : lane.arguments[0];
}

void eraseLane(Draft &draft, OpId op, const Lane &lane) {
  Module &module = draft.module;
  ValueId initial = initialValueOf(module, op, lane);
  for (ValueId argument : lane.arguments) {
    replaceIfSameType(module, argument, initial);
    draft.eraseBlockArgument(argument);
  }
  if (lane.result) {
    replaceIfSameType(module, lane.result, initial);
    draft.eraseResult(lane.result);
  }
  for (auto [yield, index] : lane.yields) {
    draft.eraseOperand(yield, index);
    if (lane.flow.yieldHasRegions)
      draft.eraseRegion(yield, index);
  }
  if (lane.operand) {
    eraseEntries(module[op], lane.flow.operandAttribute, {*lane.operand});
    draft.eraseOperand(op, *lane.operand);
  }
}

/// Replaces `op` with the body of one region, as if that ran once. A block
/// argument with no initial value, such as an induction variable, is left for
/// `Editor::finish` to replace, usually with a function argument.
void inlineRegion(Draft &draft, OpId op, unsigned region) {
  Module &module = draft.module;
  BlockId body = module.entryOf(op, region);
  std::vector<Lane> lanes = lanesOf(module, op);
  for (const Lane &lane : lanes)
    for (ValueId argument : lane.arguments)
      replaceIfSameType(module, argument, initialValueOf(module, op, lane));
  for (const Lane &lane : lanes) {
    for (auto [yield, index] : lane.yields)
      if (module[yield].parent == body)
        replaceIfSameType(module, lane.result, module[yield].operands[index]);
    replaceIfSameType(module, lane.result, initialValueOf(module, op, lane));
  }
  draft.inlineBlock(body, op);
  module.erase(op);
}

} // namespace

Edits dropCarried(const MoveInput &input) {
  Edits edits;
  for (OpId op : input.module.walk())
    for (const Lane &found : lanesOf(input.module, op))
      edits.batched.push_back(
          whileAlive(op, [op, anchor = anchorOf(found)](Draft &draft) {
            for (const Lane &lane : lanesOf(draft.module, op))
              if (anchorOf(lane) == anchor)
                eraseLane(draft, op, lane);
          }));
  return edits;
}

/// Within a deep nest, every other move would spend a trial on each level.
Edits flattenNests(const MoveInput &input) {
  const Module &module = input.module;
  struct Nest {
    /// The levels above the op within its function, and those from it down.
    size_t depth = 0, height = 1;
    unsigned deepestRegion = 0;
  };
  std::map<OpId, Nest> nests;
  std::vector<OpId> ops = module.walk();
  std::erase_if(ops, [&](OpId op) {
    return module[op].regions.empty() || isIsolated(module[op]) ||
           isTerminator(module, op);
  });
  for (OpId op : ops) {
    auto outer = nests.find(module.parentOf(op));
    nests[op].depth = outer == nests.end() ? 0 : outer->second.depth + 1;
  }
  for (OpId op : llvm::reverse(ops))
    if (auto outer = nests.find(module.parentOf(op));
        outer != nests.end() && outer->second.height <= nests[op].height) {
      outer->second.height = nests[op].height + 1;
      outer->second.deepestRegion = module[module[op].parent].region;
    }
  Edits edits;
  for (OpId op : ops)
    if (auto [depth, height, region] = nests[op];
        height > 1 && depth + height >= manyGuards &&
        module[op].regions[region].size() == 1)
      edits.batched.push_back(whileAlive(
          op, [op, region](Draft &draft) { inlineRegion(draft, op, region); }));
  return edits;
}

Edits inlineRegions(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk()) {
    if (op == module.root || module[op].has("sym_name") ||
        isTerminator(module, op))
      continue;
    for (unsigned region = 0; region < module[op].regions.size(); ++region)
      if (module[op].regions[region].size() == 1)
        (region == 0 ? edits.batched : edits.alone)
            .push_back(whileAlive(op, [op, region](Draft &draft) {
              inlineRegion(draft, op, region);
            }));
  }
  return edits;
}

Edits emptyRegions(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk()) {
    const Op &data = module[op];
    bool isDefinition = isFunction(data) || data.name() == "llvm.mlir.global";
    // A region that yields a result, or is the op's body, has to stay.
    if (op == module.root || !data.results.empty())
      continue;
    for (unsigned region = isDefinition || !isKnownDialect(data) ? 0 : 1;
         region < data.regions.size(); ++region)
      if (module.entryOf(op, region))
        edits.alone.emplace_back([op, region](Draft &draft) {
          draft.clearRegion(op, region);
          // Outside the LLVM dialect, a declaration cannot be public.
          Op &emptied = draft.module[op];
          if (isFunction(emptied) && emptied.dialect() != "llvm")
            emptied.set("sym_visibility", "\"private\"");
        });
  }
  return edits;
}

} // namespace trireduce::moves
