#ifndef TRI_REDUCE_REDUCER_SEARCH_EDITS_H
#define TRI_REDUCE_REDUCER_SEARCH_EDITS_H

#include <vector>

namespace trireduce {

/// The search takes the stages in this order. It repeats each of the first two
/// until that finds no more, so that the later ones, which list more edits, see
/// a small candidate.
enum class MoveStage { Setup, Bulk, Parts, Details, Names };

/// What one move proposes for one candidate.
template <typename Edit>
struct EditList {
  /// Independent edits, tried in halving chunks and applied in this order.
  std::vector<Edit> batched;
  /// Alternatives, tried one at a time after those.
  std::vector<Edit> alone;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_SEARCH_EDITS_H
