/// Lowers the arith dialect, and Triton's own integer and conversion ops.

#include "oracles/devices/cpu/compiler/Lowering.h"
#include "pipeline/Syntax.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace trireduce::compiler {
namespace {

/// Emits `op` on scalar operands. Flags such as `nsw` and `fastmath`, which
/// only promise something, are dropped.
Element emitScalarOp(Lowering &l, const Op &op, ArrayRef<Element> operands,
                     StringRef type) {
  std::vector<Val> values;
  for (const Element &operand : operands)
    values.push_back(operand.value);
  Element result{l.op(op.name(), values, type,
                      op.has("predicate")
                          ? "predicate = " + op.get("predicate").str()
                          : ""),
                 l.worst(operands)};
  // Offsets are made with these ops. Any other is a sign of a hash.
  bool isLinear = llvm::is_contained(
      {"arith.addi", "arith.subi", "arith.muli", "arith.shli", "arith.trunci"},
      op.name());
  if (isLinear && type == "i32") {
    for (Val &value : values)
      value = l.resize(value, "i64");
    Val exact = values.size() == 1 ? values[0] : l.op(op.name(), values, "i64");
    result.shadow =
        l.taintIf(l.compare("ne", exact, l.resize(result.value, "i64")),
                  Taint::Overflow, result.shadow);
  } else if (!isLinear && op.name() != "arith.extsi" &&
             values[0].type[0] == 'i') {
    result.shadow = l.withoutOverflow(result.shadow);
  }
  return result;
}

void lowerElementwise(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    return emitScalarOp(l, op, x, type);
  });
}

/// Lowers and, or and multiply. The result is defined whenever one defined
/// operand determines it, as in `0 & x`. Masks rely on that.
void lowerWithAbsorbingValue(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    Element result = emitScalarOp(l, op, x, type);
    Val absorbing = l.integer(op.name() == "arith.ori" ? -1 : 0, type);
    for (const Element &operand : x) {
      Val decides = l.arith("andi", l.compare("eq", operand.value, absorbing),
                            l.compare("eq", operand.shadow, l.defined()));
      result.shadow = l.select(decides, l.defined(), result.shadow);
    }
    return result;
  });
}

void lowerDivision(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    Val bad = l.compare("eq", x[1].value, l.integer(0, type));
    l.trapIf(l.arith("andi", bad, l.compare("eq", x[1].shadow, l.defined())),
             abi::Trap::DivisionByZero);
    if (op.name().ends_with("si")) {
      Val lowest = l.compare("eq", x[0].value,
                             l.integer(llvm::minIntN(bitsOf(type)), type));
      bad = l.arith("ori", bad,
                    l.arith("andi", lowest,
                            l.compare("eq", x[1].value, l.integer(-1, type))));
    }
    Element divisor{l.select(bad, l.integer(1, type), x[1].value),
                    l.taintIf(bad, Taint::Poison, x[1].shadow)};
    return emitScalarOp(l, op, {x[0], divisor}, type);
  });
}

void lowerShift(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    Val limit = l.integer(bitsOf(type) - 1, type),
        tooFar = l.compare("ugt", x[1].value, limit);
    Element result =
        emitScalarOp(l, op,
                     {x[0],
                      {l.select(tooFar, limit, x[1].value),
                       l.taintIf(tooFar, Taint::Poison, x[1].shadow)}},
                     type);
    // On GPUs, an oversized shift amount shifts out every bit.
    if (op.name() != "arith.shrsi")
      result.value = l.select(tooFar, l.integer(0, type), result.value);
    return result;
  });
}

/// Lowers fptosi and fptoui. An out-of-range result is tainted as poison, and
/// its value saturates as it does on GPUs.
void lowerFloatToInteger(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    bool isSigned = op.name() == "arith.fptosi";
    auto bits = static_cast<int>(bitsOf(type));
    double end = std::ldexp(1, bits - isSigned), start = isSigned ? -end : 0;
    Val value = l.op("math.trunc", l.resize(x[0].value, "f64"), "f64");
    Val low = l.compare("ult", value, l.real(start, "f64")),
        high = l.compare("oge", value, l.real(end, "f64"));
    Val outside = l.arith("ori", low, high);
    Val result =
        l.op(op.name(), l.select(outside, l.real(start, "f64"), value), type);
    result =
        l.select(l.compare("uno", value, value), l.integer(0, type), result);
    return Element{
        l.select(high, l.integer(isSigned ? llvm::maxIntN(bits) : -1, type),
                 result),
        l.taintIf(outside, Taint::Poison, x[0].shadow)};
  });
}

