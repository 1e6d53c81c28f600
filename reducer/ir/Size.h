#ifndef TRI_REDUCE_REDUCER_IR_SIZE_H
#define TRI_REDUCE_REDUCER_IR_SIZE_H

#include "pipeline/Pipeline.h"
#include "pipeline/ir/Module.h"

namespace trireduce {

/// What "smaller" means: the fields in order of importance. The search takes
/// only smaller candidates, so it ends, whatever the moves do.
struct Size {
  size_t passes = 0;
  size_t ops = 0;
  size_t blocks = 0;
  /// Function inputs that are tensors of pointers, which no kernel has.
  size_t pointerTensors = 0;
  /// Distinct layouts.
  size_t layouts = 0;
  /// Operands that are not simply a function's input.
  size_t links = 0;
  /// Words in types, attributes and resources, and one for each location.
  size_t words = 0;
  /// Grows with numbers, extents, strings and unusual element types.
  size_t weight = 0;
  /// Symbols that still have a name of their own.
  size_t names = 0;
  size_t options = 0;

  auto operator<=>(const Size &) const = default;
};

Size sizeOf(const ir::Module &module, const Pipeline &pipeline);

/// The names that say nothing: `f`, `f1`, `f2` for functions, and `s`, `s1`
/// for other symbols.
std::string neutralName(const ir::Op &symbol, size_t number);

/// Whether `symbol` has such a name, in a module of `symbols` symbols.
bool hasNeutralName(const ir::Op &symbol, size_t symbols);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_SIZE_H
