/// Steps that compute each element by itself.

#include "corpus/generate/steps/Steps.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace trireduce::generate {
namespace {

/// None of these comes within 0.03 of a whole number for the numbers from 0 to
/// 7, so an approximation rounds down to the same one.
constexpr const char *functions[] = {"tl.exp({}) + 0.25",
                                     "tl.exp2({}) + 0.25",
                                     "tl.log({} + 1) * 4 + 0.3",
                                     "tl.log2({} + 1) * 4 + 0.3",
                                     "tl.sqrt({}) * 4 + 0.3",
                                     "tl.sqrt_rn({}) * 4 + 0.3",
                                     "tl.rsqrt({} + 1) * 8 + 0.3",
                                     "tl.sin({}) * 4 + 0.3",
                                     "tl.cos({}) * 4 + 0.3",
                                     "tl.erf({}) * 4 + 0.3",
                                     "{} / 3 + 0.1",
                                     "tl.div_rn({}, 3.0) + 0.1",
                                     "tl.ceil({} * 0.5) + 0.3",
                                     "libdevice.tanh({}) * 4 + 0.3",
                                     "libdevice.fast_expf({}) + 0.25",
                                     "libdevice.fast_dividef({}, 3.0) + 0.1"};
constexpr Range rangeOfFunctions = {-4, 1097};

Value secondOperand(Builder &b, const ValueType &type, Range wanted) {
  auto number = static_cast<int64_t>(
      b.random.below(std::min<int64_t>(wanted.high, 4) + 1));
  return b.random.oneIn(5) ? Value{Piece(number).text, type, {number, number}}
                           : broadcastable(b, type, wanted);
}

} // namespace

void addConstant(Builder &b) {
  const Element &element = b.pickElement();
  ValueType type = tileOf(b, element, b.pickShape(b.pickRank()));
  b.define(constant(type, static_cast<int64_t>(b.random.below(2))));
}

void addScalar(Builder &b) {
  int64_t number = b.random.pick({0, 1, 3, 16, 100});
  b.define(convert({format("(pid + {})", {b.integer(number)}), b.programId.type,
                    b.programId.range + Range{number, number}},
                   b.pickElement()));
}

void addIndex(Builder &b) {
  ValueType type = tileOf(b, elementNamed("int32"), b.pickShape(b.pickRank()));
  Value offsets = distinctOffsets(b, type), start = smallScalar(b, 7);
  if (b.random.oneIn(4) && !b.isGluon) {
    b.define(
        {format("(tl.randint({}, {}, 2) & 7).to(tl.int32)", {start, offsets}),
         type,
         {0, 7}});
    return;
  }
  // The offsets may be of 64 bits.
  b.define({format("({} + {}).to(tl.int32)", {offsets, start}), type,
            offsets.range + start.range});
}

void addArithmetic(Builder &b) {
  Value left = asNumber(anyValue(b));
  const Element &element = left.element();
  bool isSigned = element.range().low < 0;
  size_t choice = b.random.below(10);
  bool multiplies = choice == 3 || choice == 4 || choice == 5;
  auto most = multiplies ? static_cast<int64_t>(std::sqrt(element.limit / 2))
                         : element.limit / 2;
  left = fit(left, Range::within(most));
  Value right = secondOperand(b, left.type, Range::within(most));
  Value result{format("{} + {}", {left, right}), left.type,
               left.range + right.range};
  if (choice == 2 && isSigned) {
    result = {format("{} - {}", {left, right}), left.type,
              left.range + -right.range};
  } else if (multiplies) {
    result = {format("{} * {}", {left, right}), left.type,
              left.range * right.range};
    if (choice == 5) {
      Value term = operand(b, left.type, Range::within(element.limit / 2));
      result = {element.name == "float32" && right.type == left.type &&
                        !llvm::isDigit(right.text[0])
                    ? format("tl.fma({}, {}, {})", {left, right, term})
                    : format("{} + {}", {result, term}),
                left.type, result.range + term.range};
    }
  } else if (choice == 6 || choice == 7) {
    right = broadcastable(b, left.type);
    result = {
        format("tl.{}({}, {}).to({})",
               {choice == 6 ? "maximum" : "minimum", left, right, element}),
        left.type, left.range.unite(right.range)};
  } else if (choice == 8 && isSigned) {
    result = {format(b.random.pick({"-{}", "tl.abs({})"}), {left}), left.type,
              Range::within(left.range.magnitude())};
  } else if (choice == 9 && element.isFloat() && !b.isGluon) {
    result = {format("tl.clamp({}, -2, 2).to({})", {left, element}), left.type,
              Range::within(2)};
  }
  b.define(result);
}

