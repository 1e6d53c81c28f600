/// Lowers the math dialect, calls of device functions, and inline assembly.

#include "oracles/devices/DeviceLibrary.h"
#include "oracles/devices/cpu/compiler/Lowering.h"
#include "pipeline/Syntax.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace trireduce::compiler {
namespace {

/// Upstream MLIR lowers these ops of the math dialect itself.
constexpr StringRef mathOps =
    "absi acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh "
    "ctlz ctpop cttz erf erfc exp exp2 expm1 floor fma fpowi log log10 log1p "
    "log2 powf round roundeven rsqrt sin sinh sqrt tan tanh trunc";

std::vector<Val> valuesOf(ArrayRef<Element> elements) {
  std::vector<Val> values;
  for (const Element &element : elements)
    values.push_back(element.value);
  return values;
}

void lowerAs(Lowering &l, const Op &op, StringRef name) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    return Element{l.op(name, valuesOf(x), type),
                   l.withoutOverflow(l.worst(x))};
  });
}

/// Lowers `math.absf` by clearing the sign bit. Going through f32 would turn
/// an infinity of 8 bits into a finite number.
void lowerAbsolute(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  unsigned width = bitsOf(result.type.element);
  std::string type = "i" + std::to_string(width);
  l.loop(result.type.count(), [&](const Val &index) {
    Element x = l.read(l.cell(l[op.operands[0]], index), type);
    Val cleared =
        l.arith("andi", x.value, l.integer(llvm::maxIntN(width), type));
    // The FNUZ formats have no negative zero. Its pattern is their NaN.
    if (StringRef(result.type.element).ends_with("FNUZ"))
      cleared = l.select(l.compare("eq", cleared, l.integer(0, type)), x.value,
                         cleared);
    l.write(l.cell(result, index), type, {cleared, x.shadow});
  });
}

/// Lowers isnan, isinf, isfinite and isnormal to comparisons, because upstream
/// MLIR lowers only some of them.
void lowerClassTest(Lowering &l, const Op &op) {
  StringRef predicate = op.name() == "math.isnan"   ? "uno"
                        : op.name() == "math.isinf" ? "oeq"
                                                    : "one";
  int lowest = llvm::APFloat::semanticsMinExponent(
      floatFormat(l[op.operands[0]].type.element)->semantics());
  l.map(op, [&](ArrayRef<Element> x, StringRef /*type*/) {
    Val size = l.op("math.absf", x[0].value, x[0].value.type),
        holds = l.compare(predicate, size, l.real(INFINITY, size.type));
    if (op.name() == "math.isnormal")
      holds = l.arith(
          "andi", holds,
          l.compare("oge", size, l.real(std::ldexp(1, lowest), size.type)));
    return Element{holds, x[0].shadow};
  });
}

void lowerClamp(Lowering &l, const Op &op) {
  bool keepsNan = numberOf(op, "propagateNan") != 0;
  l.map(op, [&](ArrayRef<Element> x, StringRef /*type*/) {
    Val raised =
        l.arith(keepsNan ? "maximumf" : "maxnumf", x[0].value, x[1].value);
    return Element{
        l.arith(keepsNan ? "minimumf" : "minnumf", raised, x[2].value),
        l.worst(x)};
  });
}

/// Lowers the ops that give both halves of a product of twice the width.
/// Canonicalization makes them of a multiplication of extended integers.
void lowerExtendedProduct(Lowering &l, const Op &op) {
  std::vector<Slot> x = l.slotsOf(op.operands), halves = l.slotsOf(op.results);
  const std::string &type = x[0].type.element;
  std::string wide = "i" + std::to_string(2 * bitsOf(type));
  StringRef extend =
      op.name() == "arith.mulsi_extended" ? "arith.extsi" : "arith.extui";
  l.loop(x[0].type.count(), [&](const Val &index) {
    Element a = l.get(x[0], index), b = l.get(x[1], index);
    Val low = l.arith("muli", l.op(extend, a.value, wide),
                      l.op(extend, b.value, wide));
    Val high = l.arith(
        "shrui", low, l.op("arith.extui", l.integer(bitsOf(type), type), wide));
    for (auto [half, value] : llvm::zip(halves, std::array{low, high}))
      l.put(half, index,
            {l.op("arith.trunci", value, type),
             l.withoutOverflow(l.worst({a, b}))});
  });
}

