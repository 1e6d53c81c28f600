#include "oracles/devices/simt/emulator/Reals.h"

#include "oracles/devices/DeviceLibrary.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::simt {
namespace {

/// Returns the lesser of two numbers that are not NaN, or with `isMax` the
/// greater. Equal numbers can differ only in the sign of a zero.
template <bool isMax, typename T>
T extremeOf(T x, T y) {
  using Bits = lanewise::Unsigned<sizeof(T)>;
  auto a = std::bit_cast<Bits>(x), b = std::bit_cast<Bits>(y);
  return x == y             ? std::bit_cast<T>(isMax ? a & b : a | b)
         : (x > y) == isMax ? x
                            : y;
}

template <typename T>
Reg applyToLanes(Emitter &emitter, FloatOp op, Reg a, Reg b) {
  auto map = [&]<typename Function>(Function /*function*/) {
    return emitter.map<T, T>(
        a.type,
        [](T x, T y) {
          // The host's NaN would depend on the order of the operands.
          using Bits = lanewise::Unsigned<sizeof(T)>;
          T result = Function()(x, y);
          return std::isnan(result) ? std::bit_cast<T>(~Bits() >> 1) : result;
        },
        a, b);
  };
  switch (op) {
  case FloatOp::Add:
    return map(std::plus<T>());
  case FloatOp::Sub:
    return map(std::minus<T>());
  case FloatOp::Mul:
    return map(std::multiplies<T>());
  case FloatOp::Div:
    return map(std::divides<T>());
  case FloatOp::Rem:
    return map([](T x, T y) -> T { return std::fmod(x, y); });
  case FloatOp::MinNum:
    return map([](T x, T y) {
      return std::isnan(x) ? y : std::isnan(y) ? x : extremeOf<false>(x, y);
    });
  case FloatOp::MaxNum:
    return map([](T x, T y) {
      return std::isnan(x) ? y : std::isnan(y) ? x : extremeOf<true>(x, y);
    });
  case FloatOp::Minimum:
    return map([](T x, T y) {
      return std::isnan(x) ? x : std::isnan(y) ? y : extremeOf<false>(x, y);
    });
  case FloatOp::Maximum:
    break;
  }
  return map([](T x, T y) {
    return std::isnan(x) ? x : std::isnan(y) ? y : extremeOf<true>(x, y);
  });
}

template <typename T>
Reg compareLanes(Emitter &emitter, unsigned outcomes, Reg a, Reg b) {
  return emitter.map<T, T, uint32_t>(
      i1,
      [](T x, T y, uint32_t wanted) {
        uint32_t found = uint32_t{x == y} * Equal | uint32_t{x > y} * Greater |
                         uint32_t{x < y} * Less;
        return ((found == 0 ? Unordered : found) & wanted) != 0;
      },
      a, b, emitter.constant(i32, outcomes));
}

uint64_t signOf(Reg value) { return 1ULL << (value.bits() - 1); }

Reg widened(Emitter &emitter, Reg value) {
  if (value.type == f16)
    return emitter.map<uint32_t>(
        f32, [](uint32_t x) { return halfToSingle(x); }, value);
  if (value.type == bf16)
    return integerOp(emitter, IntegerOp::Shl, value.as(f32), 16);
  return value;
}

} // namespace

Reg floatOp(Emitter &emitter, FloatOp op, Reg a, Reg b) {
  if (a.type == f64)
    return applyToLanes<double>(emitter, op, a, b);
  // An f32 has over twice the digits of a half, so rounding twice does no harm.
  return convertFloat(emitter,
                      applyToLanes<float>(emitter, op, widened(emitter, a),
                                          widened(emitter, b)),
                      a.type);
}

Reg multiplyAdd(Emitter &emitter, Reg a, Reg b, Reg c) {
  auto fused = [](auto x, auto y, auto z) { return std::fma(x, y, z); };
  if (a.type == f32)
    return emitter.map<float, float, float>(f32, fused, a, b, c);
  return convertFloat(emitter,
                      emitter.map<double, double, double>(
                          f64, fused, convertFloat(emitter, a, f64),
                          convertFloat(emitter, b, f64),
                          convertFloat(emitter, c, f64)),
                      a.type);
}

Reg compareFloats(Emitter &emitter, unsigned outcomes, Reg a, Reg b) {
  return a.type == f64
             ? compareLanes<double>(emitter, outcomes, a, b)
             : compareLanes<float>(emitter, outcomes, widened(emitter, a),
                                   widened(emitter, b));
}

Reg negate(Emitter &emitter, Reg value) {
  return integerOp(emitter, IntegerOp::Xor, value, signOf(value));
}

Reg absolute(Emitter &emitter, Reg value) {
  return integerOp(emitter, IntegerOp::And, value, signOf(value) - 1);
}

Reg copySign(Emitter &emitter, Reg size, Reg sign) {
  return integerOp(emitter, IntegerOp::Or, absolute(emitter, size),
                   integerOp(emitter, IntegerOp::And, sign, signOf(sign)));
}

Reg flushSubnormal(Emitter &emitter, Reg value) {
  unsigned mantissa =
      value.type == f64 ? 52 : formatOf(value.type).mantissaBits;
  return emitter.select(
      compareIntegers(emitter, Less, /*isSigned=*/false,
                      absolute(emitter, value),
                      emitter.constant(value.type, 1ULL << mantissa)),
      integerOp(emitter, IntegerOp::And, value, signOf(value)), value);
}

