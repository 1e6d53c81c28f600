#ifndef TRI_REDUCE_ORACLES_DEVICES_SEEDEDLAUNCHES_H
#define TRI_REDUCE_ORACLES_DEVICES_SEEDEDLAUNCHES_H

#include "oracles/devices/Device.h"

namespace trireduce {

/// Launches for a kernel that came with none.
struct SeededLaunches {
  enum class Count { One, Several };

  /// Tries launches that differ in their grids, their integers and whether
  /// buffers of integers are zero. It keeps those that run clean, or else the
  /// least flawed one.
  static Expected<SeededLaunches> generate(Device &cpu, const Program &program,
                                           uint64_t seed, const Limits &limits,
                                           Count count);

  /// Those that store something and reach more of the kernel come first.
  std::vector<Launch> launches;
  /// If they leave something of the kernel untried, this sentence says what.
  std::string shortfall;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_SEEDEDLAUNCHES_H
