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

} // namespace
} // namespace trireduce
