#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_H

#include "oracles/devices/Device.h"

#include <memory>

namespace trireduce {

/// What is asked of one emulation, beside the kernel's results.
struct EmulationSettings {
  /// Runs the IR that LLVM's optimizer leaves, in place of the IR that it gets.
  bool optimizes = false;
  /// Sets `Emulation::wrongConversion`.
  bool checksConversions = false;
  /// Chooses among the lanes of one store or atomic that meet at an address.
  bool lastLaneWins = false;
  /// A buffer of the launch and an offset in it. They set `Emulation::writer`.
  std::optional<std::pair<size_t, uint64_t>> watchedByte;
};

/// The device `simt`: Triton lowers a kernel to LLVM IR, and a worker runs that
/// thread by thread. A program names its target in its settings or in its IR.
class Emulator : public Device {
public:
  /// Returns `program` as the lowering to LLVM gets it. If Triton's stages fail
  /// before that, the result is their failure.
  virtual Expected<std::variant<Program, Failure>>
  withLayouts(const Program &program, const Limits &limits) = 0;

  virtual Expected<Execution> emulate(const Program &program,
                                      const Launch &launch,
                                      const RunSettings &settings,
                                      const EmulationSettings &emulation) = 0;

  /// Returns whether a kernel that runs clean is to be run again after LLVM's
  /// optimizer. `run` does so by itself.
  virtual bool optimizesToo() const = 0;
};

/// Opens the emulator, for which `triton` compiles.
Expected<std::unique_ptr<Emulator>> openEmulator(Compiler &triton,
                                                 bool optimizesToo);

/// Says of a failure that only the optimized IR has it.
Failure afterOptimizer(Failure failure);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_H
