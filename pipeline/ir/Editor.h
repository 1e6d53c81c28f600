#ifndef TRI_REDUCE_PIPELINE_IR_EDITOR_H
#define TRI_REDUCE_PIPELINE_IR_EDITOR_H

#include "pipeline/ir/Structure.h"

#include <map>
#include <set>

namespace trireduce::ir {

/// Edits a module while keeping it consistent. It updates segment sizes,
/// signatures and calls, and replaces the uses of erased values.
class Editor {
public:
  explicit Editor(Module original) : module(std::move(original)) {}

  Module module;
  /// If set, the replacement for an erased value must be something that a run
  /// can supply: a constant, or a scalar or pointer argument of the kernel.
  bool keepsRunnable = false;

  const Symbols &symbols();

  /// Replaces every use of a value whose definition was erased with a stand-in,
  /// such as a new function argument or a constant. Call it after all edits,
  /// since later edits erase many of those uses.
  void finish();

  /// Returns a value with no definition, which `finish` replaces with a
  /// stand-in.
  ValueId placeholder(const Text &type) { return module.createValue(type); }

  /// Inserts a constant 0, or 1 if `one` is set, before `op`. Returns null if
  /// `type` has no such constant.
  ValueId insertConstant(OpId op, const Text &type, bool one = false);

  /// Replaces the one result of `op` with `value`, and erases `op`.
  void replaceOp(OpId op, ValueId value);

  void insertOperand(OpId op, size_t index, ValueId value, int segment);
  void eraseOperand(OpId op, size_t index);
  /// Erases `result` from its op. `finish` replaces any remaining uses.
  void eraseResult(ValueId result);
  void eraseBlockArgument(ValueId argument);
  void clearRegion(OpId op, unsigned region);
  void eraseRegion(OpId op, unsigned region);

  /// These also update the function's signature, calls and returns.
  ValueId addInput(OpId function, const Text &type);
  void eraseInput(OpId function, size_t index);
  void addFunctionResult(OpId function, OpId returnOp, ValueId value);
  void eraseFunctionResult(OpId function, size_t index);

  /// Moves the ops of `block` before `op`, except the terminator.
  void inlineBlock(BlockId block, OpId op);

  /// Replaces the terminator `old` with a new op.
  void replaceTerminator(OpId old, StringRef name, ArrayRef<ValueId> operands,
                         ArrayRef<BlockId> successors);

  /// Records that control flow changed in the region that holds `block`, so
  /// that `finish` erases its unreachable blocks.
  void noteRerouted(BlockId block);

private:
  void eraseUnreachable(const Region &region);
  ValueId standIn(OpId scope, const Text &type, bool mayShare);
  ValueId runnableStandIn(OpId scope, const Text &type, bool mayShare);
  void setSignature(OpId function, const Signature &signature);

  std::optional<Symbols> symbolCache;
  /// The placeholder operands that calls received when their callees gained an
  /// argument, each mapped to its call.
  std::map<ValueId, OpId> pendingCallOperands;
  std::map<std::pair<OpId, std::string>, ValueId> standInCache;
  std::set<std::pair<OpId, unsigned>> rerouted;
};

/// Removes entry `index` of an array attribute, if `op` has it.
void eraseEntry(Op &op, StringRef attribute, size_t index);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_EDITOR_H
