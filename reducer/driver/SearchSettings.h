#ifndef TRI_REDUCE_REDUCER_DRIVER_SEARCHSETTINGS_H
#define TRI_REDUCE_REDUCER_DRIVER_SEARCHSETTINGS_H

#include "pipeline/backends/CompilerCache.h"
#include "reducer/search/Edits.h"

#include <functional>
#include <optional>

namespace trireduce {

/// What a search keeps, and how it goes about that.
struct SearchSettings {
  /// Fails if it names a move that neither IR nor a script has.
  Error checkMoves() const;
  template <typename Move>
  std::vector<Move> select(ArrayRef<Move> all) const {
    return reduces ? selectMoves(all, moves, skippedMoves)
                   : std::vector<Move>();
  }
  /// Returns a function that says when a search that starts now has to stop.
  std::function<bool()> stopCondition() const;
  CompilerCache::Workload workload() const {
    // A script of the user's confirms its result itself.
    return script.empty() ? CompilerCache::Workload::OneSearch
                          : CompilerCache::Workload::OneInput;
  }

  /// Each of these, if it is not empty, replaces the oracle's own condition: a
  /// regular expression for what the compiler says, or a script.
  std::string match, script;
  /// If it is not empty, each result has to pass on this interpreter's Triton.
  std::string passesOn;
  /// The names of the moves to use, or none for all, and of those to leave out.
  std::vector<std::string> moves, skippedMoves;
  /// Stops after the passes, and leaves the IR as it is written.
  bool passesOnly = false;
  /// Without this, the input is only confirmed, and written whole.
  bool reduces = true;
  bool keepsSideFailures = true;
  /// Takes any candidate that fails in the same words, however odd it is and
  /// whichever way it gets there.
  bool isLoose = false;
  /// Ends with an error at the first candidate that the compiler refuses.
  bool isStrict = false;
  unsigned jobs = 1;
  /// The search then stops with the best result so far.
  std::optional<double> maxSeconds;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_SEARCHSETTINGS_H
