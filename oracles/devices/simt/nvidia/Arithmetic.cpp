/// Instructions and intrinsics that compute within one thread.

#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/nvidia/Rows.h"

#include "llvm/ADT/StringSwitch.h"

namespace trireduce::simt::ptx {
namespace {

bool isSigned(StringRef type) { return type.starts_with("s"); }
bool isPair(StringRef type) { return type.ends_with("x2"); }

/// Returns the halves of an operand whose type is a pair, or else the operand.
Regs readParts(const Statement &statement, size_t index, StringRef type) {
  if (isPair(type))
    return repack(statement.emitter, statement.read(index, i32), ptxType(type));
  return {statement.read(index, ptxType(type))};
}

void writeParts(const Statement &statement, ArrayRef<Reg> parts) {
  statement.write(0, repack(statement.emitter, parts,
                            ScalarType::integer(countBits(parts))));
}

Reg flushedIf(bool flushes, Emitter &emitter, Reg value) {
  return flushes ? flushSubnormal(emitter, value) : value;
}

/// Returns the operands of a call, flushed if its name says so.
Regs operandsOf(const Call &call) {
  Regs operands;
  for (size_t index = 0; index < call.operands.size(); ++index)
    operands.push_back(
        flushedIf(call.name[0].contains(".ftz"), call.emitter, call[index]));
  return operands;
}

Reg callOrRefuse(Emitter &emitter, const Twine &name, ArrayRef<Reg> operands,
                 ScalarType result) {
  if (std::optional<Reg> value =
          callLibrary(emitter, name.str(), operands, result))
    return *value;
  refuse("these operands");
}

unsigned outcomesNamed(StringRef name) {
  unsigned unordered = name.consume_back("u") ? Unordered : 0U;
  return unordered | llvm::StringSwitch<unsigned>(name)
                         .Case("eq", Equal)
                         .Case("ne", Less | Greater)
                         .Case("lt", Less)
                         .Case("lo", Less)
                         .Case("le", Less | Equal)
                         .Case("ls", Less | Equal)
                         .Case("gt", Greater)
                         .Case("hi", Greater)
                         .Case("ge", Greater | Equal)
                         .Case("hs", Greater | Equal)
                         .Case("num", Less | Equal | Greater)
                         .Default(Unordered);
}

FloatOp extremeNamed(StringRef name, bool propagatesNan) {
  if (name == "min")
    return propagatesNan ? FloatOp::Minimum : FloatOp::MinNum;
  return propagatesNan ? FloatOp::Maximum : FloatOp::MaxNum;
}

/// NaN gives 0 from f32 or a half to 32 bits or fewer, and otherwise the
/// pattern with only its top bit set.
Reg toInteger(Emitter &emitter, Reg value, ScalarType type, bool isSigned,
              Rounding rounding) {
  Reg result = floatToInteger(emitter, value, type, isSigned, rounding);
  if (!type.isWide() && !value.type.isWide())
    return result;
  return emitter.select(compareFloats(emitter, Unordered, value, value),
                        emitter.constant(type, 1ULL << (type.bits - 1)),
                        result);
}

} // namespace

Rounding roundingNamed(StringRef name) {
  return llvm::StringSwitch<Rounding>(name)
      .Case("rna", Rounding::NearestAway)
      .StartsWith("rz", Rounding::TowardZero)
      .StartsWith("rm", Rounding::Down)
      .StartsWith("rp", Rounding::Up)
      .Default(Rounding::NearestEven);
}

const Format &formatNamed(StringRef name) {
  return *llvm::StringSwitch<const Format *>(name)
              .StartsWith("e4m3", &e4m3)
              .StartsWith("e5m2", &e5m2)
              .StartsWith("f16", &halfFormat)
              .StartsWith("bf16", &bfloatFormat)
              .Case("tf32", &tf32Format)
              .Default(&singleFormat);
}

void move(const Statement &statement) {
  ScalarType type = ptxType(statement.name[1]);
  auto partOf = [&](size_t index) {
    size_t length = statement.lengthOf(index);
    if (length == 0 || type.bits % length != 0)
      refuse("a list of that length");
    return length == 1 ? type : ScalarType::integer(type.bits / length);
  };
  statement.write(0, repack(statement.emitter, statement.readList(1, partOf(1)),
                            partOf(0)));
}

void integerArithmetic(const Statement &statement) {
  using Op = IntegerOp;
  Emitter &emitter = statement.emitter;
  ScalarType type = ptxType(statement.name[2]);
  bool hasSign = isSigned(statement.name[2]);
  Op op = llvm::StringSwitch<Op>(statement.name[1])
              .Case("add", Op::Add)
              .Case("sub", Op::Sub)
              .Case("min", hasSign ? Op::SMin : Op::UMin)
              .Case("max", hasSign ? Op::SMax : Op::UMax)
              .Case("div", hasSign ? Op::SDiv : Op::UDiv)
              .Case("rem", hasSign ? Op::SRem : Op::URem)
              .Case("and", Op::And)
              .Case("or", Op::Or)
              .Case("xor", Op::Xor)
              .Case("shl", Op::Shl)
              .Default(hasSign ? Op::AShr : Op::LShr);
  // The amount of a shift always has 32 bits.
  Reg second = statement.name[1].starts_with("sh")
                   ? resize(emitter,
                            integerOp(emitter, Op::UMin, statement.read(2, i32),
                                      type.bits),
                            type)
                   : statement.read(2, type);
  statement.write(0, integerOp(emitter, op, statement.read(1, type), second));
}

void integerUnary(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  Reg value = statement.read(1, ptxType(statement.name[2])),
      negated = integerOp(emitter, IntegerOp::Sub,
                          emitter.constant(value.type, 0), value);
  statement.write(0, statement.name[1] == "neg" ? negated
                     : statement.name[1] == "abs"
                         ? integerOp(emitter, IntegerOp::SMax, value, negated)
                         : integerOp(emitter, IntegerOp::Xor, value, ~0ULL));
}

void multiplyIntegers(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef part = statement.name[2];
  ScalarType type = ptxType(statement.name[3]),
             result =
                 part == "wide" ? ScalarType::integer(2 * type.bits) : type;
  if (result.bits > 64)
    refuse("");
  bool hasSign = isSigned(statement.name[3]);
  Reg product =
      integerOp(emitter,
                part != "hi" ? IntegerOp::Mul
                : hasSign    ? IntegerOp::SMulHigh
                             : IntegerOp::UMulHigh,
                resize(emitter, statement.read(1, type), result, hasSign),
                resize(emitter, statement.read(2, type), result, hasSign));
  statement.write(0, statement.name[1] == "mul"
                         ? product
                         : integerOp(emitter, IntegerOp::Add, product,
                                     statement.read(3, result)));
}

void addWithCarry(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  Reg a = statement.read(1, i32), b = statement.read(2, i32);
  if (statement.name[1] == "mad") {
    a = integerOp(emitter,
                  statement.has("hi") ? IntegerOp::UMulHigh : IntegerOp::Mul, a,
                  b);
    b = statement.read(3, i32);
  }
  IntegerOp op = statement.name[1] == "sub" ? IntegerOp::Sub : IntegerOp::Add;
  Reg total =
      integerOp(emitter, op, resize(emitter, a, i64), resize(emitter, b, i64));
  std::optional<Reg> &carry = statement.carry();
  if (!statement.name[2].empty()) {
    if (!carry)
      refuse("a carry that is set elsewhere");
    total = integerOp(emitter, op, total, resize(emitter, *carry, i64));
  }
  statement.write(0, resize(emitter, total, i32));
  if (statement.has("cc"))
    carry = emitter.select(emitter.guard.value(),
                           extractBits(emitter, total, 32, i1),
                           carry.value_or(emitter.constant(i1, 0)));
}

void lookUpLogic(const Statement &statement) {
  statement.write(
      0,
      statement.emitter.compute(
          i32,
          [table = statement.immediate(4)](uint64_t a, uint64_t b, uint64_t c) {
            uint64_t result = 0;
            for (unsigned row = 0; row < 8; ++row)
              if (table >> row & 1)
                result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) &
                          (row & 1 ? c : ~c);
            return result;
          },
          statement.read(1, i32), statement.read(2, i32),
          statement.read(3, i32)));
}

