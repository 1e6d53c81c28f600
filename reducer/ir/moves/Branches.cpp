/// Moves on blocks and the branches between them.

#include "pipeline/ir/Dominance.h"
#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

std::vector<OpId> branchesIn(const Module &module) {
  std::vector<OpId> branches = module.walk();
  std::erase_if(branches,
                [&](OpId op) { return module[op].successors.empty(); });
  return branches;
}

/// Returns the incoming edges of each block that has any.
std::map<BlockId, std::vector<Edge>> allEdges(const Module &module) {
  std::map<BlockId, std::vector<Edge>> edges;
  for (OpId branch : branchesIn(module))
    for (auto [index, block] : llvm::enumerate(module[branch].successors))
      edges[block].push_back({branch, index});
  return edges;
}

SmallVector<ValueId> edgeOperands(const Module &module, Edge edge) {
  Span span = successorOperands(module, edge.branch, edge.successor);
  return SmallVector<ValueId>(
      ArrayRef(module[edge.branch].operands).slice(span.begin, span.size));
}

std::string plainBranchFor(const Op &branch) {
  StringRef name = infoOf(branch).plainBranch;
  return name.empty() ? (branch.dialect() + ".br").str() : name.str();
}

void mergeIntoPredecessor(Draft &draft, OpId branch, BlockId block) {
  Module &module = draft.module;
  BlockId predecessor = module[branch].parent;
  if (predecessor == block)
    return;
  for (auto [argument, passed] :
       llvm::zip(module[block].arguments, edgeOperands(module, {branch, 0})))
    module.replaceUses(argument, passed);
  module.erase(branch);
  for (OpId op : module.opsIn(block))
    module.place(op, predecessor);
  module.erase(block);
}

/// Redirects `edge` to the destination of the branch `onward`.
void reroute(Draft &draft, Edge edge, OpId onward) {
  Module &module = draft.module;
  size_t index = successorOperands(module, edge.branch, edge.successor).begin;
  // A branch's operand segments are the condition, then one for each successor.
  for (ValueId passed : edgeOperands(module, {onward, 0}))
    draft.insertOperand(edge.branch, index++, passed,
                        static_cast<int>(edge.successor) + 1);
  module[edge.branch].successors[edge.successor] = module[onward].successors[0];
}

void eraseArgument(Draft &draft, ValueId argument, ArrayRef<Edge> edges,
                   bool usesIncoming) {
  Module &module = draft.module;
  BlockId block = module[argument].block;
  auto &arguments = module[block].arguments;
  size_t index = llvm::find(arguments, argument) - arguments.begin();
  Dominance dominance(module);
  // Successor operands are located from the end by counting block arguments, so
  // the argument is erased only after its operands.
  for (Edge edge : edges) {
    Span span = successorOperands(module, edge.branch, edge.successor);
    ValueId incoming = module[edge.branch].operands[span.begin + index];
    if (usesIncoming && !module.isErased(incoming) && module.isUsed(argument) &&
        dominance.isVisibleIn(incoming, block))
      module.replaceUses(argument, incoming);
    draft.eraseOperand(edge.branch, span.begin + index);
  }
  draft.eraseBlockArgument(argument);
}

Edit takeSide(OpId branch, size_t side) {
  return [branch, side](Draft &draft) {
    const Op &op = draft.module[branch];
    draft.replaceTerminator(branch, plainBranchFor(op),
                            edgeOperands(draft.module, {branch, side}),
                            op.successors[side]);
  };
}

/// Returns each two-way branch of `region`, with the side from which the
/// longest path leads on.
std::vector<Edge> longerSides(const Module &module, const Region &region) {
  std::vector<Edge> sides;
  std::map<BlockId, size_t> lengths;
  std::vector<BlockId> order = reachableBlocks(module, region);
  for (BlockId block : llvm::reverse(order)) {
    OpId last = module[block].last;
    if (!last)
      continue;
    // The target of a back edge has no length yet.
    ArrayRef<BlockId> successors = module[last].successors;
    const BlockId *longest =
        llvm::max_element(successors, [&](BlockId a, BlockId b) {
          return lengths[a] < lengths[b];
        });
    lengths[block] = module.opsIn(block).size() +
                     (successors.empty() ? 0 : lengths[*longest]);
    if (successors.size() == 2)
      sides.push_back(
          {last, static_cast<size_t>(longest - successors.begin())});
  }
  return sides;
}

} // namespace

