/// Properties of ops that the generic form does not show. Every general move
/// still applies to an op that is in none of the tables.

#ifndef TRI_REDUCE_PIPELINE_IR_DIALECTS_H
#define TRI_REDUCE_PIPELINE_IR_DIALECTS_H

#include "pipeline/ir/Module.h"

#include <optional>

namespace trireduce::ir {

/// Describes which lists of an op correspond entry by entry, such as a loop's
/// initial values, block arguments, yielded values and results. The lists are
/// aligned at their ends, which leaves out bounds and induction variables.
struct Flow {
  static constexpr unsigned allRegions = ~0U;

  bool operands = false;
  bool results = false;
  /// Bit N is set if region N's arguments, or its terminator's operands, are
  /// among the lists.
  unsigned arguments = 0, yields = 0;
  /// If set, the lists are aligned at their starts instead, and are as long as
  /// the first operand segment.
  bool fromStart = false;
  /// If set, the region takes the list twice, as the two sides of a reduction.
  bool doubledArguments = false;
  /// If set, the terminator has a region for each of its operands.
  bool yieldHasRegions = false;
  /// The name of an array attribute that has an entry for each operand.
  StringRef operandAttribute;
};

/// Which dimensions of an op's operands and results are the same dimension.
enum class ShapeRule {
  /// Dimensions match by position if the ranks are equal, and otherwise by
  /// extent.
  Default,
  /// Dimensions match as in [..., M, K] x [..., K, N] + [..., M, N].
  Dot,
  /// Dimensions are permuted by the `order` or `permutation` attribute.
  Transpose,
  /// The value of lower rank lacks the dimension that the `axis` attribute
  /// names.
  Axis,
};

/// How much of an op's types picks the instruction that it becomes. Old
/// verifiers accept many combinations that no hardware has.
enum class Selects {
  Nothing,
  /// The element type of each operand and result does.
  ByElements,
  /// So do their shapes and layouts, and the number of warps.
  ByTypes,
};

struct OpInfo {
  /// Whether the op is isolated from above. Functions always are, and need not
  /// set this.
  bool isolated = false;
  /// Whether the op's blocks have no terminator.
  bool noTerminator = false;
  /// Whether the op converts its one operand to another type, and is a no-op
  /// when the two types are equal.
  bool isCast = false;
  /// Set for an op that calls the function that it names. The value is the
  /// operand segment that holds the arguments, or -1 if all operands are
  /// arguments.
  std::optional<int> callArguments;
  /// For a function op, the name of its return op.
  StringRef returnOp;
  /// For a conditional branch or a switch, the name of the dialect's
  /// unconditional branch.
  StringRef plainBranch;
  /// If set, this many leading operands are required and the rest are optional.
  std::optional<unsigned> requiredOperands;
  SmallVector<Flow, 2> flows;
  ShapeRule shapeRule = ShapeRule::Default;
  /// The smallest extent that the front end gives a dimension of this op.
  int64_t minExtent = 1;
  /// The name of an array attribute that repeats the shape of operand number
  /// `shapeAttributeOf`, or of the result if that is -1.
  StringRef shapeAttribute;
  int shapeAttributeOf = -1;
  Selects selects = Selects::Nothing;
  /// If set, the operands from this one on are offsets or strides, which the
  /// hardware may need to be constants.
  std::optional<unsigned> firstOffset;
};

const OpInfo &infoOf(const Op &op);

/// Returns true if the tables cover the dialect of `op`, so that an op with no
/// entry is known to have none of these properties.
bool isKnownDialect(const Op &op);

/// Returns true if the attribute `name` must not be dropped, because its op
/// requires it or because other moves maintain it.
bool isStructuralAttribute(StringRef name);

/// Returns true if the attribute `name` is part of a schedule, which one pass
/// writes only for a later one to carry out.
bool isScheduleAttribute(StringRef name);

/// Returns true if `type` has a layout that fits only some shapes and element
/// types: that of a matrix unit or of the memory that feeds one, a linear one,
/// or one that spans several CTAs.
bool hasRigidLayout(StringRef type);

/// Returns true if the pass `later` takes for granted what `earlier` does,
/// whatever the IR is.
bool reliesOn(StringRef later, StringRef earlier);

/// Returns true if `pass` can take a function with a tensor among its
/// arguments.
bool takesTensorArguments(StringRef pass);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_DIALECTS_H
