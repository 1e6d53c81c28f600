#ifndef TRI_REDUCE_REDUCER_IR_MOVE_H
#define TRI_REDUCE_REDUCER_IR_MOVE_H

#include "oracles/failure/Failure.h"
#include "pipeline/Pipeline.h"
#include "pipeline/ir/Editor.h"
#include "reducer/search/Edits.h"

#include <functional>

namespace trireduce {

/// What a move looks at.
struct MoveInput {
  /// Returns the module after `passes`, or nothing if they fail.
  using Compile = std::function<std::optional<ir::Module>(
      const ir::Module &, ArrayRef<Pass> passes)>;

  const ir::Module &module;
  std::vector<Pass> passes;
  const Failure &failure;
  const Compile &compile;
  bool mayOmitOptions = true;
};

/// A copy of a candidate, for edits to change.
struct Draft : ir::Editor {
  Draft(ir::Module module, std::vector<Pass> passes)
      : Editor(std::move(module)), passes(std::move(passes)) {}

  /// An edit drops a pass by clearing its name, which keeps the others' places.
  std::vector<Pass> passes;
  /// What the compiler has done to the module, in place of an edit of ours.
  enum class Compiled { No, CleanedUp, Advanced } compiled = Compiled::No;
};

/// An edit is one change. It names what it changes by id, and may find that an
/// earlier edit of its batch has already removed that.
using Edit = std::function<void(Draft &)>;
using Edits = EditList<Edit>;

/// A kind of edit. Finding edits changes nothing, and runs no trial.
struct Move {
  enum class Trait {
    None,
    /// It changes only the pipeline, so it works on IR that is not parsed.
    EditsOnlyPipeline,
    /// It takes passes out of the pipeline by applying them to the IR.
    FoldsPasses,
  };

  StringRef name;
  MoveStage stage;
  Edits (*find)(const MoveInput &);
  StringRef summary;
  Trait trait = Trait::None;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_MOVE_H
