#ifndef TRI_REDUCE_PIPELINE_IR_MODULE_H
#define TRI_REDUCE_PIPELINE_IR_MODULE_H

#include "pipeline/ir/Text.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace trireduce::ir {

using llvm::SmallVector;

/// Names an op, block or value, in a module and in every copy of it.
template <typename Tag>
struct Id {
  uint32_t index = UINT32_MAX;

  explicit operator bool() const { return index != UINT32_MAX; }
  auto operator<=>(const Id &) const = default;
};
using OpId = Id<struct Op>;
using BlockId = Id<struct Block>;
using ValueId = Id<struct Value>;

struct Attribute {
  /// As printed, so possibly in quotes.
  Text name;
  /// Empty for a unit attribute.
  Text value;
  /// Printed in `<{...}>` rather than in `{...}`.
  bool isProperty = false;
};

using Region = SmallVector<BlockId, 1>;

struct Op {
  StringRef name() const { return fullName.str(); }
  StringRef dialect() const { return name().split('.').first; }

  bool has(StringRef attribute) const;
  /// Empty if there is no such attribute.
  StringRef get(StringRef attribute) const;
  /// A new attribute becomes a property.
  void set(StringRef attribute, Text value);
  void remove(StringRef attribute);

  Text fullName;
  /// Changed only through the module, which tracks their users.
  SmallVector<ValueId, 4> operands;
  SmallVector<ValueId, 2> results;
  SmallVector<BlockId, 2> successors;
  std::vector<Attribute> attributes;
  std::vector<Region> regions;
  Text location;

  BlockId parent;
  OpId previous, next;
  bool erased = false;
};

struct Block {
  SmallVector<ValueId, 2> arguments;
  OpId first, last;
  OpId parent;
  unsigned region = 0;
  bool erased = false;
};

struct Value {
  Text type;
  /// One of the two is its definition.
  OpId op;
  BlockId block;
  Text location;
  /// Every op that has ever used it. `Module::users` has those that still do.
  SmallVector<OpId, 2> userHistory;
};

/// A blob of the `dialect_resources` section.
struct Resource {
  Text dialect, key, value;
};

/// IR in MLIR's generic form, of any dialect and version. Types and attributes
/// are text. A copy is independent, and keeps all ids.
///
/// Nothing is freed: what is erased is only marked and unlinked, so an id or a
/// reference never dangles.
class Module {
public:
  Op &operator[](OpId id) { return ops[id.index]; }
  const Op &operator[](OpId id) const { return ops[id.index]; }
  Block &operator[](BlockId id) { return blocks[id.index]; }
  const Block &operator[](BlockId id) const { return blocks[id.index]; }
  Value &operator[](ValueId id) { return values[id.index]; }
  const Value &operator[](ValueId id) const { return values[id.index]; }

  /// Every value's index is below this.
  size_t valueBound() const { return values.size(); }
  size_t blockBound() const { return blocks.size(); }

  /// The top op. Null in a module that holds nothing.
  OpId root;
  std::vector<Resource> resources;
  /// Definitions of the aliases that were too long to expand.
  std::vector<Attribute> aliases;
  /// Ops keep their locations to the end, so that a report can name the source
  /// lines. The second flag says whether trials get to see them.
  bool hasLocations = false, showsLocations = false;

  // Reading.

  std::vector<OpId> opsIn(BlockId block) const;
  /// `top` and all ops inside it, parents first. By default, the whole module.
  std::vector<OpId> walk(OpId top = {}) const;
  /// The arguments of the blocks of `op`'s own regions, then its results.
  std::vector<ValueId> valuesOf(OpId op) const;
  OpId parentOf(OpId op) const;
  /// The first block of one of `op`'s regions, if there is any.
  BlockId entryOf(OpId op, unsigned region = 0) const;
  bool contains(OpId ancestor, OpId op) const;
  const Text &typeOf(ValueId value) const { return (*this)[value].type; }
  bool isErased(ValueId value) const;
  SmallVector<OpId> users(ValueId value) const;
  bool isUsed(ValueId value) const;

  // Building and changing. None of these repairs anything.

  /// An op that is in no block yet.
  OpId createOp(Text name);
  /// A block that is in no region yet.
  BlockId createBlock();
  /// A value that has no definition yet.
  ValueId createValue(Text type);
  ValueId addResult(OpId op, Text type);
  ValueId addArgument(BlockId block, Text type);
  void appendBlock(OpId op, unsigned region, BlockId block);
  /// Moves `op` before `before`, or to the end of `block` if that is null.
  void place(OpId op, BlockId block, OpId before = {});
  void insertOperand(OpId op, size_t index, ValueId value);
  void setOperand(OpId op, size_t index, ValueId value);
  void replaceUses(ValueId from, ValueId to);
  /// Erases it with all that it holds.
  void erase(OpId op);
  void erase(BlockId block);

private:
  void unlink(OpId op);
  void markErased(OpId top);

  std::deque<Op> ops;
  std::deque<Block> blocks;
  std::deque<Value> values;
};

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_MODULE_H
