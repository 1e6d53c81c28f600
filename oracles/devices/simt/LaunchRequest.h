#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_LAUNCHREQUEST_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_LAUNCHREQUEST_H

#include "oracles/devices/simt/Lowerer.h"

namespace trireduce::simt {

/// A launch as the emulator's worker takes it. This does the work of Triton's
/// launcher: it encodes descriptors, and provides scratch memory.
struct LaunchRequest {
  /// `launch` is sized, and suits the `parameters` that the kernel had before
  /// it was lowered.
  static Expected<LaunchRequest> of(const LoweredKernel &kernel,
                                    const Launch &launch,
                                    ArrayRef<Parameter> parameters);

  Packet<Request> packet;
  /// The first regions are the buffers of the launch, of which there are so
  /// many.
  size_t buffers = 0;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_LAUNCHREQUEST_H
