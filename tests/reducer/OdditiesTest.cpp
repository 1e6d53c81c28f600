#include "reducer/ir/Oddities.h"

#include "pipeline/ir/Parser.h"
#include "reducer/ir/Domain.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

/// Returns a kernel in generic form, with one op on all of its arguments.
ir::Module kernel(const std::vector<std::string> &types, StringRef op = "x.use",
                  StringRef attributes = "", StringRef results = "") {
  std::string names, arguments, listed;
  for (auto [index, type] : llvm::enumerate(types)) {
    std::string comma = index > 0 ? ", " : "",
                name = "%a" + std::to_string(index);
    names.append(comma).append(name);
    arguments.append(comma).append(name).append(": ").append(type);
    listed.append(comma).append(type);
  }
  return must(ir::parse(
      ("\"builtin.module\"() ({\n\"tt.func\"() <{function_type = (" + listed +
       ") -> (" + results + "), sym_name = \"k\"}> ({\n^bb0(" + arguments +
       "):\n\"" + op + "\"(" + names + ") " + attributes + " : (" + listed +
       ") -> ()\n\"tt.return\"() : () -> ()\n}) : () -> ()\n}) : () -> ()\n")
          .str()));
}

std::string gained(const ir::Module &input, const ir::Module &candidate,
                   StringRef pass = "cse") {
  Oddities oddities(input, Pass{pass.str()});
  EXPECT_EQ(oddities.firstNewIn(input), "");
  return oddities.firstNewIn(candidate);
}

TEST(Oddities, AKernelTakesAndReturnsNoNewKindOfValue) {
  ir::Module input = kernel({"i32"});
  EXPECT_EQ(gained(input, kernel({"!tt.ptr<f32>", "tensor<4xf32>"})), "");
  for (const char *type : {"tensor<4x!tt.ptr<f32>>", "!ttg.memdesc<4xf32>",
                           "!tt.ptr<tensor<4xf32>>", "!ttg.async.token"})
    EXPECT_THAT(gained(input, kernel({type})), HasSubstr("that takes")) << type;
  EXPECT_THAT(
      gained(input, kernel({"tensor<4xf32>"}), "triton-nvidia-gpu-plan-cta"),
      HasSubstr("takes a tensor"));
  EXPECT_THAT(gained(input, kernel({"i32"}, "x.use", "", "!tt.ptr<f32>")),
              HasSubstr("returns a pointer"));
  EXPECT_THAT(gained(input, kernel({"!tt.ptr<!tt.ptr<f32>>"})),
              HasSubstr("pointer to a pointer"));
}

TEST(Oddities, WhatTheInputHasMayStay) {
  EXPECT_EQ(gained(kernel({"tensor<8x!tt.ptr<f16>>"}),
                   kernel({"tensor<1x!tt.ptr<f32>>", "tensor<2x!tt.ptr<i8>>"})),
            "");
}

TEST(Oddities, RanksAndHardwareShapesStay) {
  auto tensor = [](StringRef shape, StringRef layout) {
    return kernel({("tensor<" + shape + "f32, " + layout + ">").str()});
  };
  StringRef blocked = "#ttg.blocked<{order = [1, 0]}>",
            mma = "#ttg.nvidia_mma<{warpsPerCTA = [4, 1]}>";
  EXPECT_EQ(gained(tensor("64x8x", blocked), tensor("1x1x", blocked)), "");
  EXPECT_THAT(gained(tensor("64x8x", blocked), tensor("64x", blocked)),
              HasSubstr("another rank"));
  EXPECT_THAT(gained(tensor("64x8x", mma), tensor("16x8x", mma)),
              HasSubstr("the type tensor<16x8x"));
  EXPECT_THAT(gained(kernel({"tensor<4xi32>"}), kernel({"tensor<i32>"})),
              HasSubstr("rank 0"));
}

TEST(Oddities, AnInstructionKeepsItsElementsAndModes) {
  std::string wide = "tensor<32x32xf64>", plain = "tensor<32x32xf32>";
  EXPECT_EQ(gained(kernel({wide}), kernel({plain})), "");
  EXPECT_THAT(gained(kernel({wide, wide, plain}, "tt.dot"),
                     kernel({plain, plain, plain}, "tt.dot")),
              HasSubstr("f32 as operand 0 of tt.dot"));
  EXPECT_THAT(gained(kernel({wide}, "amdg.any", "{hint = 2}"),
                     kernel({wide}, "amdg.any")),
              HasSubstr("attributes"));
}

TEST(Prerequisites, ComeBackOnlyBeforeAPassThatReliesOnThem) {
  std::vector<Pass> all =
      must(Pipeline::parse(
               "cse,allocate-shared-memory,sccp,convert-triton-gpu-to-llvm"))
          .passes();
  EXPECT_THAT(withPrerequisites(all[3], all), ElementsAre(all[1], all[3]));
  EXPECT_THAT(withPrerequisites(all[2], all), ElementsAre(all[2]));
}

} // namespace
} // namespace trireduce
