/// What generic form does not tell about an op. An op that is in no table still
/// gets every general move.

#ifndef TRI_REDUCE_PIPELINE_IR_DIALECTS_H
#define TRI_REDUCE_PIPELINE_IR_DIALECTS_H

#include "pipeline/ir/Module.h"

#include <optional>

namespace trireduce::ir {

/// Lists of an op whose entries belong together, such as a loop's initial
/// values, block arguments, yielded values and results. They are aligned at
/// their ends, so that bounds and induction variables are left over.
struct Flow {
  static constexpr unsigned allRegions = ~0U;

  bool operands = false;
  bool results = false;
  /// Bit N is set if region N's arguments, or its terminator's operands, are
  /// among the lists.
  unsigned arguments = 0, yields = 0;
  /// The lists are aligned at their starts instead, and as long as the first
  /// segment of operands.
  bool fromStart = false;
  /// The region takes the list twice, as the two sides of a reduction.
  bool doubledArguments = false;
  /// The terminator has a region for each of its operands.
  bool yieldHasRegions = false;
  /// An array attribute with an entry for each operand.
  StringRef operandAttribute;
};

/// Which dimensions of an op's operands and results are the same dimension.
enum class ShapeRule {
  /// Those in the same position, or failing that all of the same extent.
  Default,
  /// [..., M, K] x [..., K, N] + [..., M, N].
  Dot,
  /// As the `order` or `permutation` attribute says.
  Transpose,
  /// One side lacks the dimension at the `axis` attribute.
  Axis,
};

struct OpInfo {
  /// Its regions cannot use values from outside. Functions are, omitted.
  bool isolated = false;
  /// Its blocks end in no terminator.
  bool noTerminator = false;
  /// It gives its one operand another type, and does nothing if that is the
  /// same.
  bool isCast = false;
  /// It calls the function that it names. -1 stands for all its operands;
  /// otherwise this segment holds the arguments.
  std::optional<int> callArguments;
  /// For a function, the op that returns from it.
  StringRef returnOp;
  /// For a branch that has a choice, the one that has none.
  StringRef plainBranch;
  /// This many leading operands must stay, and the rest are optional.
  std::optional<unsigned> requiredOperands;
  SmallVector<Flow, 2> flows;
  ShapeRule shapeRule = ShapeRule::Default;
  /// The front end never gives it a dimension below this.
  int64_t minExtent = 1;
  /// An array attribute that repeats the shape of this operand, or with -1 of
  /// the result.
  StringRef shapeAttribute;
  int shapeAttributeOf = -1;
};

const OpInfo &infoOf(const Op &op);

/// Whether the tables cover the dialect of `op`, so that its absence from them
/// means something.
bool isKnownDialect(const Op &op);

/// An attribute that no op can do without, or that other moves look after.
bool isStructuralAttribute(StringRef name);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_DIALECTS_H
