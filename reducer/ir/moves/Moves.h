/// Declares the finder of each move. MoveTable.cpp names, orders and describes
/// them.

#ifndef TRI_REDUCE_REDUCER_IR_MOVES_MOVES_H
#define TRI_REDUCE_REDUCER_IR_MOVES_MOVES_H

#include "reducer/ir/Move.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::moves {

using namespace ir;
using Finder = Edits(const MoveInput &);

// Passes.cpp
Finder isolatePass, dropPasses, dropOptions;
// Compile.cpp
Finder advanceIr, runCleanups;
// Symbols.cpp
Finder dropSymbols, unwrapModules, renameSymbols;
// Ops.cpp
Finder eraseOps, dropOperands;
// Values.cpp
Finder forwardKinds, forwardOperands, reuseValues, useArguments, useConstants;
// Functions.cpp
Finder dropArguments, mergeArguments, dropResults, returnValues, inlineCalls;
// Regions.cpp
Finder dropCarried, flattenNests, inlineRegions, emptyRegions;
// Tiles.cpp
Finder simplifyCombiners, useRanges;
// Launch.cpp
Finder shrinkLaunch;
// Branches.cpp
Finder skipGuards, dropCases, foldBranches, returnEarly, mergeBlocks,
    bypassBlocks, dropBlockArguments;
// Attributes.cpp
Finder dropAttributes, dropProperties, dropLocations, dropResources,
    simplifyConstants;
// Casts.cpp
Finder bypassCasts, simplifyElements;
// Shapes.cpp
Finder shrinkDimensions;
// Rank.cpp
Finder lowerRank;
// Layouts.cpp
Finder mergeLayouts, simplifyLayouts, fewerWarps;

/// From this many on, guards are taken in bulk before the ops are.
constexpr size_t manyGuards = 6;

/// Returns an edit that applies `change` unless `op` is gone by then.
template <typename Change>
Edit whileAlive(OpId op, Change change) {
  return [op, change = std::move(change)](Draft &draft) {
    if (!draft.module[op].erased)
      change(draft);
  };
}

} // namespace trireduce::moves

#endif // TRI_REDUCE_REDUCER_IR_MOVES_MOVES_H
