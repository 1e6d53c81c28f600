/// Decodes types, constants and the instructions that have no effect.

#include "oracles/devices/simt/worker/Decoder.h"

#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/worker/ReadModule.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

namespace trireduce::simt {
namespace {

/// AMD's buffer resources are pointers of 128 bits in this address space.
constexpr unsigned resourceSpace = 8;

std::string textOf(const auto &entity) {
  std::string text;
  llvm::raw_string_ostream(text) << entity;
  return text;
}

/// Returns the generic address at which an address space starts.
uint64_t windowOf(const llvm::Type *pointer) {
  auto space = static_cast<Space>(pointer->getPointerAddressSpace());
  return space == Space::Shared  ? sharedWindow
         : space == Space::Local ? localWindow
                                 : 0;
}

std::optional<IntegerOp> integerOpOf(unsigned opcode) {
  static const llvm::SmallDenseMap<unsigned, IntegerOp, 32> ops = {
      {Instruction::Add, IntegerOp::Add},
      {Instruction::Sub, IntegerOp::Sub},
      {Instruction::Mul, IntegerOp::Mul},
      {Instruction::And, IntegerOp::And},
      {Instruction::Or, IntegerOp::Or},
      {Instruction::Xor, IntegerOp::Xor},
      {Instruction::Shl, IntegerOp::Shl},
      {Instruction::LShr, IntegerOp::LShr},
      {Instruction::AShr, IntegerOp::AShr},
      {Instruction::UDiv, IntegerOp::UDiv},
      {Instruction::SDiv, IntegerOp::SDiv},
      {Instruction::URem, IntegerOp::URem},
      {Instruction::SRem, IntegerOp::SRem}};
  auto found = ops.find(opcode);
  return found == ops.end() ? std::nullopt : std::optional(found->second);
}

unsigned outcomesOf(llvm::CmpInst::Predicate predicate) {
  using llvm::ICmpInst;
  if (llvm::CmpInst::isFPPredicate(predicate))
    return predicate;
  return (ICmpInst::isTrueWhenEqual(predicate) ? Equal : 0U) |
         (predicate == ICmpInst::ICMP_EQ   ? 0U
          : predicate == ICmpInst::ICMP_NE ? Less | Greater
          : ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate) ? Greater
                                                                   : Less);
}

} // namespace

ArrayRef<ScalarType> Decoder::typesOf(llvm::Type *type) {
  if (auto known = types.find(type); known != types.end())
    return known->second;
  SmallVector<ScalarType, 32> parts;
  if (type->isIntegerTy()) {
    for (unsigned left = type->getIntegerBitWidth(); left > 0;
         left -= parts.back().bits)
      parts.push_back(ScalarType::integer(std::min(left, 64U)));
  } else if (type->isPointerTy()) {
    parts.assign(type->getPointerAddressSpace() == resourceSpace ? 2 : 1,
                 windowOf(type) != 0 ? i32 : i64);
  } else if (type->isHalfTy() || type->isBFloatTy() || type->isFloatTy() ||
             type->isDoubleTy()) {
    parts = {type->isHalfTy()     ? f16
             : type->isBFloatTy() ? bf16
             : type->isFloatTy()  ? f32
                                  : f64};
  } else if (isa<llvm::FixedVectorType, llvm::ArrayType>(type)) {
    for (uint64_t count =
             type->isArrayTy()
                 ? type->getArrayNumElements()
                 : cast<llvm::FixedVectorType>(type)->getNumElements();
         count > 0; --count)
      llvm::append_range(parts, typesOf(type->getContainedType(0)));
  } else if (type->isStructTy()) {
    for (llvm::Type *member : type->subtypes())
      llvm::append_range(parts, typesOf(member));
    if (llvm::all_of(type->subtypes(), [&](llvm::Type *member) {
          return typesOf(member).size() == 1;
        }))
      flatStructs.insert(type);
  } else if (!type->isVoidTy()) {
    refuse("the type " + textOf(*type));
  }
  return types[type] = ArrayRef(parts).copy(allocator);
}

void Decoder::define(const llvm::Value *value, ArrayRef<Reg> registers) {
  values[value] = registers.copy(allocator);
}