Reg floatConstant(Emitter &emitter, ScalarType type, double number) {
  return emitter.constant(type, encodeFloat(type, number));
}

Reg convertFloat(Emitter &emitter, Reg value, ScalarType type,
                 Rounding rounding) {
  if (value.type == type)
    return value;
  value = widened(emitter, value);
  if (value.type == type)
    return value;
  if (type == f64)
    return emitter.map<float>(f64, [](float x) { return double{x}; }, value);
  if (type == f16 && rounding == Rounding::NearestEven && emitter.roundToHalf)
    return emitter.roundToHalf(emitter, value);
  if (rounding != Rounding::NearestEven || (value.type == f64 && type != f32))
    return toFormat(emitter, value, formatOf(type), rounding, Overflow::Ieee)
        .as(type);
  if (type == f32)
    return emitter.map<double>(
        f32, [](double x) { return static_cast<float>(x); }, value);
  if (type == f16)
    return emitter.map<float>(
        f16, [](float x) { return singleToHalf(x); }, value);
  return emitter.map<float>(
      bf16, [](float x) { return singleToBfloat(x); }, value);
}

Reg fromFormat(Emitter &emitter, Reg value, const Format &format) {
  auto with = [&]<const Format * known>() {
    return emitter.map<uint32_t>(
        f32,
        [](uint32_t x) {
          static const auto table = [] {
            std::array<float, 256> numbers = {};
            for (auto [pattern, number] : llvm::enumerate(numbers))
              number = static_cast<float>(known->decode(pattern));
            return numbers;
          }();
          return table[x & 0xFF];
        },
        value);
  };
  if (&format == &halfFormat || &format == &bfloatFormat)
    return widened(emitter, value.as(&format == &halfFormat ? f16 : bf16));
  // Tensor cores ignore the low bits of an f32.
  if (&format == &tf32Format)
    return integerOp(emitter, IntegerOp::And, value.as(f32), ~0x1FFFU);
  return &format == &e4m3       ? with.operator()<&e4m3>()
         : &format == &e5m2     ? with.operator()<&e5m2>()
         : &format == &e4m3Fnuz ? with.operator()<&e4m3Fnuz>()
         : &format == &e5m2Fnuz ? with.operator()<&e5m2Fnuz>()
         : &format == &e2m1     ? with.operator()<&e2m1>()
                                : value.as(f32);
}

Reg toFormat(Emitter &emitter, Reg value, const Format &format,
             Rounding rounding, Overflow overflow) {
  return emitter.compute(
      ScalarType::integer(format.bits()),
      [=, type = value.type](uint64_t x) {
        return format.encode(decodeFloat(type, x), rounding, overflow);
      },
      value);
}

Reg integerToFloat(Emitter &emitter, Reg value, bool isSigned, ScalarType type,
                   Rounding rounding) {
  // Where the integer fits in an f32 or that is the result, it rounds only
  // once.
  if (rounding == Rounding::NearestEven &&
      (value.bits() <= 24 || (isSigned && value.bits() == 32 && type == f32)))
    return convertFloat(emitter,
                        emitter.map<int32_t>(
                            f32,
                            [](int32_t x) { return static_cast<float>(x); },
                            resize(emitter, value, i32, isSigned)),
                        type);
  if (type == f64 && rounding != Rounding::NearestEven && value.type.isWide())
    refuse("a directed conversion from 64 bits to f64");
  return emitter.compute(
      type,
      [=](uint64_t x) -> uint64_t {
        if (type != f64)
          return formatOf(type).encode(withStickyBit(x, isSigned), rounding);
        return std::bit_cast<uint64_t>(
            isSigned ? static_cast<double>(static_cast<int64_t>(x))
                     : static_cast<double>(x));
      },
      resize(emitter, value, i64, isSigned));
}

Reg floatToInteger(Emitter &emitter, Reg value, ScalarType type, bool isSigned,
                   Rounding rounding) {
  return emitter.compute(
      type,
      [=, from = value.type](uint64_t x) {
        return saturateToInteger(roundToWhole(decodeFloat(from, x), rounding),
                                 type.bits, isSigned);
      },
      value);
}

std::optional<Reg> callLibrary(Emitter &emitter, StringRef name,
                               ArrayRef<Reg> operands, ScalarType result) {
  if (operands.empty() || operands.size() > compiler::maxDeviceOperands)
    return std::nullopt;
  Regs inputs;
  std::vector<std::string> types;
  for (Reg operand : operands) {
    inputs.push_back(widened(emitter, operand));
    types.push_back((operand.type.isFloat() ? "f" : "i") +
                    std::to_string(inputs.back().bits()));
  }
  auto function = compiler::findDeviceFunction(name, llvm::join(types, " "));
  if (!function)
    return std::nullopt;
  bool isFloat = function->result.starts_with("f"),
       isWide = function->result.ends_with("64");
  if (isFloat != result.isFloat())
    return std::nullopt;
  inputs.resize(compiler::maxDeviceOperands, inputs[0]);
  Reg value = emitter.compute(
      isFloat ? (isWide ? f64 : f32) : (isWide ? i64 : i32),
      [number = function->number](auto... patterns) {
        return compiler::callDeviceFunction(number, patterns...);
      },
      inputs[0], inputs[1], inputs[2], inputs[3]);
  return isFloat ? convertFloat(emitter, value, result)
                 : resize(emitter, value, result);
}

} // namespace trireduce::simt
