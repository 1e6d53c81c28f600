#ifndef TRI_REDUCE_REDUCER_IR_CANDIDATE_H
#define TRI_REDUCE_REDUCER_IR_CANDIDATE_H

#include "pipeline/Reproducer.h"
#include "reducer/ir/Size.h"

namespace trireduce {

/// A reproducer that the search holds or tries.
struct Candidate {
  /// With IR that moves can edit.
  static Candidate of(ir::Module module, Pipeline pipeline);
  /// With IR that stays as it is written. Its module holds nothing.
  static Candidate opaque(Reproducer reproducer);

  Reproducer reproducer;
  ir::Module module;
  Size size;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_CANDIDATE_H
