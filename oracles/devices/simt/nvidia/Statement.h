/// Reads inline PTX.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_STATEMENT_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_STATEMENT_H

#include "oracles/devices/simt/emulator/Accesses.h"
#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt {

class PtxScope;

/// One instruction of inline PTX. Its operands are numbered from 0, and the
/// destination is among them.
class Statement {
public:
  Statement(Emitter &emitter, PtxScope &scope, ArrayRef<StringRef> name,
            ArrayRef<StringRef> operands)
      : emitter(emitter), name(name), scope(scope), operands(operands) {}

  /// Returns whether the mnemonic has this part, such as "ftz" or "shared".
  bool has(StringRef modifier) const;
  /// Returns the address space that the mnemonic names.
  Space space() const;
  size_t count() const { return operands.size(); }

  /// Returns an operand, cut or extended to `type`.
  Reg read(size_t index, ScalarType type) const;
  /// Does the same for each element of a list in braces, or for a lone operand.
  Regs readList(size_t index, ScalarType type) const;
  size_t lengthOf(size_t index) const { return elementsOf(index).size(); }
  bool isDiscarded(size_t index) const { return elementsOf(index)[0] == "_"; }
  bool isPredicate(size_t index) const;
  /// Says that the operands which are not read change no result.
  void skipOperands() const { used = UINT64_MAX; }
  /// Refuses the statement if its row has passed over an operand.
  void checkAllOperandsUsed() const;
  uint64_t immediate(size_t index) const;
  /// Returns the address in brackets, which has the width that `space` needs.
  Reg address(size_t index, Space space) const;
  /// Returns the list that follows that address within the brackets.
  Regs coordinates(size_t index) const;

  /// Sets the destination, or each element of it, where the guard is true.
  void write(size_t index, ArrayRef<Reg> values, bool isSigned = false) const;
  /// Returns the flag that a `.cc` instruction of the same assembly has set.
  std::optional<Reg> &carry() const;

  Emitter &emitter;
  /// The mnemonic, and then each group of its row's pattern.
  const ArrayRef<StringRef> name;

private:
  SmallVector<StringRef, 8> elementsOf(size_t index) const;

  PtxScope &scope;
  const ArrayRef<StringRef> operands;
  /// A bit for each operand that has been looked at.
  mutable uint64_t used = 0;
};

using PtxTable = Table<void(const Statement &)>;

/// Decodes each statement of `assembly` by its row of `table`. A branch may
/// skip statements, and one that leads back must never be taken.
void decodePtx(const InlineAssembly &assembly, const PtxTable &table,
               ArrayRef<Availability> availability);

/// Returns the type that a name such as "s8", "bf16", "f16x2" or "pred" has.
/// For a pair, that is the type of one half.
ScalarType ptxType(StringRef name);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_STATEMENT_H
