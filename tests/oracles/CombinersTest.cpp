#include "oracles/devices/Combiners.h"

#include "pipeline/ir/Parser.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

/// Returns the hashes of a reduction whose combiner makes `%r` of `%a` and
/// `%b`. It may call `@less`, which subtracts.
std::set<size_t> combinersOf(const std::string &body) {
  return findIntricateCombiners(must(ir::parse(R"("builtin.module"() ({
    "tt.func"() <{sym_name = "less"}> ({
    ^bb0(%x: i32, %y: i32):
      %z = "arith.subi"(%x, %y) : (i32, i32) -> i32
      "tt.return"(%z) : (i32) -> ()
    }) : () -> ()
    %tile = "test.tile"() : () -> tensor<8xi32>
    %all = "tt.reduce"(%tile) ({
    ^bb0(%a: i32, %b: i32):
      )" + body + R"(
      "tt.reduce.return"(%r) : (i32) -> ()
    }) : (tensor<8xi32>) -> i32
  }) : () -> ())")),
                                "tt.reduce");
}

std::set<size_t> combinersOfOne(const std::string &op) {
  return combinersOf("%r = " + op + " : (i32, i32) -> i32");
}

TEST(Combiners, OneCommutativeOpOfBothOperandsIsPlain) {
  EXPECT_THAT(combinersOfOne(R"("arith.addi"(%b, %a))"), IsEmpty());
  EXPECT_THAT(combinersOfOne(R"("arith.addi"(%a, %a))"), Not(IsEmpty()));
  EXPECT_THAT(combinersOfOne(R"("arith.subi"(%a, %b))"), Not(IsEmpty()));
}

TEST(Combiners, AHashTellsWhatIsComputedAndNotWhere) {
  std::set<size_t> inlined = combinersOfOne(R"("arith.subi"(%a, %b))");
  EXPECT_EQ(combinersOfOne(R"("tt.call"(%a, %b) <{callee = @less}>)"), inlined);
  EXPECT_NE(combinersOfOne(R"("arith.subi"(%b, %a))"), inlined);
}

TEST(Combiners, AHashCoversTheOpsOfNestedRegions) {
  auto nesting = [](const std::string &name) {
    return combinersOf(R"(%r = "scf.execute_region"() ({ %n = ")" + name +
                       R"("(%a, %b) : (i32, i32) -> i32
                       "scf.yield"(%n) : (i32) -> () }) : () -> i32)");
  };
  EXPECT_EQ(nesting("arith.addi"), nesting("arith.addi"));
  EXPECT_NE(nesting("arith.addi"), nesting("arith.muli"));
}

} // namespace
} // namespace trireduce
