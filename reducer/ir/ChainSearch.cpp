#include "reducer/ir/ChainSearch.h"

#include "reducer/ir/Lengthen.h"

namespace trireduce {

bool searchBesideChain(Candidate &best, const Trials &trials,
                       SearchWithVeto search) {
  // If the first guess at the chain is wrong, a smaller candidate gives a
  // better one.
  for (size_t patience : {8, 32}) {
    // It returns false if it gave up because of near misses.
    auto searchKeeping = [&](StringRef name, size_t links) {
      size_t last = trials.nearMisses() + patience;
      best = search(std::move(best), [&](const Candidate &candidate) {
        if (trials.nearMisses() >= last)
          return "the search is at the edge of the time limit";
        return countLinks(candidate.module, name) < links
                   ? "it shortens the chain that hangs"
                   : "";
      });
      return trials.nearMisses() < last;
    };
    if (searchKeeping("", 0))
      return trials.nearMisses() == 0;
    std::vector<ir::Module> variants = lengthened(best.module);
    if (variants.size() < 2)
      continue;
    Candidate shorter = best;
    best = best.with(std::move(variants[1]), best.pipeline);
    std::string name = chainedOpOf(best.module);
    if (searchKeeping(name, countLinks(best.module, name)) &&
        best.size < shorter.size)
      return true;
    best = std::move(shorter);
  }
  return false;
}

} // namespace trireduce