void extractField(const Statement &statement) {
  statement.write(
      0, statement.emitter.compute(
             i32,
             [hasSign = isSigned(statement.name[1])](
                 uint64_t value, uint64_t start, uint64_t length) -> uint64_t {
               if (length == 0)
                 return 0;
               // Beyond its top, the value goes on with its sign.
               auto field = static_cast<uint64_t>(
                   (hasSign ? llvm::SignExtend64<32>(value)
                            : static_cast<int64_t>(value)) >>
                   std::min<uint64_t>(start, 32));
               unsigned bits = std::min<uint64_t>(length, 32);
               return hasSign ? llvm::SignExtend64(field, bits)
                              : field & llvm::maxUIntN(bits);
             },
             statement.read(1, i32), statement.read(2, i8),
             statement.read(3, i8)));
}

void floatArithmetic(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef name = statement.name[1], type = statement.name[4];
  bool flushes = statement.has("ftz");
  Regs results;
  for (size_t part = 0; part < (isPair(type) ? 2U : 1U); ++part) {
    auto operand = [&](size_t index) {
      return flushedIf(flushes, emitter,
                       readParts(statement, index, type)[part]);
    };
    FloatOp op = llvm::StringSwitch<FloatOp>(name)
                     .Case("add", FloatOp::Add)
                     .Case("sub", FloatOp::Sub)
                     .Case("mul", FloatOp::Mul)
                     .Case("div", FloatOp::Div)
                     .Default(extremeNamed(name, statement.has("NaN")));
    results.push_back(
        flushedIf(flushes, emitter,
                  name == "neg"   ? negate(emitter, operand(1))
                  : name == "abs" ? absolute(emitter, operand(1))
                  : name == "fma"
                      ? multiplyAdd(emitter, operand(1), operand(2), operand(3))
                      : floatOp(emitter, op, operand(1), operand(2))));
  }
  writeParts(statement, results);
}