std::string integerLike(StringRef type) {
  return "i" + std::to_string(bitsOf(type));
}

/// Lowers `op` to a call of the device function `name`. Returns false if there
/// is none for the op's types.
bool lowerToDeviceFunction(Lowering &l, const Op &op, StringRef name) {
  std::vector<std::string> types;
  for (const Slot &operand : l.slotsOf(op.operands))
    types.push_back(computeType(operand.type.element));
  std::string wanted = computeType(l[op.results[0]].type.element);
  std::optional<DeviceFunction> function =
      findDeviceFunction(name, llvm::join(types, " "));
  // Callers declare a count or a truth value with the width that suits them.
  if (!function || (function->result != wanted &&
                    (function->result[0] != 'i' || wanted[0] != 'i')))
    return false;
  l.declare("func.func private @" + deviceFunctionSymbol.str() +
            "(i64, i64, i64, i64, i64) -> i64");
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    std::vector<Val> arguments = {l.integer(function->number)};
    for (const Val &value : valuesOf(x))
      arguments.push_back(l.resize(
          l.op("arith.bitcast", value, integerLike(value.type)), "i64", false));
    arguments.resize(1 + maxDeviceOperands, l.integer(0));
    Val pattern = l.resize(l.call(deviceFunctionSymbol, arguments, "i64"),
                           integerLike(function->result));
    return Element{
        l.op("arith.bitcast", l.resize(pattern, integerLike(type)), type),
        l.withoutOverflow(l.worst(x))};
  });
  return true;
}

void lowerExternal(Lowering &l, const Op &op) {
  std::string symbol = syntax::unquote(op.get("symbol"));
  if (!lowerToDeviceFunction(l, op, symbol))
    l.refuse("the function " + symbol + " of " + op.name());
}

/// Lowers inline PTX that is one instruction on the op's operands, in order.
void lowerAssembly(Lowering &l, const Op &op) {
  static const Regex
      comment = "//.*",
      filler = R"([\s{}]+)",
      instruction = R"(^([\w.]+)( \$0(?:, ?\$1(?:, ?\$2(?:, ?\$3)?)?)?)? ?;$)";
  std::string text =
      StringRef(
          filler.replace(
              comment.replace(syntax::unquote(op.get("asm_string")), ""), " "))
          .trim()
          .str();
  Regex::Match match = instruction.find(text);
  if (match && op.results.size() == 1) {
    // Launches do not overlap here, so these have nothing to wait for. Their
    // result is a dummy.
    if (match[1].starts_with("griddepcontrol."))
      return l.fill(l[op.results[0]], Taint::Poison);
    bool isNarrow = llvm::any_of(
        llvm::concat<const ir::ValueId>(op.operands, op.results),
        [&](ir::ValueId value) { return bitsOf(l[value].type.element) < 32; });
    if (!isNarrow && numberOf(op, "packed_element") == 1 &&
        match[2].count('$') == 1 + op.operands.size() &&
        lowerToDeviceFunction(l, op, match[1]))
      return;
  }
  l.refuse("the assembly `" + text + "` of " + op.name());
}

} // namespace

void addMath(Table &table) {
  auto addAs = [&](StringRef name, const std::string &scalarOp) {
    table[name] = [scalarOp](Lowering &l, const Op &op) {
      lowerAs(l, op, scalarOp);
    };
  };
  for (StringRef name : llvm::split(mathOps, ' '))
    addAs("math." + name.str(), "math." + name.str());
  addAs("tt.precise_sqrt", "math.sqrt");
  addAs("tt.precise_divf", "arith.divf");
  addAs("tt.approx_divf", "arith.divf");
  table["math.absf"] = lowerAbsolute;
  table["math.isnan"] = table["math.isinf"] = table["math.isfinite"] =
      table["math.isnormal"] = lowerClassTest;
  table["arith.mulsi_extended"] = table["arith.mului_extended"] =
      lowerExtendedProduct;
  table["tt.clampf"] = lowerClamp;
  table["tt.extern_elementwise"] = lowerExternal;
  table["tt.elementwise_inline_asm"] = lowerAssembly;
}

} // namespace trireduce::compiler
