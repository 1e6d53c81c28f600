/// Marks the ops of TTGIR, so that what their lowered code does can be told
/// apart, and adds calls through which the emulator sees their values.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_INSTRUMENT_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_INSTRUMENT_H

#include "oracles/devices/simt/emulator/Messages.h"
#include "pipeline/ir/Module.h"

namespace trireduce::simt {

enum class Instrumentation {
  None,
  /// Each conversion from or to a float of under 32 bits is checked.
  ConversionChecks,
  /// Each number that an op computes is recorded, with its index in its tile.
  Probes,
  /// The same values are printed, which is how the CPU records them.
  PrintedProbes,
};

struct InstrumentedKernel {
  /// The location of each op is a line with the number of its site.
  std::string text;
  /// A probe has a site of its own, whose `to` is the type of its elements. The
  /// two kinds of probes get the same sites.
  std::vector<Site> sites;
};

InstrumentedKernel instrument(ir::Module module, Instrumentation added);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_INSTRUMENT_H
