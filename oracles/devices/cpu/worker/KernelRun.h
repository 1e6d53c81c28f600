#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_KERNELRUN_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_KERNELRUN_H

#include "oracles/devices/cpu/worker/GlobalMemory.h"
#include "oracles/devices/cpu/worker/Scheduler.h"

#include <map>

namespace trireduce::worker {

/// A program instance that has begun.
struct Instance {
  std::array<int64_t, 3> id = {};
  Ordering::Knowledge knowledge;
  /// The id that its loads share until its next atomic, or 0.
  Ordering::Id loads = 0;
  /// It has used what an atomic or a volatile load returned.
  bool hasPolled = false;
};

/// The state of one run of a kernel, which the runtime's functions share.
struct KernelRun {
  KernelRun(Exchange &exchange, llvm::function_ref<void *(double)> entry);

  Instance &instance() const { return *scheduler.instance; }
  std::array<int64_t, 3> idAt(int64_t position) const;
  /// Returns an event of the current instance, whose detail names that.
  RunEvent eventAt(uint32_t site, StringRef kind) const;
  /// Returns a phrase such as "tt.store at kernel.py:12".
  std::string describe(uint32_t site) const;
  /// Reports that an address, a mask, a branch or a store depends on a value
  /// with this shadow.
  void use(uint32_t shadow);

  static KernelRun *current;

  const CpuRequest &request;
  const compiler::HostKernel &kernel;
  GlobalMemory memory;
  Ordering ordering;
  Scheduler scheduler;
  KernelActivity activity;
  /// For each probe, how often the probed instance has executed it.
  std::map<uint32_t, uint32_t> probesStarted;
  /// For each site of a load, the first race in which it took part, with the
  /// kind of undefined behaviour that a use of its value is.
  std::map<uint32_t, std::pair<const char *, RunEvent>> racingLoads;
  /// For each access, the pointer that it last polled.
  std::vector<uint64_t> polled;
  unsigned fruitlessPolls = 0;
  /// The site of the last poll that had to wait, if any.
  uint32_t lastWaitSite = UINT32_MAX;

private:
  bool mayBeginAnother() const;
  void runInstances(llvm::function_ref<void *(double)> entry);

  /// The frames, each of which serves instances one after another.
  std::vector<std::unique_ptr<abi::Cell, decltype(&free)>> frames;
  std::deque<Instance> instances;
  int64_t begun = 0, total = 0;
  /// The last shadow that was reported. Lanes tend to repeat it.
  uint32_t lastUsed = 0;
};

/// Carries out the access with this index in `HostKernel::accesses`. The
/// operand is what a store or an atomic writes, or the `other` of a load. Each
/// array that the access does not have is null. It is in Accesses.cpp.
void accessTile(int64_t index, const abi::Cell *pointers, const abi::Cell *mask,
                const abi::Cell *operand, const abi::Cell *expected,
                abi::Cell *result);

/// Computes `result = a * b + c` for each of `batches` products, where a null
/// `c` is zero. It is in Dot.cpp.
void multiplyTiles(abi::DotType type, int64_t batches, int64_t rows,
                   int64_t columns, int64_t depth, const abi::Cell *a,
                   const abi::Cell *b, const abi::Cell *c, abi::Cell *result);

/// Return the value of a float narrower than 32 bits, and the pattern of a
/// number under the run's rounding. `format` is a place in `floatFormats`.
/// They are in Floats.cpp.
float decodeFloat(int64_t format, uint64_t pattern);
uint64_t encodeFloat(int64_t format, double number, int64_t towardZero);

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_KERNELRUN_H
