/// Declares the state and the helpers that the lowering of each op uses.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_LOWERING_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_LOWERING_H

#include "oracles/devices/Abi.h"
#include "oracles/devices/Type.h"
#include "oracles/devices/cpu/compiler/Builder.h"
#include "oracles/devices/cpu/compiler/HostKernel.h"
#include "pipeline/Numbers.h"
#include "pipeline/ir/Structure.h"
#include "support/Error.h"

#include <map>
#include <set>

namespace trireduce::compiler {

using abi::Taint;
using ir::Op;

/// The cells of one value. They are fixed, since kernels do not recurse.
struct Slot {
  int64_t first = 0;
  Type type;
};

/// An element while it is computed on. Floats of under 32 bits are f32 then,
/// and pointers are i64.
struct Element {
  Val value, shadow;
};

/// Shows cells as a multi-dimensional array.
struct View {
  Val base;
  std::vector<Val> strides;
};

class Lowering;

/// Maps the name of an op to its lowering.
using Table = llvm::StringMap<std::function<void(Lowering &, const Op &)>>;

/// Each of these adds a family of ops, and has a file in this folder.
void addAddresses(Table &table);
void addArithmetic(Table &table);
void addBlockPointers(Table &table);
void addControl(Table &table);
void addDot(Table &table);
void addMath(Table &table);
void addMemory(Table &table);
void addMicroscaling(Table &table);
void addReductions(Table &table);
void addRegions(Table &table);
/// This one extends ops of `addShapes`, so it has to come after that.
void addReordering(Table &table);
void addShapes(Table &table);
void addSharedMemory(Table &table);
/// This one extends the lowerings of other families, so it comes last.
void addWarpSpecialization(Table &table);

class Lowering : public Builder {
public:
  explicit Lowering(const ir::Module &module) : module(module) {}

  Expected<HostKernel> run();

  // Values and their cells.

  const Slot &operator[](ir::ValueId value);
  std::vector<Slot> slotsOf(ArrayRef<ir::ValueId> values);
  /// Return an optional operand, or null: the one in this segment, which counts
  /// from the end if it is negative, or the one at this position.
  const Slot *segment(const Op &op, int index);
  const Slot *optional(const Op &op, size_t position);
  Slot allocate(const Type &type);
  /// Gives `value` the cells of `slot`. They cannot change while it is in use,
  /// since the definition of `slot` dominates its own.
  void alias(ir::ValueId value, const Slot &slot);

  Val cell(const Slot &slot, int64_t index = 0);
  /// A slot of one element has it at every index.
  Val cell(const Slot &slot, const Val &index);
  Element read(const Val &cell, StringRef type);
  void write(const Val &cell, StringRef type, const Element &element,
             bool towardZero = false);
  Element get(const Slot &slot, const Val &index) {
    return read(cell(slot, index), slot.type.element);
  }
  Element get(const Slot &scalar) {
    return read(cell(scalar), scalar.type.element);
  }
  void put(const Slot &slot, const Val &index, const Element &element) {
    write(cell(slot, index), slot.type.element, element);
  }
  /// Computes each element of the one result of `op` from those of its
  /// operands.
  void
  map(const Op &op,
      llvm::function_ref<Element(ArrayRef<Element>, StringRef type)> compute);

  void copyCell(const Val &to, const Val &from) {
    store(to, load(from, "vector<2xi64>"));
  }
  void copy(const Slot &to, const Slot &from);
  /// Copies as if all slots were read before any is written.
  void copyAll(ArrayRef<Slot> to, ArrayRef<Slot> from);
  /// Fills `slot` with zeros that have this taint.
  void fill(const Slot &slot, Taint taint);

  /// Returns a view of a tensor, or of the memory that a descriptor of shared
  /// memory shows.
  View viewOf(const Slot &slot);
  View viewOf(const Val &base, ArrayRef<int64_t> strides);
  Val cell(const View &view, ArrayRef<Val> point);
  void copy(const View &to, const View &from, ArrayRef<int64_t> shape);
  /// Returns `slot` if it is a tensor, and otherwise a tensor of what it shows.
  Slot contentsOf(const Slot &slot);

  // Undefined values.

  Val defined() { return integer(0, "i32"); }
  Val shadow(Taint taint);
  Val worst(ArrayRef<Element> elements);
  /// Returns `taint` if it is worse than `shadow` and `condition` holds, and
  /// otherwise `shadow`.
  Val taintIf(const Val &condition, Taint taint, const Val &shadow);
  /// Returns `shadow` without the taint of an overflow, for an op after which
  /// a value is no longer taken for an offset.
  Val withoutOverflow(const Val &shadow);
  /// Returns the value of an element that an address, a mask or a branch
  /// depends on.
  Val use(const Element &element);
  /// Returns whether a lane is on. With no mask, all are.
  Val isOn(const Slot *mask, const Val &index);
  /// Emits a check that an integer or an address is a multiple of `alignment`,
  /// which is a power of two.
  void checkAlignment(const Element &element, int64_t alignment);
  void trapIf(const Val &condition, abi::Trap trap);

  // Ops.

  /// Returns the number by which the runtime names the op that is being
  /// lowered.
  Val site();
  /// Returns the number by which the runtime knows an access of that op.
  Val addAccess(TileAccess access);
  /// Emits a note to the runtime that the current block runs.
  void noteReached();
  void noteReordering() { kernel.reorders = true; }
  void setSiteText(StringRef text);
  /// Lowers all but the terminator, and returns that.
  const Op &lowerBody(ir::BlockId block);
  void lower(const Op &op);
  /// Returns the name of `function`, and lowers it if it has not been.
  std::string require(ir::OpId function);
  void declare(const std::string &declaration) {
    declarations.insert(declaration);
  }
  void refuse(const Twine &what);

  const ir::Module &module;
  /// Holds the result slots of each function that has been required.
  std::map<ir::OpId, std::vector<Slot>> results;
  std::map<ir::BlockId, std::string> labels;

private:
  Type typeOf(StringRef text);
  void checkHint(const Op &op);
  bool isDead(const Op &op);

  HostKernel kernel;
  std::map<ir::ValueId, Slot> slots;
  std::set<ir::OpId> unfinished;
  std::map<const Op *, bool> deadOps;
  std::set<std::string> declarations;
  uint32_t currentSite = 0;
  std::string refusal;
};

/// Returns the type in which elements of `type` are computed.
std::string computeType(StringRef type);

/// Returns the number in an attribute, or `otherwise` if the op lacks it.
int64_t numberOf(const Op &op, StringRef attribute, int64_t otherwise = 0);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_LOWERING_H