ArrayRef<Reg> Decoder::operator[](const llvm::Value *value) {
  if (auto known = values.find(value); known != values.end())
    return known->second;
  if (const auto *constant = dyn_cast<llvm::Constant>(value)) {
    define(value, decodeConstant(*constant));
  } else if (const auto *wrapper = dyn_cast<llvm::MetadataAsValue>(value)) {
    const auto *text = dyn_cast<llvm::MDString>(wrapper->getMetadata());
    define(value, emitter.constant(
                      i64, emitter.addConstants(
                               (text ? text->getString().str() : "") + '\0')));
  } else {
    refuse("a use that its definition does not dominate");
  }
  return values[value];
}

Reg Decoder::addressOf(const llvm::GlobalVariable &global) {
  // The one variable in shared memory is the dynamic allocation as a whole.
  if (windowOf(global.getType()) == sharedWindow && global.isDeclaration())
    return emitter.constant(i32, 0);
  if (windowOf(global.getType()) != 0 || !global.hasInitializer())
    refuse("the variable @" + global.getName());
  auto *contents = const_cast<llvm::Constant *>(global.getInitializer());
  if (contents->needsRelocation())
    refuse("an address in the variable @" + global.getName());
  std::string bytes(layout.getTypeAllocSize(contents->getType()), '\0');
  for (auto [offset, byte] : llvm::enumerate(bytes))
    if (auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(
            llvm::ConstantFoldLoadFromConst(
                contents, llvm::Type::getInt8Ty(global.getContext()),
                llvm::APInt(64, offset), layout)))
      byte = static_cast<char>(number->getZExtValue());
  return emitter.constant(i64, emitter.addConstants(bytes));
}

Regs Decoder::decodeConstant(const llvm::Constant &constant) {
  ArrayRef<ScalarType> parts = typesOf(constant.getType());
  Regs results;
  // Triton relies on 0 for a masked load with no `other`, so undef is 0 too.
  if (constant.isNullValue() || isa<llvm::UndefValue>(constant)) {
    for (ScalarType type : parts)
      results.push_back(emitter.constant(type, 0));
  } else if (const auto *global = dyn_cast<llvm::GlobalVariable>(&constant)) {
    results = {addressOf(*global)};
  } else if (isa<llvm::ConstantExpr>(constant)) {
    results = decodeOperator(cast<llvm::Operator>(constant));
  } else if (constant.getType()->isAggregateType() ||
             constant.getType()->isVectorTy()) {
    for (unsigned index = 0; results.size() < parts.size(); ++index)
      llvm::append_range(results, (*this)[constant.getAggregateElement(index)]);
  } else if (const auto *real = dyn_cast<llvm::ConstantFP>(&constant)) {
    results = {emitter.constant(
        parts[0], real->getValue().bitcastToAPInt().getZExtValue())};
  } else if (const auto *whole = dyn_cast<llvm::ConstantInt>(&constant)) {
    for (auto [index, type] : llvm::enumerate(parts))
      results.push_back(
          emitter.constant(type, whole->getValue().getRawData()[index]));
  } else {
    refuse("the constant " + textOf(constant));
  }
  return results;
}

