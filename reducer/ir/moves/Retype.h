#ifndef TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H
#define TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H

#include "reducer/ir/Move.h"

#include <map>

namespace trireduce::moves {

/// Collects new types for a set of values, and then applies them together.
class Retyping {
public:
  explicit Retyping(Draft &draft) : draft(draft) {}

  /// Returns the type that `value` will get, for the caller to modify. It
  /// starts out as the value's current type.
  ir::TypeParts &operator[](ir::ValueId value);

  /// Sets the types and updates everything that repeats them: signatures,
  /// constants, ranges and globals. Erases casts that have become no-ops.
  void apply();

private:
  Draft &draft;
  std::map<ir::ValueId, ir::TypeParts> types;
};

/// Rewrites the text of every type and attribute, then erases casts that have
/// become no-ops.
void rewriteTexts(Draft &draft,
                  llvm::function_ref<std::string(StringRef)> rewrite);

/// Replaces `parts` with its element type.
void scalarize(ir::TypeParts &parts);

} // namespace trireduce::moves

#endif // TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H
