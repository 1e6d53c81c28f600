/// Decodes the instructions that access memory or call a function.

#include "oracles/devices/simt/emulator/Integers.h"
#include "oracles/devices/simt/emulator/Intrinsics.h"
#include "oracles/devices/simt/worker/Decoder.h"
#include "oracles/devices/simt/worker/ReadModule.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using llvm::dyn_cast;

namespace trireduce::simt {
namespace {

AtomicOp atomicOpOf(llvm::AtomicRMWInst::BinOp op) {
  using Instruction = llvm::AtomicRMWInst;
  static const std::map<Instruction::BinOp, AtomicOp> ops = {
      {Instruction::Xchg, AtomicOp::Exchange},
      {Instruction::Add, AtomicOp::Add},
      {Instruction::FAdd, AtomicOp::Add},
      {Instruction::Sub, AtomicOp::Sub},
      {Instruction::FSub, AtomicOp::Sub},
      {Instruction::Max, AtomicOp::Max},
      {Instruction::FMax, AtomicOp::Max},
      {Instruction::Min, AtomicOp::Min},
      {Instruction::FMin, AtomicOp::Min},
      {Instruction::UMax, AtomicOp::UMax},
      {Instruction::UMin, AtomicOp::UMin},
      {Instruction::And, AtomicOp::And},
      {Instruction::Or, AtomicOp::Or},
      {Instruction::Xor, AtomicOp::Xor}};
  if (!ops.contains(op))
    refuse("the instruction atomicrmw " + Instruction::getOperationName(op));
  return ops.at(op);
}

/// Visits each member of an aggregate, with its offset in memory.
void forEachMember(const llvm::DataLayout &layout, llvm::Type *type,
                   auto visit) {
  if (auto *record = dyn_cast<llvm::StructType>(type)) {
    for (auto [index, member] : llvm::enumerate(record->elements()))
      visit(member, layout.getStructLayout(record)->getElementOffset(index));
    return;
  }
  llvm::Type *member = type->getArrayElementType();
  for (uint64_t index = 0; index < type->getArrayNumElements(); ++index)
    visit(member, index * layout.getTypeAllocSize(member));
}

Address advanced(Emitter &emitter, const Address &address, uint64_t offset) {
  return {integerOp(emitter, IntegerOp::Add, address.pointer, offset),
          address.space,
          static_cast<unsigned>(llvm::MinAlign(address.alignment, offset))};
}

} // namespace

Address Decoder::addressOf(const llvm::Value *pointer, uint64_t alignment) {
  constexpr unsigned constantSpace = 4;
  unsigned number = pointer->getType()->getPointerAddressSpace();
  auto space =
      number == constantSpace ? Space::Global : static_cast<Space>(number);
  if (!llvm::is_contained(
          {Space::Generic, Space::Global, Space::Shared, Space::Local}, space))
    refuse("an access to address space " + Twine(number));
  return {(*this)[pointer][0], space,
          vendor.needsAlignment ? static_cast<unsigned>(alignment) : 1};
}

Regs Decoder::loadValue(const Address &address, llvm::Type *type, bool polls) {
  if (!type->isAggregateType())
    return load(emitter, address, typesOf(type), polls);
  Regs results;
  forEachMember(layout, type, [&](llvm::Type *member, uint64_t offset) {
    results.append(
        loadValue(advanced(emitter, address, offset), member, polls));
  });
  return results;
}

void Decoder::storeValue(const Address &address, llvm::Type *type,
                         ArrayRef<Reg> value) {
  if (!type->isAggregateType())
    return store(emitter, address, value);
  forEachMember(layout, type, [&](llvm::Type *member, uint64_t offset) {
    size_t count = typesOf(member).size();
    storeValue(advanced(emitter, address, offset), member,
               value.take_front(count));
    value = value.drop_front(count);
  });
}

Regs Decoder::decodeAccess(const llvm::Instruction &instruction) {
  if (const auto *read = dyn_cast<llvm::LoadInst>(&instruction))
    return loadValue(
        addressOf(read->getPointerOperand(), read->getAlign().value()),
        read->getType(), /*polls=*/!read->isSimple());
  if (const auto *write = dyn_cast<llvm::StoreInst>(&instruction)) {
    storeValue(addressOf(write->getPointerOperand(), write->getAlign().value()),
               write->getValueOperand()->getType(),
               (*this)[write->getValueOperand()]);
    return {};
  }
  if (const auto *update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return atomic(emitter, addressOf(update->getPointerOperand(), 1),
                  atomicOpOf(update->getOperation()),
                  (*this)[update->getValOperand()]);
  if (const auto *swap = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
      swap && typesOf(swap->getType()).size() == 2) {
    Reg expected = (*this)[swap->getCompareOperand()][0],
        old = atomic(emitter, addressOf(swap->getPointerOperand(), 1),
                     AtomicOp::CompareAndSwap, expected,
                     (*this)[swap->getNewValOperand()][0])[0];
    return {old, compareIntegers(emitter, Equal, false, old, expected)};
  }
  if (const auto *fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    if (vendor.decodeRelease && llvm::isReleaseOrStronger(fence->getOrdering()))
      vendor.decodeRelease(emitter);
    return {};
  }
  const auto *allocation = dyn_cast<llvm::AllocaInst>(&instruction);
  std::optional<llvm::TypeSize> size =
      allocation ? allocation->getAllocationSize(layout) : std::nullopt;
  if (!size)
    refuse(Twine("this form of the instruction ") +
           instruction.getOpcodeName());
  // A pointer of 32 bits cuts the window off.
  return {emitter.constant(
      typesOf(allocation->getType())[0],
      localWindow +
          emitter.allocateLocal(*size, allocation->getAlign().value()))};
}

Regs Decoder::decodeAssembly(const llvm::CallInst &call) {
  const auto *assembly = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  auto asOneRegister = [&](ArrayRef<Reg> parts) {
    unsigned bits = countBits(parts);
    if (bits > 64)
      refuse("an operand of inline assembly with over 64 bits");
    return repack(emitter, parts, ScalarType::integer(bits))[0];
  };
  SmallVector<llvm::Type *, 8> outputs;
  if (call.getType()->isStructTy())
    llvm::append_range(outputs, call.getType()->subtypes());
  else if (!call.getType()->isVoidTy())
    outputs = {call.getType()};
  Regs operands;
  for (llvm::Type *output : outputs)
    operands.push_back(asOneRegister(repack(emitter, {}, typesOf(output))));
  for (const llvm::Value *input : call.args())
    operands.push_back(asOneRegister((*this)[input]));
  auto ties = llvm::to_vector(llvm::seq(operands.size()));
  SmallVector<StringRef, 16> constraints;
  assembly->getConstraintString().split(constraints, ',');
  for (auto [index, constraint] : llvm::enumerate(constraints))
    if (size_t tied = 0; !constraint.getAsInteger(10, tied)) {
      operands[tied] = operands[index];
      ties[index] = tied;
    }
  vendor.decodeAssembly({emitter, assembly->getAsmString(), operands, ties});
  Regs results;
  for (auto [output, value] : llvm::zip(outputs, operands))
    results.append(repack(emitter, value, typesOf(output)));
  return results;
}

Regs Decoder::decodeCall(const llvm::CallInst &call) {
  if (call.isInlineAsm())
    return decodeAssembly(call);
  const auto *callee = dyn_cast<llvm::Function>(call.getCalledOperand());
  if (!callee)
    refuse("a call through a pointer");
  StringRef symbol = callee->getName();
  llvm::SmallString<96> name(symbol.consume_front(intrinsicPrefix) ? "llvm."
                                                                   : "");
  name += symbol;
  const CallTable::Match *row = &vendor.intrinsics.find(name);
  if (!row->decode)
    row = &commonIntrinsics().find(name);
  SmallVector<ArrayRef<Reg>, 8> operands;
  for (const llvm::Value *argument : call.args())
    operands.push_back((*this)[argument]);
  ArrayRef<ScalarType> types = typesOf(call.getType());
  try {
    if (!row->decode)
      refuse("");
    checkAvailability(vendor.availability, name, emitter.machine);
    Regs results = row->decode({emitter, row->groups, operands, types});
    if (results.size() != types.size())
      return repack(emitter, results, types);
    for (auto [result, type] : llvm::zip(results, types))
      result = resize(emitter, result, type);
    return results;
  } catch (const Refusal &refusal) {
    refuse("the function " + name + (refusal.what.empty() ? "" : " with ") +
           refusal.what);
  }
}

} // namespace trireduce::simt
