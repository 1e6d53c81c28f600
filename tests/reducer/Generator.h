#ifndef TRI_REDUCE_TESTS_REDUCER_GENERATOR_H
#define TRI_REDUCE_TESTS_REDUCER_GENERATOR_H

#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace trireduce {

/// Writes a valid module of calls, loops, branches, casts and tensors. A seed
/// gives the same one with every standard library.
class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  std::string module() {
    for (; functions < 3; ++functions) {
      line("func.func @g{0}(%a: i32, %b: i32, %t: tensor<8x4xi32>) -> i32 {{",
           functions);
      Values values = {"%a", "%b"};
      addOps(values, 2);
      for (unsigned diamonds = below(3); diamonds > 0; --diamonds)
        addDiamond(values);
      line("return {0} : i32 }", pick(values));
    }
    return text;
  }

private:
  /// The i32 values that may be used.
  using Values = std::vector<std::string>;

  template <typename... Arguments>
  void line(const char *format, const Arguments &...arguments) {
    text += llvm::formatv(format, arguments...).str() + "\n";
  }
  unsigned below(size_t bound) { return random() % bound; }
  std::string pick(const Values &values) {
    return values[below(values.size())];
  }

  std::string condition(const Values &values) {
    std::string name = "%c" + std::to_string(names++);
    line("{0} = arith.cmpi slt, {1}, %a : i32", name, pick(values));
    return name;
  }

  void addBody(Values values, unsigned depth, const char *end) {
    addOps(values, depth);
    std::string first = pick(values);
    line("scf.yield {0}, {1} : i32, i32 {2}", first, pick(values), end);
  }

  void addOps(Values &values, unsigned depth) {
    for (unsigned count = 1 + below(4); count > 0; --count) {
      std::string name = "%v" + std::to_string(names++);
      std::string x = pick(values), y = pick(values);
      unsigned kind = below(depth > 0 ? 7 : 5);
      if (kind == 0) {
        line("{0} = arith.constant {1} : i32", name, below(99));
      } else if (kind == 1 && functions > 0) {
        line("{0} = func.call @g{1}({2}, {3}, %t) : (i32, i32, "
             "tensor<8x4xi32>) -> i32",
             name, below(functions), x, y);
      } else if (kind == 2) {
        line("{0}w = arith.extsi {1} : i32 to i64\n{0} = arith.trunci {0}w : "
             "i64 to i32",
             name, x);
      } else if (kind == 3) {
        line("{0}t = arith.addi %t, %t : tensor<8x4xi32>\n{0}i = "
             "arith.index_cast {1} : i32 to index\n"
             "{0} = tensor.extract {0}t[{0}i, {0}i] : tensor<8x4xi32>",
             name, x);
      } else if (kind == 5) {
        line("{0}, {0}o = scf.if {1} -> (i32, i32) {{", name,
             condition(values));
        addBody(values, depth - 1, "} else {");
        addBody(values, depth - 1, "}");
      } else if (kind == 6) {
        line("{0}, {0}o = scf.for {0}i = %a to %b step %b iter_args({0}x = "
             "{1}, {0}y = {2}) -> (i32, i32) : i32 {{",
             name, x, y);
        Values inner = values;
        inner.insert(inner.end(), {name + "i", name + "x", name + "y"});
        addBody(inner, depth - 1, "}");
      } else {
        line("{0} = arith.muli {1}, {2} : i32", name, x, y);
      }
      values.push_back(name);
    }
  }

  /// Two arms that meet again. The second may loop.
  void addDiamond(Values &values) {
    std::string name = "d" + std::to_string(names++), loops = condition(values);
    line("cf.cond_br {0}, ^{1}l, ^{1}r", condition(values), name);
    for (char arm : {'l', 'r'}) {
      line("^{0}{1}:", name, arm);
      Values inner = values;
      addOps(inner, 1);
      if (arm == 'r' && below(2) == 0)
        line("cf.cond_br {0}, ^{1}r, ^{1}({2} : i32)", loops, name,
             pick(inner));
      else
        line("cf.br ^{0}({1} : i32)", name, pick(inner));
    }
    line("^{0}(%{0}: i32):", name);
    values.push_back("%" + name);
  }

  std::mt19937 random;
  std::string text;
  unsigned functions = 0, names = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_TESTS_REDUCER_GENERATOR_H
