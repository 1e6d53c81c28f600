#include "corpus/fuzz/Avoidance.h"
#include "corpus/fuzz/FuzzRun.h"
#include "corpus/fuzz/KernelJudge.h"
#include "corpus/store/Pages.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

const Recipe both{.target = "cuda:90",
                  .traits = {Feature::Clusters},
                  .steps = {{Feature::Load}, {Feature::Dot}}};

/// Returns how many of a thousand such recipes are left as they are.
size_t keptWhole(const Avoidance &avoidance, const Recipe &recipe) {
  Random random(1);
  size_t count = 0;
  for (int tries = 0; tries < 1000; ++tries) {
    Recipe steered = recipe;
    avoidance.steer(steered, random);
    count += steered.features() == recipe.features() ? 1 : 0;
    EXPECT_TRUE(steered.features().contains(Feature::Load));
  }
  return count;
}

Avoidance afterHits(size_t hitsOfAHundred) {
  Avoidance avoidance;
  avoidance.learn("bug", {Feature::Clusters, Feature::Dot});
  for (size_t index = 0; index < 100; ++index)
    avoidance.observe(both, index < hitsOfAHundred ? "bug" : "");
  return avoidance;
}

TEST(Avoidance, FollowsHowOftenATriggerHits) {
  EXPECT_EQ(keptWhole(afterHits(0), both), 1000U);
  EXPECT_GT(keptWhole(afterHits(2), both), 900U);
  EXPECT_THAT(keptWhole(afterHits(100), both),
              testing::AllOf(testing::Gt(0U), testing::Lt(100U)));
}

TEST(Avoidance, LeavesOtherTargetsAndPartsOfATriggerAlone) {
  Recipe elsewhere = both, part = both;
  elsewhere.target = "cuda:100";
  part.drop(Feature::Clusters);
  EXPECT_EQ(keptWhole(afterHits(100), elsewhere), 1000U);
  EXPECT_EQ(keptWhole(afterHits(100), part), 1000U);
}

TEST(Unsupported, IsOnlyAnOrderlyRefusal) {
  using Kind = Failure::Kind;
  auto says = [](Kind kind, const char *message) {
    return isUnsupported({.kind = kind, .message = message});
  };
  EXPECT_TRUE(says(Kind::PassFailure, "TODO: unsupported scan layout"));
  EXPECT_TRUE(says(Kind::Verifier, "'tt.x' op is not yet supported here"));
  EXPECT_TRUE(says(Kind::Codegen, "Feature 'e4m3' not supported on .target"));
  EXPECT_TRUE(says(Kind::PassFailure,
                   "CLC conversion requires one top-level kernel block"));
  EXPECT_FALSE(
      says(Kind::Verifier, "'rocdl.mfma' op requires attribute 'blgp'"));
  EXPECT_FALSE(says(Kind::FatalError, "LLVM ERROR: Unsupported rounding mode"));
  EXPECT_FALSE(says(Kind::Assertion, "0 && \"not supported\""));
  EXPECT_FALSE(says(Kind::PassFailure, "failed to legalize operation 'tt.x'"));
}

TEST(Judgement, KeepsAKernelValidWhereAnInvalidOneWouldFailAlike) {
  using Kind = Failure::Kind;
  auto needsValid = [](Kind kind, const char *message) {
    return Judgement{{.kind = kind, .message = message}}.needsValidKernel();
  };
  EXPECT_TRUE(needsValid(Kind::PassFailure,
                         "'arith.constant' op Failed to infer return type"));
  EXPECT_FALSE(
      needsValid(Kind::PassFailure, "failed to legalize operation 'tt.trans'"));
  EXPECT_FALSE(needsValid(Kind::Assertion, "operandEnc"));
}

constexpr int64_t day = 86400LL * 1000000;
const std::map<std::string, uint64_t> files = {
    {"lib/Transforms/Coalesce.cpp", 10},
    {"lib/Analysis/AxisInfo.cpp", 20},
    {"lib/Transforms/Never.cpp", 5}};

CoverageRecord reaching(int64_t time, std::vector<ReachedLines> lines) {
  return {.time = time,
          .compiler = "Triton <3>",
          .reached = std::move(lines),
          .kept = {std::to_string(time)},
          .files = files};
}

TEST(CoverageReport, PutsEachFileInOneRowAndCountsALineOnce) {
  StringRef own = "lib/Transforms/Coalesce.cpp";
  std::vector<BuildCoverage> builds = {
      {"old", {reaching(day, {{own.str(), "coalesce", {1}}})}},
      {"new",
       {reaching(2 * day, {{own.str(), "", {1}},
                           {own.str(), "coalesce", {2, 3}},
                           {"lib/Analysis/AxisInfo.cpp", "coalesce", {1}}}),
        reaching(3 * day, {{own.str(), "coalesce", {3, 4}}})}}};
  CoverageReport report = CoverageReport::of(builds).value();
  EXPECT_EQ(std::tuple(report.total.reached, report.total.lines, report.inputs),
            std::tuple(5U, 35U, 2U));
  ASSERT_EQ(report.passes.size(), 1U);
  EXPECT_EQ(report.passes[0].name, "coalesce");
  EXPECT_EQ(report.passes[0].days,
            (std::map<std::string, uint64_t>{
                {"1970-01-02", 1}, {"1970-01-03", 3}, {"1970-01-04", 4}}));
  EXPECT_EQ(report.shared.at(0).name, "lib/Analysis");
  EXPECT_THAT(report.unreached.at(0).files,
              ElementsAre("lib/Transforms/Never.cpp"));
  EXPECT_THAT(asHtml(report), HasSubstr("Triton &lt;3&gt;"));
  EXPECT_THAT(asHtml(report), HasSubstr(">+1<"));
}

} // namespace
} // namespace trireduce