Reg Decoder::decodeElement(const llvm::Operator &op, ArrayRef<Reg> operands,
                           ScalarType type) {
  unsigned opcode = op.getOpcode();
  Reg a = operands.front(), b = operands.back();
  if (const auto *join = dyn_cast<llvm::PossiblyDisjointInst>(&op);
      join && join->isDisjoint())
    return integerOp(emitter, IntegerOp::DisjointOr, a, b);
  if (std::optional<IntegerOp> kind = integerOpOf(opcode))
    return integerOp(emitter, *kind, a, b);
  switch (opcode) {
  case Instruction::FAdd:
    return floatOp(emitter, FloatOp::Add, a, b);
  case Instruction::FSub:
    return floatOp(emitter, FloatOp::Sub, a, b);
  case Instruction::FMul:
    return floatOp(emitter, FloatOp::Mul, a, b);
  case Instruction::FDiv:
    return floatOp(emitter, FloatOp::Div, a, b);
  case Instruction::FRem:
    return floatOp(emitter, FloatOp::Rem, a, b);
  case Instruction::FNeg:
    return negate(emitter, a);
  case Instruction::ICmp:
    return compareIntegers(emitter,
                           outcomesOf(cast<llvm::CmpInst>(op).getPredicate()),
                           cast<llvm::CmpInst>(op).isSigned(), a, b);
  case Instruction::FCmp:
    return compareFloats(
        emitter, outcomesOf(cast<llvm::CmpInst>(op).getPredicate()), a, b);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    return resize(emitter, a, type, opcode == Instruction::SExt);
  case Instruction::FPTrunc:
  case Instruction::FPExt:
    return convertFloat(emitter, a, type);
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return integerToFloat(emitter, a, opcode == Instruction::SIToFP, type);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return floatToInteger(emitter, a, type, opcode == Instruction::FPToSI);
  case Instruction::AddrSpaceCast:
    // A window starts at a multiple of 2^32, so the way back cuts it off.
    return resize(emitter,
                  integerOp(emitter, IntegerOp::Add, resize(emitter, a, i64),
                            windowOf(op.getOperand(0)->getType())),
                  type);
  default:
    refuse(Twine("the instruction ") + Instruction::getOpcodeName(opcode));
  }
}

/// Takes the few instructions with which a product of 128 bits is computed.
Regs Decoder::decodeLongInteger(const llvm::Operator &op) {
  unsigned opcode = op.getOpcode();
  ArrayRef<Reg> a = (*this)[op.getOperand(0)];
  if (opcode == Instruction::ZExt || opcode == Instruction::Trunc)
    return repack(emitter, a, typesOf(op.getType()));
  if (opcode != Instruction::Mul && opcode != Instruction::LShr)
    refuse(Twine("the instruction ") + Instruction::getOpcodeName(opcode) +
           " of the type i128");
  ArrayRef<Reg> b = (*this)[op.getOperand(1)];
  return emitter.derive(
      {i64, i64}, {a[0], a[1], b[0], b[1]}, [opcode](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          auto operand = [&](size_t first) {
            return __uint128_t{issue.input(first + 1, thread)} << 64 |
                   issue.input(first, thread);
          };
          __uint128_t result = opcode == Instruction::Mul
                                   ? operand(0) * operand(2)
                                   : operand(0) >> operand(2) % 128;
          issue.setResult(0, thread, result);
          issue.setResult(1, thread, result >> 64);
        });
      });
}

Regs Decoder::decodeOffset(const llvm::GEPOperator &gep) {
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> terms;
  llvm::APInt offset(layout.getIndexSizeInBits(gep.getPointerAddressSpace()),
                     0);
  if (gep.getPointerAddressSpace() == resourceSpace ||
      !gep.collectOffset(layout, offset.getBitWidth(), terms, offset))
    refuse("the address " + textOf(gep));
  auto elementOf = [&](const llvm::Value *value, size_t index) {
    ArrayRef<Reg> elements = (*this)[value];
    return elements[std::min(index, elements.size() - 1)];
  };
  Regs results;
  for (auto [index, type] : llvm::enumerate(typesOf(gep.getType()))) {
    Reg address = integerOp(emitter, IntegerOp::Add,
                            elementOf(gep.getPointerOperand(), index),
                            offset.getSExtValue());
    for (const auto &[value, scale] : terms)
      address = integerOp(
          emitter, IntegerOp::Add, address,
          integerOp(emitter, IntegerOp::Mul,
                    resize(emitter, elementOf(value, index), type, true),
                    scale.getSExtValue()));
    results.push_back(address);
  }
  return results;
}

