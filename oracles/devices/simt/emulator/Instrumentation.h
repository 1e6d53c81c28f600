/// The rows for the functions that instrumented kernels call. Messages.h has
/// their names and operands.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INSTRUMENTATION_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INSTRUMENTATION_H

#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt {

/// Notes the first lane in which a conversion does not give the one result that
/// the IR defines. It defines none for a number outside the range of an integer
/// or of an 8-bit float, nor the sign of a zero or the bits of a NaN.
Regs checkConversion(const Call &call);

Regs startProbe(const Call &call);
Regs recordProbe(const Call &call);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INSTRUMENTATION_H
