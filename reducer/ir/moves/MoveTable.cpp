#include "reducer/ir/moves/MoveTable.h"

#include "reducer/ir/moves/Moves.h"

namespace trireduce {

ArrayRef<Move> allMoves() {
  using namespace moves;
  using enum MoveStage;
  using enum Move::Trait;
  // clang-format off
  static const Move table[] = {
    {"isolate-pass", Setup, isolatePass, "Keep only the failing pass, or the passes up to it", EditsOnlyPipeline},
    {"drop-passes", Setup, dropPasses, "Drop passes", EditsOnlyPipeline},
    {"drop-options", Setup, dropOptions, "Leave pass options at their defaults", EditsOnlyPipeline},
    {"drop-locations", Setup, dropLocations, "Drop source locations"},
    {"advance-ir", Setup, advanceIr, "Replace the IR with what the first passes make of it", FoldsPasses},

    {"shrink-launch", Bulk, shrinkLaunch, "Shrink the grid and the scalars of a kernel that is run"},
    {"drop-symbols", Bulk, dropSymbols, "Drop functions, globals and nested modules, with their uses"},
    {"drop-cases", Bulk, dropCases, "Drop the cases of a switch"},
    {"skip-guards", Bulk, skipGuards, "Take the longer side of each branch in a long row"},
    {"flatten-nests", Bulk, flattenNests, "Replace the levels of a deep nest with their bodies"},
    {"forward-kinds", Bulk, forwardKinds, "Replace all ops of a frequent kind with an operand"},
    {"erase-ops", Bulk, eraseOps, "Erase ops; their results become arguments"},
    {"drop-arguments", Bulk, dropArguments, "Drop the unused arguments of functions"},
    {"drop-results", Bulk, dropResults, "Drop the results of functions"},
    {"fold-branches", Bulk, foldBranches, "Take one side of a conditional branch or switch"},
    {"merge-blocks", Bulk, mergeBlocks, "Merge a block into its only predecessor"},
    {"drop-carried", Bulk, dropCarried, "Drop the values that a loop, branch or reduction carries"},
    {"inline-regions", Bulk, inlineRegions, "Replace an op with its body, or with one arm"},
    {"forward-operands", Bulk, forwardOperands, "Replace an op with an operand, or with a value up its chain"},

    {"drop-block-arguments", Parts, dropBlockArguments, "Drop the arguments of blocks"},
    {"bypass-blocks", Parts, bypassBlocks, "Branch past a block that only branches"},
    {"return-early", Parts, returnEarly, "Replace a branch with a return"},
    {"empty-regions", Parts, emptyRegions, "Drop an else arm or a function's body"},
    {"inline-calls", Parts, inlineCalls, "Inline a function into its only caller"},
    {"unwrap-modules", Parts, unwrapModules, "Replace a nested module with its contents"},
    {"drop-operands", Parts, dropOperands, "Drop optional operands, such as masks"},
    {"reuse-values", Parts, reuseValues, "Replace an op with a value that dominates it"},
    {"bypass-casts", Parts, bypassCasts, "Erase a cast or layout conversion, and retype one side of it"},
    {"return-values", Parts, returnValues, "Erase an op, and return its operands to keep them alive"},
    {"use-arguments", Parts, useArguments, "Replace an operand with an argument of the function"},
    {"use-constants", Parts, useConstants, "Replace an op with a constant"},
    {"simplify-combiners", Parts, simplifyCombiners, "For a wrong result, have a reduction or a scan add, or take the maximum"},
    {"use-ranges", Parts, useRanges, "For a wrong result, replace a tile and what computes it with 0, 1, 2 and so on"},
    {"run-cleanups", Parts, runCleanups, "Run the compiler's own canonicalize, cse or inline"},

    {"lower-rank", Details, lowerRank, "Turn tensors into scalars, or drop a dimension"},
    {"merge-arguments", Details, mergeArguments, "Use one argument in place of another"},
    {"drop-attributes", Details, dropAttributes, "Drop discardable attributes, and those of arguments"},
    {"drop-properties", Details, dropProperties, "Drop an op's optional properties"},
    {"drop-resources", Details, dropResources, "Drop resource blobs"},
    {"merge-layouts", Details, mergeLayouts, "Use one layout in place of another"},
    {"shrink-dimensions", Details, shrinkDimensions, "Shrink a dimension wherever it is tied"},
    {"simplify-elements", Details, simplifyElements, "Use f32 and i32 for other element types"},
    {"fewer-warps", Details, fewerWarps, "Lower the number of warps and CTAs"},
    {"simplify-layouts", Details, simplifyLayouts, "Use the plainest blocked layout"},
    {"simplify-constants", Details, simplifyConstants, "Use 0 or 1 for constants, and empty strings"},

    {"rename-symbols", Names, renameSymbols, "Give symbols short neutral names"},
  };
  // clang-format on
  return table;
}

} // namespace trireduce
