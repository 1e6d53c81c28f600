#ifndef TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H
#define TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H

#include "reducer/ir/Move.h"

#include <map>

namespace trireduce::moves {

/// The new types of some values.
class Retyping {
public:
  explicit Retyping(Draft &draft) : draft(draft) {}

  /// The type that `value` will get. At first it is the one that it has.
  ir::TypeParts &operator[](ir::ValueId value);

  /// Sets the types and repairs what repeats them: signatures, constants,
  /// ranges and globals. A cast that has nothing left to do is erased.
  void apply();

private:
  Draft &draft;
  std::map<ir::ValueId, ir::TypeParts> types;
};

/// Rewrites the text of every type and attribute, then erases idle casts.
void rewriteTexts(Draft &draft,
                  llvm::function_ref<std::string(StringRef)> rewrite);

/// Makes `parts` the type of one of its elements.
void scalarize(ir::TypeParts &parts);

} // namespace trireduce::moves

#endif // TRI_REDUCE_REDUCER_IR_MOVES_RETYPE_H