void callInstruction(const Statement &statement) {
  ScalarType type = ptxType(statement.name[1].drop_front());
  Regs operands;
  for (size_t index = 1; index < statement.count(); ++index)
    operands.push_back(statement.read(index, type));
  statement.write(
      0, callOrRefuse(statement.emitter, statement.name[0], operands, type));
}

void compare(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef result = statement.name[2], type = statement.name[3];
  unsigned outcomes = outcomesNamed(statement.name[1]);
  if (statement.count() != 3 ||
      (!result.empty() && isPair(result) != isPair(type)))
    refuse("these operands");
  Regs results;
  for (auto [a, b] : llvm::zip(readParts(statement, 1, type),
                               readParts(statement, 2, type))) {
    Reg holds = a.type.isFloat()
                    ? compareFloats(emitter, outcomes, a, b)
                    : compareIntegers(emitter, outcomes, isSigned(type), a, b);
    // A float result is 1.0 for true, and an integer has all its bits set.
    ScalarType part = result.empty() ? i1 : ptxType(result);
    results.push_back(
        part.isFloat() ? emitter.select(holds, floatConstant(emitter, part, 1),
                                        emitter.constant(part, 0))
                       : resize(emitter, holds, part, /*isSigned=*/true));
  }
  writeParts(statement, results);
}

void selectByPredicate(const Statement &statement) {
  ScalarType type = ptxType(statement.name[1]);
  statement.write(0, statement.emitter.select(statement.read(3, i1),
                                              statement.read(1, type),
                                              statement.read(2, type)));
}

