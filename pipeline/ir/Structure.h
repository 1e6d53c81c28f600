/// What an op is to the ops around it: a function, a symbol, a terminator, a
/// branch, or the carrier of values through its regions.

#ifndef TRI_REDUCE_PIPELINE_IR_STRUCTURE_H
#define TRI_REDUCE_PIPELINE_IR_STRUCTURE_H

#include "pipeline/ir/Dialects.h"
#include "pipeline/ir/Types.h"

#include "llvm/ADT/StringMap.h"

namespace trireduce::ir {

/// A run of an op's operands.
struct Span {
  size_t begin = 0, size = 0;
  size_t end() const { return begin + size; }
};

constexpr StringRef segmentSizes = "operandSegmentSizes";

/// Returns the operands of segment `index`. With no segments, or for -1,
/// those are all of them.
Span segmentOf(const Op &op, int index);

bool isFunction(const Op &op);
bool isIsolated(const Op &op);
bool isTerminator(const Module &module, OpId op);
bool isConstant(const Op &op);
bool isFunctionArgument(const Module &module, ValueId value);

/// Returns the first public `tt.func`, or null if there is none.
OpId kernelOf(const Module &module);

/// Returns "FILE:LINE" for the location of `op`, or "line N" for one in the
/// input itself, or "". Within Triton's own library, the caller's line is
/// preferred.
std::string sourceLineOf(const Op &op);

/// Returns the closest op around `op` that is isolated, or else the root.
OpId scopeOf(const Module &module, OpId op);

/// Returns the signature of a function, which is empty for any other op.
Signature signatureOf(const Op &op);

/// Returns the arguments of a function's body that its callers supply.
ArrayRef<ValueId> inputsOf(const Module &module, OpId function);

/// Returns the terminators that leave `function`.
std::vector<OpId> returnsOf(const Module &module, OpId function);

/// Returns the operands that `branch` passes to one of its successors.
Span successorOperands(const Module &module, OpId branch, size_t successor);

/// Returns the number of cases that a switch has besides its default. That is 0
/// for any other op.
size_t countCases(const Op &op);

/// A branch, and which of its successors is meant.
struct Edge {
  OpId branch;
  size_t successor;
};

/// One entry of each list of a `Flow`.
struct Lane {
  Flow flow;
  /// Its place, counted from the side at which the lists are aligned, and the
  /// number of lanes in the flow.
  size_t position = 0, width = 0;
  std::optional<size_t> operand;
  ValueId result;
  SmallVector<ValueId, 2> arguments;
  SmallVector<std::pair<OpId, size_t>, 2> yields;
};

/// Returns the lanes of `op`: from its table, or for an op of an unknown
/// dialect from the types that its lists share.
std::vector<Lane> lanesOf(const Module &module, OpId op);

/// Returns the name that `op` defines, without quotes. It is empty if `op` is
/// no symbol.
std::string symbolOf(const Op &op);

/// Who defines and who names each symbol. Names are not told apart by scope:
/// the compiler rejects the rare edit that this gets wrong.
class Symbols {
public:
  explicit Symbols(const Module &module);

  /// Returns the ops that name `symbol` and have not been erased since.
  std::vector<OpId> usersOf(const Module &module, OpId symbol) const;
  /// Returns those of them that call it, with a full list of arguments.
  std::vector<OpId> callsOf(const Module &module, OpId function) const;
  /// Returns the symbols that `op` names.
  std::vector<OpId> namedBy(const Op &op) const;

private:
  llvm::StringMap<std::vector<OpId>> users;
  llvm::StringMap<OpId> definitions;
};

/// Returns the operands that `call` passes to its callee.
Span callArguments(const Op &call);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_STRUCTURE_H
