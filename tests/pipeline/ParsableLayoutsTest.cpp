#include "pipeline/backends/ParsableLayouts.h"

#include "tests/Testing.h"

namespace trireduce {
namespace {

TEST(ParsableLayouts, GiveASingleWarpItsBasesAndItsRank) {
  EXPECT_EQ(withParsableLayouts(R"(
#mma = #ttg.amd_wmma<{version = 2, ctaLayout = {}}>
#mma1 = #ttg.amd_wmma<{version = 2, ctaLayout = {}}>
tt.func @f(%a: tensor<16x16xf32, #mma>, %b: tensor<2x16x16xf32, #mma1>))"),
            R"(
#mma = #ttg.amd_wmma<{version = 2, ctaLayout = {warp = []}}>
#mma1 = #ttg.amd_wmma<{version = 2, ctaLayout = {warp = []}, rank = 3}>
tt.func @f(%a: tensor<16x16xf32, #mma>, %b: tensor<2x16x16xf32, #mma1>))");
}

TEST(ParsableLayouts, LeaveOtherIrAlone) {
  EXPECT_EQ(withParsableLayouts(
                "#mma = #ttg.amd_wmma<{ctaLayout = {warp = [[0, 1]]}}>"),
            std::nullopt);
}

} // namespace
} // namespace trireduce