void convert(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef mode = statement.name[1], to = statement.name[3],
            from = statement.name[4];
  Rounding rounding = roundingNamed(mode);
  ScalarType type = ptxType(to);
  Reg value = statement.read(1, ptxType(from));
  value = flushedIf(statement.has("ftz") && value.type == f32, emitter, value);
  if (!value.type.isFloat())
    value = type.isFloat()
                ? integerToFloat(emitter, value, isSigned(from), type, rounding)
                : resize(emitter, value, type, isSigned(from));
  else if (!type.isFloat())
    value = toInteger(emitter, value, type, isSigned(to), rounding);
  else if (to == "tf32")
    value = integerOp(
        emitter, IntegerOp::Shl,
        toFormat(emitter, value, tf32Format, rounding, Overflow::Ieee).as(f32),
        32 - tf32Format.bits());
  else if (mode.ends_with("i"))
    value = convertFloat(
        emitter,
        mapDouble(emitter, value,
                  [rounding](double x) { return roundToWhole(x, rounding); }),
        type);
  else
    value = convertFloat(emitter, value, type, rounding);
  statement.write(
      0, flushedIf(statement.has("ftz") && type == f32, emitter, value),
      isSigned(to));
}

void convertPair(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  const Format &to = formatNamed(statement.name[3]),
               &from = formatNamed(statement.name[4]);
  // Of two separate operands, the first gives the upper half.
  Regs parts =
      isPair(statement.name[4])
          ? repack(emitter,
                   statement.read(1, ScalarType::integer(2 * from.bits())),
                   ScalarType::integer(from.bits()))
          : Regs{statement.read(2, f32), statement.read(1, f32)};
  for (Reg &part : parts)
    part = toFormat(emitter, fromFormat(emitter, part, from), to,
                    roundingNamed(statement.name[1]),
                    statement.has("satfinite") ? Overflow::ClampAll
                                               : Overflow::Ieee);
  writeParts(statement, parts);
}

Regs roundedArithmetic(const Call &call) {
  // libdevice has a function for each of these, and its own names for the
  // modes.
  StringRef op = call.name[1], letter = call.name[4];
  StringRef mode = llvm::StringSwitch<StringRef>(call.name[2])
                       .Case("rm", "rd")
                       .Case("rp", "ru")
                       .Default(call.name[2]);
  std::string stem = op != "fma"     ? (letter + op).str()
                     : letter == "f" ? "fmaf"
                                     : "fma";
  return {flushedIf(!call.name[3].empty(), call.emitter,
                    callOrRefuse(call.emitter, "__nv_" + stem + "_" + mode,
                                 operandsOf(call), call.resultType()))};
}

Regs approximate(const Call &call) {
  StringRef op = call.name[1];
  if (call.resultType() != f64)
    return {callOrRefuse(call.emitter, op + call.name[2] + ".f32",
                         operandsOf(call), f32)};
  if (op != "rcp.approx" && op != "rsqrt.approx")
    refuse("");
  return {callOrRefuse(call.emitter,
                       op == "rcp.approx" ? "__nv_rcp64h" : "__nv_rsqrt",
                       operandsOf(call), f64)};
}

Regs unaryFloat(const Call &call) {
  // NVVM's `round` is `cvt.rni`, which takes a tie to the even number.
  using Function = double (*)(double);
  return {mapDouble(
      call.emitter, operandsOf(call).front(),
      llvm::StringSwitch<Function>(call.name[1])
          .Case("fabs", Function(std::fabs))
          .Case("floor", Function(std::floor))
          .Case("ceil", Function(std::ceil))
          .Case("trunc", Function(std::trunc))
          .Case("round", Function(std::rint))
          .Default([](double x) { return x > 0 ? std::min(x, 1.0) : 0.0; }))};
}

Regs extremeWithSign(const Call &call) {
  Emitter &emitter = call.emitter;
  FloatOp op = extremeNamed(call.name[1], !call.name[3].empty());
  Regs operands = operandsOf(call);
  Reg a = operands.front(), b = operands.back();
  if (call.name[4].empty())
    return {floatOp(emitter, op, a, b)};
  return {copySign(
      emitter, floatOp(emitter, op, absolute(emitter, a), absolute(emitter, b)),
      integerOp(emitter, IntegerOp::Xor, a, b))};
}

Regs convertToInteger(const Call &call) {
  return {toInteger(call.emitter, operandsOf(call).front(), call.resultType(),
                    call.name[1].empty(), roundingNamed(call.name[2]))};
}

Regs convertFromInteger(const Call &call) {
  return {integerToFloat(call.emitter, call[0], call.name[1].empty(),
                         call.resultType(), roundingNamed(call.name[2]))};
}

} // namespace trireduce::simt::ptx
