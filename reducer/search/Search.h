#ifndef TRI_REDUCE_REDUCER_SEARCH_SEARCH_H
#define TRI_REDUCE_REDUCER_SEARCH_SEARCH_H

#include "reducer/ir/Move.h"
#include "reducer/search/Trials.h"

namespace trireduce {

/// Applies moves until none makes an interesting candidate smaller.
struct Search {
  /// The smallest candidate that the moves reach from `best`, or had reached
  /// when the trials were stopped. It depends only on the oracle's verdicts.
  Candidate run(Candidate best) const;

  Trials &trials;
  ArrayRef<Move> moves;
  /// These three make up each move's `MoveInput`.
  Failure failure;
  MoveInput::Compile compile;
  bool knowsOptionDefaults = true;
  /// As in `ir::Editor`.
  bool keepsRunnable = false;

  std::function<void(const Move &)> onMove = [](const Move &) {};
  std::function<void(const Candidate &)> onSmaller = [](const Candidate &) {};
};

/// `from` after `edits`, unless that is no smaller.
std::optional<Candidate> applyEdits(const Candidate &from, ArrayRef<Edit> edits,
                                    bool keepsRunnable = false);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_SEARCH_SEARCH_H
