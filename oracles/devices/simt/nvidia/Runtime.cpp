/// What the runtime provides: printing and assertions.

#include "oracles/devices/simt/emulator/Printing.h"
#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt::ptx {

Regs callPrintf(const Call &call) {
  call.emitter.noteBlockOrderMatters();
  call.emitter.act({}, {call[0], call[1]}, [](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      // The arguments lie in a struct.
      uint64_t address = issue.input(1, thread);
      auto next = [&](unsigned size) {
        uint64_t value = 0;
        address = llvm::alignTo(address, size) + size;
        std::memcpy(&value,
                    findPrivateOrGlobal(issue, address - size, size, size,
                                        /*forWriting=*/false, thread),
                    size);
        return value;
      };
      print(issue, formatMessage(
                       issue, readString(issue, issue.input(0, thread), thread),
                       thread, next));
    });
  });
  return {};
}

Regs failAssertion(const Call &call) {
  call.emitter.act({}, call[0], [](Issue &issue) {
    unsigned thread = issue.active.first();
    issue.fault("failed assertion", thread,
                readString(issue, issue.input(0, thread), thread));
  });
  return {};
}

} // namespace trireduce::simt::ptx
