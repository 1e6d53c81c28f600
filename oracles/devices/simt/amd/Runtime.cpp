/// What the runtime provides: the description of a launch, and printing.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Printing.h"

#include "llvm/Support/Endian.h"

namespace trireduce::simt::gcn {

Regs pointToLaunch(const Call &call) {
  using llvm::support::endian::write16le, llvm::support::endian::write32le;
  Emitter &emitter = call.emitter;
  // Code object version 5 starts its hidden arguments with the number of groups
  // and their size. The dispatch packet counts work-items instead.
  bool isPacket = call.name[1] == "dispatch";
  std::string bytes(24, '\0');
  for (size_t axis = 0; axis < 3; ++axis) {
    unsigned size = axis == 0 ? emitter.machine.threads() : 1;
    write32le(&bytes[(isPacket ? 12 : 0) + 4 * axis],
              emitter.request.grid[axis] * (isPacket ? size : 1));
    write16le(&bytes[(isPacket ? 4 : 12) + 2 * axis], size);
  }
  return {emitter.constant(i64, emitter.addConstants(bytes))};
}

Regs appendToMessage(const Call &call) {
  call.emitter.noteBlockOrderMatters();
  Regs inputs;
  for (size_t index = 0; index < call.operands.size(); ++index)
    inputs.push_back(call[index]);
  bool isText = call.name[1] == "string_n";
  call.emitter.act(
      {}, inputs, [isText, last = inputs.size() - 1](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          auto &[format, arguments] = issue.block.messages[thread];
          if (isText && format.empty())
            format = readString(issue, issue.input(1, thread), thread,
                                issue.input(2, thread));
          else if (isText)
            arguments.push_back(issue.input(1, thread));
          for (size_t index = 2;
               !isText && index < std::min(last, 2 + issue.input(1, thread));
               ++index)
            arguments.push_back(issue.input(index, thread));
          if (issue.input(last, thread) == 0)
            return;
          if (issue.input(0, thread) != 0)
            issue.block.complaint = format;
          else
            print(issue, formatMessage(issue, format, thread,
                                       [&, used = size_t{0}](unsigned) mutable {
                                         return used < arguments.size()
                                                    ? arguments[used++]
                                                    : 0;
                                       }));
          issue.block.messages.erase(thread);
        });
      });
  return {call[0]};
}

} // namespace trireduce::simt::gcn
