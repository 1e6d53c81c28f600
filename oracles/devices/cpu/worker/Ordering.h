#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_ORDERING_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_ORDERING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace trireduce::worker {

/// Decides whether an access of one program instance happens before what
/// another is doing. Only a chain of releases and acquires makes it so.
///
/// Vector clocks would grow with the grid, and nearly every atomic is both a
/// release and an acquire. So the chains are kept as a graph, which is searched
/// only when two instances meet at an address.
class Ordering {
public:
  /// Identifies an access. Later ones have larger ids, and 0 is none.
  using Id = uint32_t;
  /// Identifies a node of the graph in the same way.
  using NodeId = uint32_t;

  struct Access {
    /// The position of its instance in the grid.
    int64_t instance = 0;
    /// Its index among the kernel's accesses.
    uint32_t index = 0;
    /// For an atomic write, what it hands to an acquire. For a plain store,
    /// what its instance had acquired.
    NodeId node = 0;
    bool hasChanged = false;
  };

  /// What one instance has acquired.
  struct Knowledge {
    int64_t instance = 0;
    NodeId node = 0;
    /// For other instances, the last access that the search has found ordered.
    std::unordered_map<int64_t, Id> orderedUpTo;
    /// The nodes that the search has yet to visit, the latest first.
    std::priority_queue<NodeId> frontier;
    std::unordered_set<NodeId> seen;
  };

  Id add(const Knowledge &by, uint32_t index) {
    accesses.push_back({by.instance, index, by.node});
    return accesses.size() - 1;
  }
  /// Notes that an access has changed memory.
  void noteChange(Id id) { accesses[id].hasChanged = true; }
  const Access &operator[](Id id) const { return accesses[id]; }

  bool happensBefore(Id id, Knowledge &now) const {
    return accesses[id].instance == now.instance || search(id, now);
  }

  /// Returns a node by which a poll that sees the plain store `id` is ordered
  /// after it. Kernels do release a flag that way, and GPUs honour it.
  NodeId releaseOf(Id id);

  /// Completes the atomic access `id`, which has read the writes that hand on
  /// `sources`.
  void synchronize(Id id, Knowledge &by, llvm::ArrayRef<NodeId> sources,
                   bool acquires, bool releases);

private:
  struct Node {
    /// The last access that had begun when it was made.
    Id time = 0;
    /// If it is a release, its instance's accesses up to this one precede it.
    Id released = 0;
    llvm::SmallVector<NodeId, 2> sources;
  };

  bool search(Id id, Knowledge &now) const;
  NodeId addNode(Id released, llvm::ArrayRef<NodeId> sources, NodeId other);

  std::vector<Access> accesses = {{}};
  std::vector<Node> nodes = {{}};
};

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_ORDERING_H
