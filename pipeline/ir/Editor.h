#ifndef TRI_REDUCE_PIPELINE_IR_EDITOR_H
#define TRI_REDUCE_PIPELINE_IR_EDITOR_H

#include "pipeline/ir/Structure.h"

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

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
  /// If it is set, a tensor whose type it refuses is replaced with a splat, and
  /// not with a new argument.
  std::function<bool(StringRef type)> mayBecomeArgument;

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
  void addFunctionResult(OpId function, OpId returnOp, ValueId value);

  /// These take effect in `finish`, all at once, since each has to rewrite a
  /// list as long as the op's. So no index shifts before that.
  void eraseInput(OpId function, size_t index) {
    erasedInputs[function].insert(index);
  }
  void eraseFunctionResult(OpId function, size_t index) {
    erasedResults[function].insert(index);
  }
  void eraseCase(OpId switchOp, size_t index) {
    erasedCases[switchOp].insert(index);
  }

  /// Moves the ops of `block` before `op`, except the terminator.
  void inlineBlock(BlockId block, OpId op);

  /// Replaces the terminator `old` with a new op.
  void replaceTerminator(OpId old, StringRef name, ArrayRef<ValueId> operands,
                         ArrayRef<BlockId> successors);

  /// Records that control flow changed in the region that holds `block`, so
  /// that `finish` erases its unreachable blocks.
  void noteRerouted(BlockId block);

private:
  using Indices = std::set<size_t>;

  ValueId addInputLater(OpId function, const Text &type);
  void declareAddedInputs();
  void eraseInputs(OpId function, const Indices &indices);
  void eraseFunctionResults(OpId function, const Indices &indices);
  void eraseCases(OpId switchOp, const Indices &indices);
  ValueId splatStandIn(OpId scope, const Text &type, bool mayShare);
  void eraseUnreachable(const Region &region);
  ValueId standIn(OpId scope, const Text &type, bool mayShare);
  ValueId runnableStandIn(OpId scope, const Text &type, bool mayShare);
  void setSignature(OpId function, const Signature &signature);

  std::optional<Symbols> symbolCache;
  std::map<OpId, Indices> erasedInputs, erasedResults, erasedCases;
  /// The arguments that a function has gained, which its signature still lacks.
  struct AddedInputs {
    size_t declared;
    std::vector<OpId> calls;
    std::vector<std::string> types;
  };
  std::map<OpId, AddedInputs> addedInputs;
  /// The first argument of each type, for each scope that has needed one.
  std::map<OpId, std::unordered_map<Text, ValueId, Text::Hash>> argumentCache;
  /// The placeholder operands that calls received when their callees gained an
  /// argument, each mapped to its call.
  std::map<ValueId, OpId> pendingCallOperands;
  std::map<std::pair<OpId, std::string>, ValueId> standInCache;
  std::set<std::pair<OpId, unsigned>> rerouted;
};

/// Erases entries of an array attribute such as `arg_attrs`, and the attribute
/// if that leaves it blank.
void eraseEntries(Op &op, StringRef attribute, const std::set<size_t> &indices);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_EDITOR_H