/// Lowers a float conversion to a copy, since writing an element rounds it to
/// its type.
void lowerFloatCast(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  if (op.operands.size() > 1 || op.has("roundingmode") ||
      numberOf(op, "rounding") > 1)
    return l.refuse("this rounding mode of " + op.name());
  l.loop(result.type.count(), [&](const Val &index) {
    l.write(l.cell(result, index), result.type.element,
            l.get(l[op.operands[0]], index),
            /*towardZero=*/numberOf(op, "rounding", 1) == 0);
  });
}

void lowerIndexCast(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    return Element{l.resize(x[0].value, type, op.name() == "arith.index_cast"),
                   x[0].shadow};
  });
}

void lowerSelect(Lowering &l, const Op &op) {
  std::vector<Slot> x = l.slotsOf(op.operands);
  const Slot &result = l[op.results[0]];
  l.loop(result.type.cells(), [&](const Val &index) {
    Element condition = l.get(x[0], index);
    Element chosen = l.read(
        l.select(condition.value, l.cell(x[1], index), l.cell(x[2], index)),
        "i64");
    l.write(l.cell(result, index), "i64",
            {chosen.value, l.worst({condition, chosen})});
  });
}

void lowerMultiplyHigh(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    std::string wide = "i" + std::to_string(2 * bitsOf(type));
    auto widen = [&](const Val &value) {
      return l.op("arith.extui", value, wide);
    };
    Val product = l.arith("muli", widen(x[0].value), widen(x[1].value));
    return Element{
        l.op("arith.trunci",
             l.arith("shrui", product, widen(l.integer(bitsOf(type), type))),
             type),
        l.worst(x)};
  });
}

uint64_t patternOf(StringRef literal, StringRef type) {
  uint64_t pattern = literal == "true" ? 1 : 0;
  int64_t integer = 0;
  double number = 0;
  if (const FloatFormat *format = floatFormat(type);
      format && !literal.starts_with("0x"))
    return literal.getAsDouble(number) ? 0 : format->encode(number);
  return literal.getAsInteger(0, pattern) && !literal.getAsInteger(10, integer)
             ? integer
             : pattern;
}

/// Returns the bit pattern of each element of a constant, or a single pattern
/// for a splat.
std::vector<uint64_t> patternsOf(StringRef attribute, StringRef type) {
  StringRef text =
      attribute.take_front(syntax::findOutside(attribute, ":")).trim();
  if (text.consume_front("dense<"))
    text.consume_back(">");
  std::vector<uint64_t> patterns;
  if (text.consume_front("\"0x")) {
    std::string bytes = llvm::fromHex(text.drop_back());
    for (size_t index = 0; index < bytes.size() / bytesOf(type); ++index)
      patterns.push_back(patternAt(bytes, bytesOf(type), index));
    return patterns;
  }
  llvm::SmallVector<StringRef> literals;
  llvm::SplitString(text, literals, "[], ");
  for (StringRef literal : literals)
    patterns.push_back(patternOf(literal, type));
  return patterns;
}

void lowerConstant(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  std::vector<uint64_t> patterns =
      patternsOf(op.get("value"), result.type.element);
  auto set = [&](const Val &cell, uint64_t pattern) {
    l.write(cell, "i64",
            {l.integer(static_cast<int64_t>(pattern)), l.defined()});
  };
  if (op.get("value").starts_with("dense_") ||
      op.get("value").starts_with("sparse") ||
      (patterns.size() != 1 && std::ssize(patterns) != result.type.count()))
    l.refuse("the constant " + op.get("value"));
  else if (patterns.size() == 1)
    l.loop(result.type.count(),
           [&](const Val &index) { set(l.cell(result, index), patterns[0]); });
  else
    for (auto [index, pattern] : llvm::enumerate(patterns))
      set(l.cell(result, static_cast<int64_t>(index)), pattern);
}

} // namespace

void addArithmetic(Table &table) {
  auto add = [&](StringRef names, auto lowering) {
    for (StringRef name : llvm::split(names, ' '))
      table["arith." + name.str()] = lowering;
  };
  add("addi subi xori maxsi maxui minsi minui cmpi extsi extui trunci sitofp "
      "uitofp addf subf mulf divf remf negf "
      "maximumf minimumf maxnumf minnumf cmpf",
      lowerElementwise);
  add("andi ori muli", lowerWithAbsorbingValue);
  add("divsi divui remsi remui ceildivsi ceildivui floordivsi", lowerDivision);
  add("shli shrsi shrui", lowerShift);
  add("fptosi fptoui", lowerFloatToInteger);
  add("extf truncf", lowerFloatCast);
  add("index_cast index_castui", lowerIndexCast);
  add("select", lowerSelect);
  add("constant", lowerConstant);
  table["tt.fp_to_fp"] = lowerFloatCast;
  table["tt.mulhiui"] = lowerMultiplyHigh;
  table["ub.poison"] = [](Lowering &l, const Op &op) {
    l.fill(l[op.results[0]], Taint::Poison);
  };
}

} // namespace trireduce::compiler
