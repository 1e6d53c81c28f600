#ifndef TRI_REDUCE_PIPELINE_IR_EDITOR_H
#define TRI_REDUCE_PIPELINE_IR_EDITOR_H

#include "pipeline/ir/Structure.h"

#include <map>
#include <set>

namespace trireduce::ir {

/// Changes a module and keeps its parts consistent: segment sizes, signatures,
/// calls, and the uses of what is gone.
class Editor {
public:
  explicit Editor(Module original) : module(std::move(original)) {}

  Module module;
  /// A stand-in must be something that a run can supply: a constant, or an
  /// input of a kernel that is a scalar or a pointer.
  bool keepsRunnable = false;

  const Symbols &symbols();

  /// Gives a stand-in to every use of a value that has lost its definition.
  /// This waits until all edits are made, since later ones erase many uses.
  void finish();

  /// A value that `finish` replaces with a stand-in.
  ValueId placeholder(const Text &type) { return module.createValue(type); }

  /// An `arith.constant` of 0 or 1 before `op`, if `type` has one.
  ValueId insertConstant(OpId op, const Text &type, bool one = false);

  /// Replaces the one result of `op` with `value`, and erases `op`.
  void replaceOp(OpId op, ValueId value);

  void insertOperand(OpId op, size_t index, ValueId value, int segment);
  void eraseOperand(OpId op, size_t index);
  /// Any uses are left to `finish`.
  void eraseResult(ValueId result);
  void eraseBlockArgument(ValueId argument);
  void clearRegion(OpId op, unsigned region);
  void eraseRegion(OpId op, unsigned region);

  /// These change the function's calls, or its returns, as well.
  ValueId addInput(OpId function, const Text &type);
  void eraseInput(OpId function, size_t index);
  void addFunctionResult(OpId function, OpId returnOp, ValueId value);
  void eraseFunctionResult(OpId function, size_t index);

  /// Moves the ops of `block` before `op`, except the terminator.
  void inlineBlock(BlockId block, OpId op);

  /// Replaces the terminator `old` with a new op.
  void replaceTerminator(OpId old, StringRef name, ArrayRef<ValueId> operands,
                         ArrayRef<BlockId> successors);

  /// Has `finish` erase the blocks around `block` that nothing leads to.
  void noteRerouted(BlockId block);

private:
  void eraseUnreachable(const Region &region);
  ValueId standIn(OpId scope, const Text &type, bool mayShare);
  ValueId runnableStandIn(OpId scope, const Text &type, bool mayShare);
  void setSignature(OpId function, const Signature &signature);

  std::optional<Symbols> symbolCache;
  /// New operands of calls, for the inputs that their callees gained.
  std::map<ValueId, OpId> unpassed;
  std::map<std::pair<OpId, std::string>, ValueId> madeUp;
  std::set<std::pair<OpId, unsigned>> rerouted;
};

/// Removes entry `index` of an array attribute, if `op` has it.
void eraseEntry(Op &op, StringRef attribute, size_t index);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_EDITOR_H
