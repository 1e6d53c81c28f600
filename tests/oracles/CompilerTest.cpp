#include "oracles/devices/Type.h"
#include "oracles/devices/cpu/compiler/Compile.h"
#include "pipeline/ir/Parser.h"
#include "support/Files.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

std::string genericForm(const Twine &path) {
  std::string ir = must(readFile(sourcePath(path)));
  return must(compilerFor(ir).run({.input = {ir}, .print = Form::Generic}, {}))
      .output;
}

std::string lowered(StringRef generic) {
  return must(compiler::lowerToHost(must(ir::parse(generic)))).mlir;
}

TEST(Lowering, AmdsOpsMeanTheSameUnderTheirOldName) {
  std::string generic = genericForm("corpus/kernels/scatter-add/gfx942.ttgir");
  ASSERT_THAT(generic, HasSubstr("\"amdg.buffer_load\""));
  EXPECT_EQ(lowered(replaceAll(generic, "\"amdg.", "\"amdgpu.")),
            lowered(generic));
}

TEST(Lowering, CodeDoesNotGrowWithTheTile) {
  std::string generic = genericForm("corpus/kernels/scatter-add/kernel.ttir");
  ASSERT_THAT(generic, HasSubstr("tensor<64x"));
  EXPECT_EQ(
      StringRef(lowered(replaceAll(generic, "tensor<64x", "tensor<65536x")))
          .count('\n'),
      StringRef(lowered(generic)).count('\n'));
}

TEST(Lowering, TypesLoseTheirLayouts) {
  compiler::Type type =
      compiler::Type::parse(
          "tensor<4x8x!tt.ptr<f16>, #ttg.blocked<{order = [1, 0]}>>")
          .value();
  EXPECT_THAT(type.shape, ElementsAre(4, 8));
  EXPECT_EQ(type.element + " " + type.pointee, "ptr f16");
  for (const char *text : {"tensor<?xf32>", "i128", "memref<4xf32>", "f4E2M1FN",
                           "tensor<99999999999xi8>"})
    EXPECT_FALSE(compiler::Type::parse(text)) << text;
}

} // namespace
} // namespace trireduce