Regs Decoder::decodeOperator(const llvm::Operator &op) {
  ArrayRef<ScalarType> parts = typesOf(op.getType());
  if (const auto *gep = dyn_cast<llvm::GEPOperator>(&op))
    return decodeOffset(*gep);
  SmallVector<ArrayRef<Reg>, 3> operands;
  for (const llvm::Value *operand : op.operand_values())
    operands.push_back((*this)[operand]);
  unsigned opcode = op.getOpcode();
  if (opcode == Instruction::BitCast || opcode == Instruction::Freeze)
    return repack(emitter, operands[0], parts);
  Regs results;
  if (opcode == Instruction::Select) {
    for (auto [index, a, b] : llvm::enumerate(operands[1], operands[2]))
      results.push_back(emitter.select(
          operands[0][index * operands[0].size() / parts.size()], a, b));
    return results;
  }
  if (!operands.empty() && (op.getType()->isIntegerTy(128) ||
                            op.getOperand(0)->getType()->isIntegerTy(128)))
    return decodeLongInteger(op);
  if (operands.empty() || op.getType()->getScalarSizeInBits() > 64 ||
      op.getOperand(0)->getType()->getScalarSizeInBits() > 64)
    refuse(Twine("the instruction ") + Instruction::getOpcodeName(opcode) +
           " of the type " + textOf(*op.getType()));
  for (auto [index, type] : llvm::enumerate(parts))
    results.push_back(decodeElement(
        op, {operands.front()[index], operands.back()[index]}, type));
  return results;
}

std::pair<size_t, size_t> Decoder::memberOf(llvm::Type *type,
                                            ArrayRef<unsigned> indices) {
  size_t first = 0;
  for (unsigned index : indices) {
    if (type->isArrayTy()) {
      type = type->getArrayElementType();
      first += index * typesOf(type).size();
      continue;
    }
    if (flatStructs.contains(type))
      first += index;
    else
      for (llvm::Type *member : type->subtypes().take_front(index))
        first += typesOf(member).size();
    type = type->getStructElementType(index);
  }
  return {first, typesOf(type).size()};
}

Regs Decoder::decodeShuffle(const Instruction &instruction) {
  Regs elements((*this)[instruction.getOperand(0)]);
  if (instruction.getOperand(0)->getType()->getScalarSizeInBits() > 64)
    refuse("the type " + textOf(*instruction.getOperand(0)->getType()));
  if (const auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    llvm::append_range(elements, (*this)[shuffle->getOperand(1)]);
    Regs results;
    for (int index : shuffle->getShuffleMask())
      results.push_back(index < 0 ? emitter.constant(elements[0].type, 0)
                                  : elements[index]);
    return results;
  }
  bool inserts = isa<llvm::InsertElementInst>(instruction);
  Reg index = (*this)[instruction.getOperand(inserts ? 2 : 1)][0],
      other = inserts ? (*this)[instruction.getOperand(1)][0] : elements[0];
  std::optional<uint64_t> known = emitter.constantOf(index);
  for (auto [place, element] : llvm::enumerate(elements)) {
    if (known && *known != place)
      continue;
    Reg isHere = known ? emitter.constant(i1, 1)
                       : compareIntegers(emitter, Equal, false, index,
                                         emitter.constant(index.type, place));
    if (inserts)
      element = emitter.select(isHere, other, element);
    else
      other = emitter.select(isHere, element, other);
  }
  return inserts ? elements : Regs{other};
}

void Decoder::decode(const Instruction &instruction) {
  emitter.site = instruction.hasMetadata() ? debugLineOf(instruction) : 0;
  if (const auto *extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    const llvm::Value *whole = extract->getAggregateOperand();
    auto [first, count] = memberOf(whole->getType(), extract->getIndices());
    ArrayRef<Reg> member = (*this)[whole].slice(first, count);
    values[extract] = member;
  } else if (const auto *insert =
                 dyn_cast<llvm::InsertValueInst>(&instruction)) {
    SmallVector<Reg, 128> whole((*this)[insert->getAggregateOperand()]);
    llvm::copy((*this)[insert->getInsertedValueOperand()],
               whole.begin() +
                   memberOf(insert->getType(), insert->getIndices()).first);
    define(insert, whole);
  } else if (isa<llvm::ShuffleVectorInst, llvm::InsertElementInst,
                 llvm::ExtractElementInst>(instruction)) {
    define(&instruction, decodeShuffle(instruction));
  } else if (const auto *call = dyn_cast<llvm::CallInst>(&instruction)) {
    define(call, decodeCall(*call));
  } else if (instruction.mayReadOrWriteMemory() ||
             isa<llvm::AllocaInst>(instruction)) {
    define(&instruction, decodeAccess(instruction));
  } else {
    define(&instruction, decodeOperator(cast<llvm::Operator>(instruction)));
  }
}

} // namespace trireduce::simt
