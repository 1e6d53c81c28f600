/// What a store has to know of one input: its failures, and what was not seen.

#ifndef TRI_REDUCE_CORPUS_TRIAGE_INPUTFAILURES_H
#define TRI_REDUCE_CORPUS_TRIAGE_INPUTFAILURES_H

#include "corpus/store/Unread.h"
#include "corpus/triage/TriagedInput.h"

namespace trireduce {

/// One distinct failure of an input, to which it refers.
struct InputFailure {
  /// The replay's, if there is one, and otherwise the log's.
  Problem problem;
  /// It tells this failure from the others of the input.
  std::string identity;
  /// What the log says of it, if anything.
  const Problem *logged = nullptr;
  /// The first replay that shows it on each compiler.
  std::vector<const BatchReplay *> replays;
  Whereabouts where;
};

/// Pairs the failures of the replays with those of the log. The replayed ones
/// come first.
std::vector<InputFailure> failuresOf(const TriagedInput &input);

/// Returns the parts of an input that could not be read.
std::vector<Unread> unreadPartsOf(const TriagedInput &input);

/// Returns its reproducers that were not replayed, unless the machine is at
/// fault.
std::vector<Unread> unreplayedPartsOf(const TriagedInput &input);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_INPUTFAILURES_H
