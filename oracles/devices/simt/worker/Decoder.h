#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODER_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODER_H

#include "oracles/devices/simt/emulator/Accesses.h"
#include "oracles/devices/simt/emulator/Tables.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

namespace llvm {
class CallInst;
class Constant;
class DataLayout;
class GEPOperator;
class GlobalVariable;
class Instruction;
class Operator;
class Type;
class Value;
} // namespace llvm

namespace trireduce::simt {

/// Turns the values and instructions of LLVM IR into registers and steps. What
/// only moves scalars within vectors and structs takes no step at all.
class Decoder {
public:
  Decoder(Emitter &emitter, const Vendor &vendor,
          const llvm::DataLayout &layout)
      : emitter(emitter), vendor(vendor), layout(layout) {}

  /// Returns the types of the registers that hold a value of `type`.
  ArrayRef<ScalarType> typesOf(llvm::Type *type);
  /// Returns the registers of a constant, or of a value that has been defined.
  ArrayRef<Reg> operator[](const llvm::Value *value);
  void define(const llvm::Value *value, ArrayRef<Reg> registers);

  /// Decodes an instruction that is neither a phi nor a terminator.
  void decode(const llvm::Instruction &instruction);

private:
  Regs decodeConstant(const llvm::Constant &constant);
  Reg addressOf(const llvm::GlobalVariable &global);
  /// These take instructions and constant expressions alike.
  Regs decodeOperator(const llvm::Operator &op);
  Reg decodeElement(const llvm::Operator &op, ArrayRef<Reg> operands,
                    ScalarType type);
  Regs decodeLongInteger(const llvm::Operator &op);
  Regs decodeOffset(const llvm::GEPOperator &gep);
  Regs decodeShuffle(const llvm::Instruction &instruction);
  /// Returns the range of the registers of an aggregate's member.
  std::pair<size_t, size_t> memberOf(llvm::Type *type,
                                     ArrayRef<unsigned> indices);

  /// These are in DecodeEffects.cpp.
  Address addressOf(const llvm::Value *pointer, uint64_t alignment);
  Regs loadValue(const Address &address, llvm::Type *type, bool polls);
  void storeValue(const Address &address, llvm::Type *type,
                  ArrayRef<Reg> value);
  Regs decodeAccess(const llvm::Instruction &instruction);
  Regs decodeCall(const llvm::CallInst &call);
  Regs decodeAssembly(const llvm::CallInst &call);

  Emitter &emitter;
  const Vendor &vendor;
  const llvm::DataLayout &layout;
  llvm::BumpPtrAllocator allocator;
  llvm::DenseMap<llvm::Type *, ArrayRef<ScalarType>> types;
  /// The structs in which each member has one register, as in nearly all.
  llvm::DenseSet<llvm::Type *> flatStructs;
  llvm::DenseMap<const llvm::Value *, ArrayRef<Reg>> values;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODER_H
