#ifndef TRI_REDUCE_PIPELINE_IR_PRINTER_H
#define TRI_REDUCE_PIPELINE_IR_PRINTER_H

#include "pipeline/ir/Module.h"

namespace trireduce::ir {

struct PrintOptions {
  bool locations = false;
  /// If set, long types get an alias, so that the compiler parses each only
  /// once.
  bool aliasTypes = false;
};

/// Prints `module` in generic form. Values and blocks are numbered in order, so
/// equal modules have equal text.
std::string print(const Module &module, PrintOptions options = {});

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_PRINTER_H
