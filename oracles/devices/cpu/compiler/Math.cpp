/// Lowers the math dialect, and calls to the functions of libdevice and ocml.

#include "oracles/devices/cpu/compiler/Lowering.h"
#include "pipeline/Syntax.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace trireduce::compiler {
namespace {

/// These functions have the same name in the math dialect and in the device
/// libraries.
constexpr StringRef mathOps =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
    "erfc exp exp2 expm1 floor fma "
    "isfinite isinf isnan log log10 log1p log2 round rsqrt sin sinh sqrt tan "
    "tanh trunc";
/// Device functions that map to an op with a different name.
constexpr std::pair<StringRef, StringRef> renamed[] = {
    {"abs", "math.absi"},        {"llabs", "math.absi"},
    {"fabs", "math.absf"},       {"pow", "math.powf"},
    {"powi", "math.fpowi"},      {"pown", "math.fpowi"},
    {"rint", "math.roundeven"},  {"nearbyint", "math.roundeven"},
    {"finite", "math.isfinite"}, {"clz", "math.ctlz"},
    {"popc", "math.ctpop"},      {"fmod", "arith.remf"},
    {"fmax", "arith.maxnumf"},   {"fmin", "arith.minnumf"},
    {"fdivide", "arith.divf"},   {"fdiv", "arith.divf"},
    {"ddiv", "arith.divf"},      {"fsqrt", "math.sqrt"},
    {"dsqrt", "math.sqrt"},      {"frsqrt", "math.rsqrt"}};
/// Device functions that are lowered to calls to the host's libm.
constexpr StringRef libm =
    "exp10 fdim hypot ilogb j0 j1 ldexp lgamma llrint llround logb nextafter "
    "remainder scalbn tgamma y0 y1";

bool containsWord(StringRef names, StringRef name) {
  return llvm::is_contained(llvm::split(names, ' '), name);
}

std::vector<Val> valuesOf(ArrayRef<Element> elements) {
  std::vector<Val> values;
  for (const Element &element : elements)
    values.push_back(element.value);
  return values;
}

/// Emits isnan, isinf or isfinite as a comparison, because upstream MLIR lowers
/// only some of them.
Val emitFloatClassTest(Lowering &l, StringRef name, const Val &value) {
  StringRef predicate = name == "math.isnan"   ? "uno"
                        : name == "math.isinf" ? "oeq"
                                               : "one";
  return l.compare(predicate, l.op("math.absf", value, value.type),
                   l.real(INFINITY, value.type));
}

void lowerAs(Lowering &l, const Op &op, StringRef name) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    Val result = name.starts_with("math.is")
                     ? emitFloatClassTest(l, name, x[0].value)
                     : l.op(name, valuesOf(x), x[0].value.type);
    return Element{l.resize(result, type, false), l.worst(x)};
  });
}

void lowerToLibm(Lowering &l, const Op &op, StringRef name) {
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    std::string function = name.str() + (x[0].value.type == "f32" ? "f" : ""),
                types;
    for (const Element &operand : x)
      types += (types.empty() ? "" : ", ") + operand.value.type;
    l.declare("func.func private @" + function + "(" + types + ") -> " +
              type.str());
    return Element{l.call(function, valuesOf(x), type), l.worst(x)};
  });
}

void lowerExternal(Lowering &l, const Op &op) {
  static const Regex decorated =
      R"(^(?:__nv_(?:fast_)?|__ocml_(?:native_)?|__triton_hip_(?:fast_)?|llvm\.(?:amdgcn\.)?)(\w+?)(?:_rn)?(?:[_.][fi]\d+)?$)";
  std::string symbol = syntax::unquote(op.get("symbol"));
  Regex::Match match = decorated.find(symbol);
  StringRef stem = match ? match[1] : "";
  // libdevice adds the suffix `f` to most float functions, and `d` or `ll` to
  // some others.
  for (StringRef name :
       {stem, stem.ends_with("ll")                         ? stem.drop_back(2)
              : stem.ends_with("f") || stem.ends_with("d") ? stem.drop_back()
                                                           : stem}) {
    if (containsWord(mathOps, name))
      return lowerAs(l, op, "math." + name.str());
    if (containsWord(libm, name))
      return lowerToLibm(l, op, name);
    for (auto [from, to] : renamed)
      if (from == name)
        return lowerAs(l, op, to);
  }
  l.refuse("the function " + symbol + " of " + op.name());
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

/// Lowers the only inline assembly that Triton's own passes emit, which rounds
/// f32 to TF32.
void lowerAssembly(Lowering &l, const Op &op) {
  if (op.get("asm_string") != "\"cvt.rna.tf32.f32 $0, $1;\"")
    return l.refuse("the op " + op.name());
  l.map(op, [&](ArrayRef<Element> x, StringRef type) {
    Val bits = l.arith("addi", l.op("arith.bitcast", x[0].value, "i32"),
                       l.integer(0x1000, "i32"));
    return Element{l.op("arith.bitcast",
                        l.arith("andi", bits, l.integer(-0x2000, "i32")), type),
                   x[0].shadow};
  });
}

} // namespace

void addMath(Table &table) {
  for (StringRef names :
       {mathOps, StringRef("absf absi ctlz ctpop cttz fpowi powf roundeven")})
    for (StringRef name : llvm::split(names, ' '))
      table["math." + name.str()] = [](Lowering &l, const Op &op) {
        lowerAs(l, op, op.name());
      };
  table["tt.precise_sqrt"] = [](Lowering &l, const Op &op) {
    lowerAs(l, op, "math.sqrt");
  };
  table["tt.precise_divf"] = [](Lowering &l, const Op &op) {
    lowerAs(l, op, "arith.divf");
  };
  table["tt.extern_elementwise"] = lowerExternal;
  table["tt.clampf"] = lowerClamp;
  table["tt.elementwise_inline_asm"] = lowerAssembly;
}

} // namespace trireduce::compiler
