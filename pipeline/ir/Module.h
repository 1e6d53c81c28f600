#ifndef TRI_REDUCE_PIPELINE_IR_MODULE_H
#define TRI_REDUCE_PIPELINE_IR_MODULE_H

#include "pipeline/ir/Text.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace trireduce::ir {

using llvm::SmallVector;

/// Identifies an op, block or value, in a module and in every copy of it.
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
  /// The name as it was printed, which may include quotes.
  Text name;
  /// The value, which is empty for a unit attribute.
  Text value;
  /// Whether it is printed in `<{...}>` rather than in `{...}`.
  bool isProperty = false;
};

using Region = SmallVector<BlockId, 1>;

struct Op {
  StringRef name() const { return fullName.str(); }
  StringRef dialect() const { return name().split('.').first; }

  bool has(StringRef attribute) const;
  /// Returns the value of `attribute`, or "" if the op does not have it.
  StringRef get(StringRef attribute) const;
  /// Sets `attribute`. If the op does not have it yet, it is added as a
  /// property.
  void set(StringRef attribute, Text value);
  void remove(StringRef attribute);

  Text fullName;
  /// Set operands only through `Module`, which tracks the users of each value.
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
  /// The definition: `op` is set for a result, and `block` for a block
  /// argument.
  OpId op;
  BlockId block;
  Text location;
  /// The ops that use the value, along with some that no longer do.
  /// `Module::users` returns only the current ones.
  SmallVector<OpId, 2> userHistory;
};

/// A blob of the `dialect_resources` section.
struct Resource {
  Text dialect, key, value;
};

/// IR in MLIR's generic form, of any dialect and version. Types and attributes
/// are held as text. A copy is independent of the original and keeps all ids.
///
/// Nothing is ever freed. Erasing only marks and unlinks, so an id or a
/// reference never dangles.
class Module {
public:
  Op &operator[](OpId id) { return ops[id.index]; }
  const Op &operator[](OpId id) const { return ops[id.index]; }
  Block &operator[](BlockId id) { return blocks[id.index]; }
  const Block &operator[](BlockId id) const { return blocks[id.index]; }
  Value &operator[](ValueId id) { return values[id.index]; }
  const Value &operator[](ValueId id) const { return values[id.index]; }

  /// Returns an exclusive upper bound on the indices of values.
  size_t valueBound() const { return values.size(); }
  size_t blockBound() const { return blocks.size(); }

  /// The top-level op, which is null in an empty module.
  OpId root;
  std::vector<Resource> resources;
  /// Definitions of the aliases that were too long to expand.
  std::vector<Attribute> aliases;
  /// Ops keep their locations throughout a reduction, so that a report can name
  /// the source lines. `showsLocations` says whether they are also printed in
  /// the IR that trials compile.
  bool hasLocations = false, showsLocations = false;

  // Reading.

  std::vector<OpId> opsIn(BlockId block) const;
  /// Returns `top` and all ops nested in it, in pre-order. By default, it walks
  /// the whole module.
  std::vector<OpId> walk(OpId top = {}) const;
  /// Returns the block arguments of `op`'s own regions, followed by its
  /// results.
  std::vector<ValueId> valuesOf(OpId op) const;
  OpId parentOf(OpId op) const;
  /// Returns the entry block of the given region of `op`, or null if it has
  /// none.
  BlockId entryOf(OpId op, unsigned region = 0) const;
  bool contains(OpId ancestor, OpId op) const;
  const Text &typeOf(ValueId value) const { return (*this)[value].type; }
  bool isErased(ValueId value) const;
  SmallVector<OpId> users(ValueId value) const;
  bool isUsed(ValueId value) const;

  // Building and changing. Unlike `Editor`, these do not keep the rest of the
  // IR consistent.

  /// Creates an op that is not in a block yet.
  OpId createOp(Text name);
  /// Creates a block that is not in a region yet.
  BlockId createBlock();
  /// Creates a value that has no definition yet.
  ValueId createValue(Text type);
  ValueId addResult(OpId op, Text type);
  ValueId addArgument(BlockId block, Text type);
  void appendBlock(OpId op, unsigned region, BlockId block);
  /// Moves `op` into `block`, before `before` or, if that is null, at the end.
  void place(OpId op, BlockId block, OpId before = {});
  void insertOperand(OpId op, size_t index, ValueId value);
  void setOperand(OpId op, size_t index, ValueId value);
  void replaceUses(ValueId from, ValueId to);
  /// These erase an op or a block, along with everything nested in it.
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
