/// The products of matrices whose elements are spread over a warp's lanes.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MATRICES_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MATRICES_H

#include "oracles/devices/simt/emulator/Emitter.h"

namespace trireduce::simt {

/// Where the elements of the matrices of one instruction are.
struct MatrixLayout {
  /// The place of an element. An instruction may multiply a batch of matrices.
  struct Place {
    unsigned row = 0, column = 0, batch = 0;
  };
  /// Returns the place of a lane's element.
  using Placement = llvm::function_ref<Place(unsigned lane, unsigned element)>;

  /// Describes the product of M x K and K x N matrices, of which each lane has
  /// these numbers of elements.
  MatrixLayout(std::array<unsigned, 3> mnk, unsigned lanes,
               std::array<unsigned, 3> counts, Placement a, Placement b,
               Placement c);

  unsigned m, n, k, batches;
  std::array<unsigned, 3> counts;
  /// For A, B and C, the index in the row-major matrices of each element of
  /// each lane.
  std::array<std::vector<uint16_t>, 3> indices;
};

/// Returns the layout that has this name, and calls `create` the first time.
const MatrixLayout &layoutNamed(const Twine &name,
                                llvm::function_ref<MatrixLayout()> create);

/// Returns A x B + C. The elements are all f32, all f64 or all i32, and each
/// sum is taken in the order of K. If several lanes hold one element of A or B,
/// it is a fault if they disagree.
Regs multiplyMatrices(Emitter &emitter, const MatrixLayout &layout,
                      ArrayRef<Reg> a, ArrayRef<Reg> b, ArrayRef<Reg> c);

/// Adds A x B to C. The matrices are row-major.
template <typename T>
void accumulate(unsigned m, unsigned n, unsigned k, const T *a, const T *b,
                T *c);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MATRICES_H