/// Behind a row of guards, every other move would spend a trial on each.
Edits skipGuards(const MoveInput &input) {
  Edits edits;
  for (OpId op : input.module.walk())
    for (const Region &region : input.module[op].regions) {
      if (region.size() < manyGuards)
        continue;
      if (std::vector<Edge> sides = longerSides(input.module, region);
          sides.size() >= manyGuards)
        for (Edge side : sides)
          edits.batched.push_back(takeSide(side.branch, side.successor));
    }
  return edits;
}

Edits dropCases(const MoveInput &input) {
  Edits edits;
  for (OpId op : input.module.walk())
    if (size_t cases = countCases(input.module[op]); cases > 1)
      for (size_t index = cases; index-- > 0;)
        edits.batched.emplace_back(
            [op, index](Draft &draft) { draft.eraseCase(op, index); });
  return edits;
}

Edits foldBranches(const MoveInput &input) {
  Edits edits;
  for (OpId branch : branchesIn(input.module)) {
    size_t count = input.module[branch].successors.size();
    for (size_t side = 0; count > 1 && side < count; ++side)
      (side == 0 ? edits.batched : edits.alone)
          .push_back(takeSide(branch, side));
  }
  return edits;
}

Edits returnEarly(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId branch : branchesIn(module)) {
    const Op &function = module[module.parentOf(branch)];
    if (StringRef name = infoOf(function).returnOp; !name.empty())
      edits.batched.emplace_back(
          [branch, name, types = signatureOf(function).results](Draft &draft) {
            SmallVector<ValueId> results;
            for (const std::string &type : types)
              results.push_back(draft.placeholder(type));
            draft.replaceTerminator(branch, name, results, {});
          });
  }
  return edits;
}

Edits mergeBlocks(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk())
    for (const Region &region : module[op].regions)
      if (reachableBlocks(module, region).size() < region.size())
        edits.alone.emplace_back(
            [entry = region[0]](Draft &draft) { draft.noteRerouted(entry); });
  for (const auto &[block, edges] : allEdges(module))
    if (edges.size() == 1 && module[edges[0].branch].successors.size() == 1)
      edits.batched.emplace_back(
          [branch = edges[0].branch, block](Draft &draft) {
            mergeIntoPredecessor(draft, branch, block);
          });
  return edits;
}

Edits bypassBlocks(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (const auto &[block, edges] : allEdges(module)) {
    OpId onward = module[block].first;
    if (!module[block].arguments.empty() || onward != module[block].last ||
        module[onward].successors.size() != 1 ||
        module[onward].successors[0] == block)
      continue;
    // A switch also counts its case operands in `case_operand_segments`, which
    // `reroute` does not update.
    if (!module[onward].operands.empty() && llvm::any_of(edges, [&](Edge edge) {
          return module[edge.branch].has("case_operand_segments") &&
                 edge.successor > 0;
        }))
      continue;
    edits.alone.emplace_back([edges, onward, block](Draft &draft) {
      for (Edge edge : edges)
        reroute(draft, edge, onward);
      draft.module.erase(block);
    });
  }
  return edits;
}

Edits dropBlockArguments(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (const auto &[block, edges] : allEdges(module))
    for (ValueId argument : module[block].arguments)
      for (bool usesIncoming : {false, true})
        (usesIncoming ? edits.alone : edits.batched)
            .emplace_back([argument, edges, usesIncoming](Draft &draft) {
              eraseArgument(draft, argument, edges, usesIncoming);
            });
  return edits;
}

} // namespace trireduce::moves
