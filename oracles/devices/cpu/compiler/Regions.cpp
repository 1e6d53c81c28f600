/// Lowers the ops whose regions may branch among several blocks.

#include "oracles/devices/cpu/compiler/Regions.h"

#include "pipeline/ir/Dominance.h"

namespace trireduce::compiler {
namespace {

/// Lowers `tt.map_elementwise`. Its region takes `pack` elements of each
/// operand in turn, and gives as many of each result. Which elements share a
/// pack is not specified, so neighbours do.
void lowerMap(Lowering &l, const Op &op) {
  std::vector<Slot> inputs = l.slotsOf(op.operands),
                    outputs = l.slotsOf(op.results), returned;
  std::vector<Slot> arguments = l.slotsOf(l.module[op.regions[0][0]].arguments);
  int64_t pack = numberOf(op, "pack", 1);
  if (inputs.empty() || pack < 1 || inputs[0].type.count() % pack != 0)
    return l.refuse("this size of pack in " + op.name());
  for (const Slot &output : outputs)
    for (int64_t member = 0; member < pack; ++member)
      returned.push_back(l.allocate({.element = output.type.element}));
  l.loop(inputs[0].type.count() / pack, [&](const Val &number) {
    Val start = l.arith("muli", number, l.integer(pack));
    auto cellFor = [&](ArrayRef<Slot> tensors, size_t scalar) {
      return l.advance(l.cell(tensors[scalar / pack], start),
                       static_cast<int64_t>(scalar % pack));
    };
    for (auto [index, argument] : llvm::enumerate(arguments))
      l.copyCell(l.cell(argument), cellFor(inputs, index));
    lowerRegion(l, op.regions[0], returned);
    for (auto [index, result] : llvm::enumerate(returned))
      l.copyCell(cellFor(outputs, index), l.cell(result));
  });
}

} // namespace

void lowerRegion(Lowering &l, const ir::Region &region,
                 ArrayRef<Slot> results) {
  std::vector<ir::BlockId> blocks = ir::reachableBlocks(l.module, region);
  for (ir::BlockId block : blocks)
    l.labels[block] = l.newLabel();
  std::string end = l.newLabel();
  l.jump(l.labels[blocks[0]]);
  for (ir::BlockId block : blocks) {
    l.label(l.labels[block]);
    const Op &terminator = l.lowerBody(block);
    if (!terminator.successors.empty()) {
      l.lower(terminator);
      continue;
    }
    l.copyAll(results, l.slotsOf(terminator.operands));
    l.jump(end);
  }
  l.label(end);
}

void addRegions(Table &table) {
  table["tt.map_elementwise"] = lowerMap;
  table["scf.execute_region"] = [](Lowering &l, const Op &op) {
    lowerRegion(l, op.regions[0], l.slotsOf(op.results));
  };
}

} // namespace trireduce::compiler
