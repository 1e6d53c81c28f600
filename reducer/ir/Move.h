#ifndef TRI_REDUCE_REDUCER_IR_MOVE_H
#define TRI_REDUCE_REDUCER_IR_MOVE_H

#include "oracles/failure/Failure.h"
#include "pipeline/Pipeline.h"
#include "pipeline/ir/Editor.h"

#include <functional>

namespace trireduce {

/// What a move looks at.
struct MoveInput {
  /// The module after `passes`, or nothing if they fail.
  using Compile = std::function<std::optional<ir::Module>(
      const ir::Module &, ArrayRef<Pass> passes)>;

  const ir::Module &module;
  std::vector<Pass> passes;
  const Failure &failure;
  const Compile &compile;
  bool knowsOptionDefaults = true;
};

/// A copy of the subject, for edits to change.
struct Draft : ir::Editor {
  Draft(ir::Module module, std::vector<Pass> passes)
      : Editor(std::move(module)), passes(std::move(passes)) {}

  /// An edit drops a pass by clearing its name, which keeps the others' places.
  std::vector<Pass> passes;
};

/// One change. It names what it changes by id, and may find that an earlier
/// edit of its batch has already removed that.
using Edit = std::function<void(Draft &)>;

struct Edits {
  /// Independent edits, tried in halving chunks and applied in this order.
  std::vector<Edit> batched;
  /// Alternatives, tried one at a time after those.
  std::vector<Edit> alone;
};

/// A kind of edit. Finding changes nothing, and runs no trial.
struct Move {
  /// Each stage runs until it finds no more, so that the later ones, which list
  /// more edits, see little IR.
  enum Stage { Passes, Bulk, Ops, Details, Names };

  StringRef name;
  Stage stage;
  Edits (*find)(const MoveInput &);
  StringRef summary;
  /// It changes only the pipeline.
  bool editsOnlyPipeline = false;
};

/// Every move, in the order in which the search tries them.
ArrayRef<Move> allMoves();

/// The moves in `only`, or all if it is empty, less those in `without`.
Expected<std::vector<Move>> selectMoves(ArrayRef<std::string> only,
                                        ArrayRef<std::string> without);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_MOVE_H
