/// The meanings are those of LLVM's language reference.

#include "oracles/devices/simt/emulator/Intrinsics.h"

#include "oracles/devices/simt/emulator/Instrumentation.h"
#include "oracles/devices/simt/emulator/Reals.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"

namespace trireduce::simt {
namespace {

IntegerOp integerOpNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<IntegerOp>>(name)
      .Case("add", IntegerOp::Add)
      .Case("mul", IntegerOp::Mul)
      .Case("and", IntegerOp::And)
      .Case("or", IntegerOp::Or)
      .Case("xor", IntegerOp::Xor)
      .Case("smin", IntegerOp::SMin)
      .Case("smax", IntegerOp::SMax)
      .Case("umin", IntegerOp::UMin)
      .Case("umax", IntegerOp::UMax)
      .Default(std::nullopt)
      .value();
}

FloatOp floatOpNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<FloatOp>>(name)
      .Case("minimum", FloatOp::Minimum)
      .Case("maximum", FloatOp::Maximum)
      .StartsWith("min", FloatOp::MinNum)
      .StartsWith("max", FloatOp::MaxNum)
      .Default(std::nullopt)
      .value();
}

/// Applies a function on `APInt`s to each element of the first operands.
template <size_t count>
Regs mapIntegers(const Call &call, auto function) {
  return call.elementwise<count>([&](Reg first, auto... others) {
    return call.emitter.compute(
        first.type,
        [function, bits = first.bits()](auto... patterns) {
          return uint64_t{function(llvm::APInt(bits, patterns)...)};
        },
        first, others...);
  });
}

Regs unaryInteger(const Call &call) {
  return mapIntegers<1>(call, [name = call.name[1]](const llvm::APInt &x) {
    return name == "ctpop"   ? x.popcount()
           : name == "ctlz"  ? x.countl_zero()
           : name == "cttz"  ? x.countr_zero()
           : name == "bswap" ? x.byteSwap().getZExtValue()
           : name == "abs"   ? x.abs().getZExtValue()
                             : x.reverseBits().getZExtValue();
  });
}

Regs saturate(const Call &call) {
  using Method = llvm::APInt (llvm::APInt::*)(const llvm::APInt &) const;
  Method method = llvm::StringSwitch<Method>(call.name[1])
                      .Case("uadd", &llvm::APInt::uadd_sat)
                      .Case("usub", &llvm::APInt::usub_sat)
                      .Case("sadd", &llvm::APInt::sadd_sat)
                      .Default(&llvm::APInt::ssub_sat);
  return mapIntegers<2>(call,
                        [method](const llvm::APInt &x, const llvm::APInt &y) {
                          return (x.*method)(y).getZExtValue();
                        });
}

Regs funnelShift(const Call &call) {
  return mapIntegers<3>(call, [isLeft = call.name[1] ==
                                        "l"](const llvm::APInt &high,
                                             const llvm::APInt &low,
                                             const llvm::APInt &amount) {
    unsigned bits = high.getBitWidth(), shift = amount.urem(bits);
    return high.concat(low).extractBitsAsZExtValue(bits, isLeft ? bits - shift
                                                                : shift);
  });
}

Regs testClass(const Call &call) {
  return call.elementwise<1>([&](Reg value) {
    const llvm::fltSemantics *semantics =
        value.type == f64   ? &llvm::APFloat::IEEEdouble()
        : value.type == f32 ? &llvm::APFloat::IEEEsingle()
        : value.type == f16 ? &llvm::APFloat::IEEEhalf()
                            : &llvm::APFloat::BFloat();
    return call.emitter.compute(
        i1,
        [=, wanted = call.immediate(1), bits = value.bits()](uint64_t x) {
          return (llvm::APFloat(*semantics, llvm::APInt(bits, x)).classify() &
                  wanted) != 0;
        },
        value);
  });
}

Regs splitExponent(const Call &call) {
  Reg value = call[0];
  return {mapDouble(call.emitter, value,
                    [](double x) {
                      int exponent = 0;
                      return std::frexp(x, &exponent);
                    }),
          call.emitter.compute(
              i32,
              [type = value.type](uint64_t x) {
                int exponent = 0;
                std::frexp(decodeFloat(type, x), &exponent);
                return static_cast<uint32_t>(exponent);
              },
              value)};
}

/// Calls the host's function for the scalar form of an intrinsic.
Regs callMath(const Call &call) {
  Regs results;
  for (size_t index = 0; index < call.results.size(); ++index) {
    Regs operands;
    for (ArrayRef<Reg> operand : call.operands)
      operands.push_back(operand[std::min(index, operand.size() - 1)]);
    std::optional<Reg> result = callLibrary(
        call.emitter,
        ("llvm." + call.name[1] + (call.resultType() == f64 ? ".f64" : ".f32"))
            .str(),
        operands, call.resultType());
    if (!result)
      refuse("these operands");
    results.push_back(*result);
  }
  return results;
}

} // namespace

