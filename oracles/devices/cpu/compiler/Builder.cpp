#include "oracles/devices/cpu/compiler/Builder.h"

#include "pipeline/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce::compiler {
namespace {

using llvm::formatv;

constexpr StringRef pointerType = "!llvm.ptr",
                    cellType = "!llvm.array<4 x i32>";

std::string listOf(ArrayRef<Val> values, std::string Val::*part) {
  return llvm::join(
      llvm::map_range(values, [&](const Val &value) { return value.*part; }),
      ", ");
}

} // namespace

Val Builder::define(StringRef type, const std::string &text) {
  Val value{"%v" + std::to_string(names++), type.str()};
  line(value.name + " = " + text);
  return value;
}

Val Builder::op(StringRef name, ArrayRef<Val> operands, StringRef type,
                StringRef properties) {
  return define(
      type, formatv("\"{0}\"({1}){2} : ({3}) -> {4}", name,
                    listOf(operands, &Val::name),
                    properties.empty() ? "" : " <{" + properties.str() + "}>",
                    listOf(operands, &Val::type), type));
}

Val Builder::arith(StringRef name, const Val &a, const Val &b) {
  return define(a.type, formatv("arith.{0} {1}, {2} : {3}", name, a.name,
                                b.name, a.type));
}

Val Builder::compare(StringRef predicate, const Val &a, const Val &b) {
  return define("i1", formatv("arith.cmp{0} {1}, {2}, {3} : {4}", a.type[0],
                              predicate, a.name, b.name, a.type));
}

Val Builder::select(const Val &condition, const Val &a, const Val &b) {
  return op("llvm.select", {condition, a, b}, a.type);
}

Val Builder::integer(int64_t value, StringRef type) {
  return define(type, formatv("llvm.mlir.constant({0} : {1}) : {1}",
                              asInteger(value, bitsOf(type)), type));
}

Val Builder::real(double value, StringRef type) {
  return define(type, formatv("llvm.mlir.constant({0:X} : {1}) : {1}",
                              floatFormat(type)->encode(value), type));
}

Val Builder::resize(const Val &value, StringRef type, bool isSigned) {
  if (value.type == type)
    return value;
  bool widens = bitsOf(type) > bitsOf(value.type);
  if (type[0] == 'f')
    return op(widens ? "arith.extf" : "arith.truncf", value, type);
  return op(!widens    ? "arith.trunci"
            : isSigned ? "arith.extsi"
                       : "arith.extui",
            value, type);
}

Val Builder::call(StringRef function, ArrayRef<Val> arguments, StringRef type) {
  std::string text = formatv("func.call @{0}({1}) : ({2}) -> ({3})", function,
                             listOf(arguments, &Val::name),
                             listOf(arguments, &Val::type), type);
  if (!type.empty())
    return define(type, text);
  line(text);
  return {};
}

Val Builder::load(const Val &pointer, StringRef type) {
  return define(
      type, formatv("llvm.load {0} : !llvm.ptr -> {1}", pointer.name, type));
}

void Builder::store(const Val &pointer, const Val &value) {
  line(formatv("llvm.store {0}, {1} : {2}, !llvm.ptr", value.name, pointer.name,
               value.type));
}

Val Builder::advance(const Val &pointer, const Val &cells) {
  return define(
      pointerType,
      formatv(
          "llvm.getelementptr {0}[{1}] : (!llvm.ptr, i64) -> !llvm.ptr, {2}",
          pointer.name, cells.name, cellType));
}

Val Builder::advance(const Val &pointer, int64_t cells) {
  if (cells >= 1 << 28) // A constant GEP index has only 29 bits.
    return advance(pointer, integer(cells));
  return define(
      pointerType,
      formatv("llvm.getelementptr {0}[{1}] : (!llvm.ptr) -> !llvm.ptr, {2}",
              pointer.name, cells, cellType));
}

Val Builder::shadowAddress(const Val &cell) {
  return define(
      pointerType,
      formatv("llvm.getelementptr {0}[1] : (!llvm.ptr) -> !llvm.ptr, i64",
              cell.name));
}

std::string Builder::newLabel() { return "^b" + std::to_string(names++); }

void Builder::label(StringRef name) { line(name.str() + ":"); }

void Builder::jump(StringRef target) { line("llvm.br " + target.str()); }

void Builder::branch(const Val &condition, StringRef yes, StringRef no) {
  line(formatv("llvm.cond_br {0}, {1}, {2}", condition.name, yes, no));
}

void Builder::when(const Val &condition, llvm::function_ref<void()> yes,
                   llvm::function_ref<void()> no) {
  std::string first = newLabel(), second = newLabel(),
              end = no ? newLabel() : second;
  branch(condition, first, second);
  for (const auto &[name, arm] : {std::pair(first, yes), {second, no}})
    if (arm) {
      label(name);
      arm();
      jump(end);
    }
  label(end);
}

void Builder::loop(int64_t count, llvm::function_ref<void(const Val &)> body) {
  Val zero = integer(0);
  if (count == 1)
    return body(zero);
  std::string head = newLabel(), end = newLabel();
  Val index{"%v" + std::to_string(names++), "i64"};
  line(formatv("llvm.br {0}({1} : i64)\n{0}({2}: i64):", head, zero.name,
               index.name));
  body(index);
  Val next = arith("addi", index, integer(1));
  line(formatv("llvm.cond_br {0}, {1}({2} : i64), {3}",
               compare("slt", next, integer(count)).name, head, next.name,
               end));
  label(end);
}

void Builder::nest(ArrayRef<int64_t> shape,
                   llvm::function_ref<void(ArrayRef<Val>, const Val &)> body) {
  if (shape.empty())
    return body({}, integer(0));
  nest(shape.drop_back(), [&](ArrayRef<Val> outer, const Val &position) {
    Val start = outer.empty() ? position
                              : arith("muli", position, integer(shape.back()));
    loop(shape.back(), [&](const Val &index) {
      std::vector<Val> point = outer.vec();
      point.push_back(index);
      body(point, outer.empty() ? index : arith("addi", start, index));
    });
  });
}

} // namespace trireduce::compiler
