#ifndef TRI_REDUCE_REDUCER_IR_DOMAIN_H
#define TRI_REDUCE_REDUCER_IR_DOMAIN_H

#include "reducer/ir/Candidate.h"
#include "reducer/ir/Move.h"

namespace trireduce {

/// MLIR and its pipeline, as a domain of the search.
struct IrDomain {
  using State = Candidate;
  using Edit = trireduce::Edit;

  ArrayRef<Move> moves() const { return enabledMoves; }
  Edits findEdits(const Move &move, const Candidate &from) const;
  Candidate apply(const Candidate &from, ArrayRef<Edit> edits) const;
  static const Size &sizeOf(const Candidate &candidate) {
    return candidate.size;
  }
  /// Returns why `candidate` must not be tried, or else "".
  std::string whyUnfit(const Candidate &candidate) const;
  static TestCase render(const Candidate &candidate) {
    return candidate.render();
  }
  /// Reads the module back from its text. That frees what was erased, and
  /// leaves no trace of the edits by which it was reached.
  static void normalize(Candidate &candidate);

  std::vector<Move> enabledMoves;
  /// These three go into each `MoveInput`.
  Failure failure;
  MoveInput::Compile compile;
  bool mayOmitOptions = true;
  /// The oracle runs candidates, so a lost value cannot become just any
  /// argument.
  bool keepsRunnable = false;
  /// A pass that a later one relies on may be applied to the IR, but not
  /// dropped.
  bool keepsPrerequisites = false;
  /// If it is set, it adds to `whyUnfit`.
  std::function<std::string(const Candidate &)> veto;
};

/// Returns `kept`, which is a part of `all`, with each pass of `all` that a
/// later one relies on. Without that pass the failure may still come first, but
/// would be followed by another once it is fixed.
std::vector<Pass> withPrerequisites(ArrayRef<Pass> kept, ArrayRef<Pass> all);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_DOMAIN_H