void addBitwise(Builder &b) {
  Value left = fit(asInteger(anyValue(b)), {0, 15});
  StringRef op = b.random.pick({"&", "|", "^", "<<", ">>"});
  Value right = secondOperand(b, left.type, {0, op.size() == 1 ? 15 : 3});
  b.define({format("{} {} {}", {left, op, right}),
            left.type,
            {0, op == "<<" ? 120 : 15}});
}

void addDivision(Builder &b) {
  Value left = asInteger(anyValue(b)),
        right = secondOperand(b, left.type, {0, 7});
  b.define({format("{} {} ({} + 1)", {left, b.random.pick({"//", "%"}), right}),
            left.type, left.range.unite({})});
}

void addComparison(Builder &b) {
  Value left = asNumber(anyValue(b));
  Value result{format("({} {} {})",
                      {left, b.random.pick({"<", "<=", "==", "!=", ">", ">="}),
                       secondOperand(b, left.type, left.element().range())}),
               left.type.with(elementNamed("int1")),
               {0, 1}};
  if (b.random.oneIn(3))
    result.text = format("{} {} {}", {result, b.random.pick({"&", "|", "^"}),
                                      boundsMask(b, left.type)});
  b.define(result);
}

void addSelect(Builder &b) {
  Value left = anyValue(b);
  size_t choice = b.random.below(4);
  Value right =
      b.random.oneIn(3) ? constant(left.type, 0) : operand(b, left.type);
  b.define({choice == 0
                ? format("{} if {} else {}", {left, condition(b), right})
                : format("tl.where({}, {}, {})",
                         {choice == 1 ? boundsMask(b, left.type)
                                      : condition(b, left.type),
                          left, right}),
            left.type, left.range.unite(right.range)});
}

void addCast(Builder &b) {
  Value value = anyValue(b);
  const Element &to = b.pickElement();
  if (b.random.oneIn(6) && value.element().name == "float32") {
    b.define({format("({}.to(tl.int32, bitcast=True) & "
                     "0x7fffffff).to(tl.float32, bitcast=True)",
                     {value}),
              value.type,
              {0, value.range.magnitude()}});
    return;
  }
  // This rounding is an op of its own, with another lowering.
  if (b.random.oneIn(4) && to.isFloat() && to.bits == 16) {
    value = convert(value, elementNamed("float32"), to.range());
    b.define({format("{}.to({}, fp_downcast_rounding='rtz')", {value, to}),
              value.type.with(to), value.range});
  } else {
    b.define(convert(value, to));
  }
}

void addMath(Builder &b) {
  Value value = convert(anyValue(b), elementNamed("float32"), Range{0, 7});
  b.define({format("tl.floor({})", {format(b.random.pick(functions), {value})}),
            value.type, rangeOfFunctions});
}

void addAssembly(Builder &b) {
  Value value = asNumber(anyTile(b));
  if (value.element().bits > 32)
    value = convert(value, elementNamed("int32"));
  bool isAmd = b.isFor("hip:");
  value.text = format("tl.inline_asm_elementwise('{}', '{}', [{}], {}, {}, {})",
                      {isAmd ? "v_mov_b32 $0, $1" : "mov.b32 $0, $1;",
                       isAmd ? "=v,v" : "=r,r", value, value.element(),
                       b.random.oneIn(2), 32 / value.element().bits});
  b.define(value);
}

void addMap(Builder &b) {
  Value left = asNumber(anyTile(b)), right = operand(b, left.type);
  b.define(asDeclared({format("tl.map_elementwise({}, {}, {})",
                              {b.addHelper("larger(a, b):\n"
                                           "    if a > b:\n"
                                           "        return a\n"
                                           "    return b"),
                               left, right}),
                       left.type, left.range.unite(right.range)}));
}

} // namespace trireduce::generate
