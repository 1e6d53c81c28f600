#include "oracles/devices/simt/emulator/Issue.h"

namespace trireduce::simt {

ThreadEvent Issue::eventOf(unsigned thread, const Twine &what) const {
  Site site = block.request.siteAt(step.site);
  std::string detail =
      describeProgram(block.id) + ", " + describeThread(thread, block.warpSize);
  if (std::string text = what.str(); !text.empty())
    detail += ": " + text;
  if (!site.location.empty())
    detail += ", at " + site.location;
  return {site.op, site.location, block.id, detail};
}

void Issue::fault(const Twine &kind, unsigned thread, const Twine &what) const {
  ThreadEvent event = eventOf(thread, what);
  throw Stop{Stop::fault, (kind + " in " + event.op).str(), event};
}

void Issue::requireWholeWarps(StringRef what) const {
  active.forEachWarp([&](unsigned warp) {
    if (uint64_t lanes = active.lanesOf(warp); lanes != active.allLanes())
      fault(what + " that only some threads reach", active.firstOf(warp),
            "lane " + Twine(std::countr_one(lanes)) + " does not reach it");
  });
}

void Issue::faultInShared(uint64_t address, size_t size,
                          unsigned thread) const {
  fault(Twine(block.shared.contains(address, size) ? "misaligned"
                                                   : "out-of-bounds") +
            " access to shared memory",
        thread,
        Twine(size) + " bytes at offset " +
            Twine(static_cast<int32_t>(address)) + " of " +
            Twine(block.shared.size()));
}

void Issue::faultInGlobal(uint64_t address, size_t size, bool forWriting,
                          unsigned thread) const {
  fault(Twine(block.global.find(address, size, forWriting) ? "misaligned"
                                                           : "out-of-bounds") +
            (forWriting ? " store" : " load"),
        thread, Twine(size) + " bytes at " + block.global.locate(address));
}

} // namespace trireduce::simt
