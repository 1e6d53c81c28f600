#include "oracles/devices/cpu/worker/Ordering.h"

namespace trireduce::worker {

bool Ordering::search(Id id, Knowledge &now) const {
  while (now.orderedUpTo[accesses[id].instance] < id) {
    // A node that was made before the access cannot follow it.
    if (now.frontier.empty() || nodes[now.frontier.top()].time < id)
      return false;
    const Node &node = nodes[now.frontier.top()];
    now.frontier.pop();
    if (node.released) {
      Id &last = now.orderedUpTo[accesses[node.released].instance];
      last = std::max(last, node.released);
    }
    for (NodeId source : node.sources)
      if (now.seen.insert(source).second)
        now.frontier.push(source);
  }
  return true;
}

Ordering::NodeId Ordering::addNode(Id released, llvm::ArrayRef<NodeId> sources,
                                   NodeId other) {
  Node node{static_cast<Id>(accesses.size() - 1), released,
            llvm::SmallVector<NodeId, 2>(sources)};
  if (other && !llvm::is_contained(sources, other))
    node.sources.push_back(other);
  if (!released && node.sources.size() <= 1)
    return node.sources.empty() ? 0 : node.sources[0];
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

Ordering::NodeId Ordering::releaseOf(Id id) {
  return addNode(id, {}, accesses[id].node);
}

void Ordering::synchronize(Id id, Knowledge &by, llvm::ArrayRef<NodeId> sources,
                           bool acquires, bool releases) {
  // Even a relaxed update hands on what the write before it released.
  accesses[id].node =
      addNode(releases ? id : 0, sources, releases ? by.node : 0);
  if (!acquires)
    return;
  bool hasNews = false;
  for (NodeId source : sources)
    if (by.seen.insert(source).second) {
      by.frontier.push(source);
      hasNews = true;
    }
  if (hasNews)
    by.node = addNode(0, sources, by.node);
}

} // namespace trireduce::worker
