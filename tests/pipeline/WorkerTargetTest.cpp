#include "tests/Testing.h"

namespace trireduce {
namespace {

/// Triton 3.6.0 chooses this conversion once, for the first target of a
/// process.
constexpr const char *narrowing = R"(
tt.func public @kernel(%in: !tt.ptr<f32>, %out: !tt.ptr<f8E5M2>) {
  %wide = tt.load %in : !tt.ptr<f32>
  %narrow = tt.fp_to_fp %wide, rounding = rtne : f32 -> f8E5M2
  tt.store %out, %narrow : !tt.ptr<f8E5M2>
  tt.return
})";

TEST(Workers, DoNotCarryOneTargetsInstructionsToAnother) {
  auto lowered = [](const char *target) {
    return must(compilerFor(narrowing).run({.input = {narrowing, {}, {target}},
                                            .stopAfter = CompileStage::Codegen,
                                            .print = Form::LlvmIr},
                                           {.seconds = 120}))
        .output;
  };
  EXPECT_THAT(lowered("hip:gfx950"), HasSubstr("cvt.scalef32"));
  EXPECT_THAT(
      lowered("hip:gfx942"),
      testing::AllOf(HasSubstr("define"), Not(HasSubstr("cvt.scalef32"))));
}

TEST(Workers, KeepTheKernelsOfEachTargetApart) {
  auto compiles = [](const std::string &arch, const char *check) {
    Kernel kernel{.script = R"(
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

@triton.jit
def kernel(wide, narrow):
    tl.store(narrow, tl.load(wide).to(tl.float8e5))

source = triton.compiler.ASTSource(kernel, {'wide': '*fp32', 'narrow': '*fp8e5'})
code = triton.compile(source, GPUTarget('hip', ')" +
                            arch + "', 64)).asm['llir']\n" + check,
                  .target = "hip:" + arch};
    return must(compilerFor(narrowing).compile(
                    {.input = kernel, .isExact = true}, {.seconds = 120}))
        .passed();
  };
  EXPECT_TRUE(compiles("gfx950", "assert 'cvt.scalef32' in code"));
  EXPECT_TRUE(compiles("gfx942", "assert 'cvt.scalef32' not in code"));
  EXPECT_FALSE(compiles("gfx942", "assert 'cvt.scalef32' in code"));
}

} // namespace
} // namespace trireduce
