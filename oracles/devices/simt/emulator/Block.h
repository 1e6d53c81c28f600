#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCK_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCK_H

#include "oracles/devices/simt/emulator/Code.h"
#include "oracles/devices/simt/emulator/GlobalMemory.h"
#include "oracles/devices/simt/emulator/SharedMemory.h"

namespace trireduce::simt {

/// What the blocks that one host thread runs have done, beside writing memory.
struct Observations {
  int64_t steps = 0, loopSteps = 0;
  std::string printed;
  std::vector<ProbeRecord> probes;
  std::optional<ThreadEvent> collision, wrongConversion, writer;
  std::optional<Stop> disagreement;
  bool atomicsCollide = false;
};

/// The state of a block of threads, apart from where in the code they are.
struct Block {
  Block(const Request &request, const Code &code, GlobalMemory &global,
        Observations &observations)
      : request(request), code(code), global(global),
        observations(observations), threads(request.machine.threads()),
        warpSize(request.machine.warpSize),
        registers(static_cast<uint32_t *>(::operator new(
            code.slots * threads * sizeof(uint32_t), alignment))),
        local(code.localBytes * threads), ordering(request.machine.warps),
        shared(request.machine.sharedBytes, ordering, request.copiesMayDiffer,
               request.lastLaneWins) {}
  Block(const Block &) = delete;
  ~Block() { ::operator delete(registers, alignment); }

  /// Returns the lanes of an entry of `Code::operands`.
  uint32_t *lanesOf(uint32_t operand) const {
    return registers + size_t{operand / 2} * threads;
  }

  static constexpr std::align_val_t alignment{64};

  const Request &request;
  const Code &code;
  GlobalMemory &global;
  Observations &observations;
  const unsigned threads, warpSize;

  std::vector<int64_t> id = {0, 0, 0};
  uint32_t *const registers;
  std::vector<char> local;
  Ordering ordering;
  SharedMemory shared;
  /// The MODE register of each of AMD's waves.
  std::array<uint32_t, maxWarps> modes = {};
  /// The atomics and volatile loads since the block last yielded, and those of
  /// them since it last changed global memory.
  unsigned polls = 0, idlePolls = 0;
  /// For a site and a thread, how often its probe has been started.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> probesStarted;
  /// The format and the arguments that each thread has given to AMD's printf.
  std::map<unsigned, std::pair<std::string, std::vector<uint64_t>>> messages;
  /// The last text that a thread wrote to the error stream.
  std::string complaint;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCK_H
