#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_TARGETS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_TARGETS_H

#include "support/Regex.h"

namespace trireduce {

/// Returns whether the emulator has the instructions of `target`.
inline bool isEmulated(StringRef target) {
  static const Regex known =
      R"(^(?:cuda:(?:8\d|90)|hip:gfx(?:90a|942|950|11\w\w))$)";
  return known.matches(target);
}

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_TARGETS_H