Regs decodeLibraryCall(const Call &call) {
  Regs operands;
  for (size_t index = 0; index < call.operands.size(); ++index)
    operands.push_back(call[index]);
  if (std::optional<Reg> result =
          callLibrary(call.emitter, call.name[0], operands, call.resultType()))
    return {*result};
  refuse("");
}

void trap(Emitter &emitter) {
  emitter.act({}, {}, [](Issue &issue) {
    StringRef complaint = StringRef(issue.block.complaint).trim();
    issue.fault(complaint.empty() ? "trap" : "failed assertion",
                issue.active.first(), complaint);
  });
}

#define INTEGERS R"(\.(?:v\d+)?i\d+)"
#define FLOATS R"(\.(?:v\d+)?(?:b?f16|f32|f64))"

const CallTable &commonIntrinsics() {
  static const CallTable table = {
      {R"(llvm\.([su]min|[su]max))" INTEGERS,
       [](const Call &call) {
         return call.elementwise<2>([&](Reg a, Reg b) {
           return integerOp(call.emitter, integerOpNamed(call.name[1]), a, b);
         });
       }},
      {R"(llvm\.(abs|ctpop|ctlz|cttz|bswap|bitreverse))" INTEGERS,
       unaryInteger},
      {R"(llvm\.([su]add|[su]sub)\.sat)" INTEGERS, saturate},
      {R"(llvm\.fsh([lr]))" INTEGERS, funnelShift},
      {R"(llvm\.([su])cmp)" INTEGERS INTEGERS,
       [](const Call &call) {
         return call.elementwise<2>([&](Reg a, Reg b) {
           auto is = [&](unsigned outcome) {
             return resize(call.emitter,
                           compareIntegers(call.emitter, outcome,
                                           call.name[1] == "s", a, b),
                           call.resultType());
           };
           return integerOp(call.emitter, IntegerOp::Sub, is(Greater),
                            is(Less));
         });
       }},
      {R"(llvm\.vector\.reduce\.(add|mul|and|or|xor|[su]min|[su]max))" INTEGERS,
       [](const Call &call) -> Regs {
         Reg total = call.all(0)[0];
         for (Reg next : call.all(0).drop_front())
           total = integerOp(call.emitter, integerOpNamed(call.name[1]), total,
                             next);
         return {total};
       }},
      {R"(llvm\.((?:min|max)(?:num|imum|imumnum)))" FLOATS,
       [](const Call &call) {
         return call.elementwise<2>([&](Reg a, Reg b) {
           return floatOp(call.emitter, floatOpNamed(call.name[1]), a, b);
         });
       }},
      {R"(llvm\.(?:fma|fmuladd))" FLOATS,
       [](const Call &call) {
         return call.elementwise<3>([&](Reg a, Reg b, Reg c) {
           return multiplyAdd(call.emitter, a, b, c);
         });
       }},
      {R"(llvm\.fabs)" FLOATS,
       [](const Call &call) {
         return call.elementwise<1>(
             [&](Reg a) { return absolute(call.emitter, a); });
       }},
      {R"(llvm\.copysign)" FLOATS,
       [](const Call &call) {
         return call.elementwise<2>(
             [&](Reg a, Reg b) { return copySign(call.emitter, a, b); });
       }},
      {R"(llvm\.canonicalize)" FLOATS,
       [](const Call &call) { return Regs(call.all(0)); }},
      {R"(llvm\.is\.fpclass)" FLOATS, testClass},
      {R"(llvm\.frexp\.f(?:32|64)\.i32)", splitExponent},
      {R"(llvm\.(sqrt|exp|exp2|exp10|log|log2|log10|sin|cos|tanh|pow|floor|ceil)"
       R"(|trunc|rint|nearbyint|round|roundeven))" FLOATS,
       callMath},
      {R"(llvm\.(ldexp|powi))" FLOATS R"(\.(?:v\d+)?i32)", callMath},
      {R"(llvm\.experimental\.constrained\.fptrunc\.b?f16\.f32)",
       [](const Call &call) -> Regs {
         StringRef mode = call.emitter.stringAt(call[1]);
         if (mode != "round.tonearest" && mode != "round.towardzero")
           refuse(mode);
         return {convertFloat(call.emitter, call[0], call.resultType(),
                              mode == "round.tonearest"
                                  ? Rounding::NearestEven
                                  : Rounding::TowardZero)};
       }},
      {R"(llvm\.(?:assume|lifetime\.(?:start|end)\.p[05])"
       R"(|experimental\.noalias\.scope\.decl))",
       ignoreCall},
      {R"(llvm\.trap)",
       [](const Call &call) {
         trap(call.emitter);
         return Regs();
       }},
      // Messages.h has these names for the other side.
      {R"(tri_check_conversion_\w+)", checkConversion},
      {R"(tri_start_probe)", startProbe},
      {R"(tri_probe_\w+)", recordProbe},
  };
  return table;
}

} // namespace trireduce::simt
