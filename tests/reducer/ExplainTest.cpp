/// The parts of an explanation that need no compiler.

#include "reducer/explain/ChangeTable.h"
#include "reducer/explain/Releases.h"
#include "reducer/explain/WorkaroundModule.h"
#include "reducer/report/ExplanationText.h"
#include "tests/Testing.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Returns where the failure came and went. The release 3.N has the status of
/// the Nth letter, and the one in capitals is the user's.
std::string historyOf(StringRef letters) {
  using enum ReleaseRow::Status;
  std::vector<ReleaseRow> rows;
  std::string own;
  for (auto [index, letter] : llvm::enumerate(letters)) {
    std::string version = "3." + std::to_string(index + 7);
    rows.insert(rows.begin(), {version, "",
                               letter == 'p'   ? Passes
                               : letter == 'd' ? Different
                               : letter == 'c' ? CannotRun
                                               : Fails});
    own = letter == 'F' ? version : own;
  }
  ReleaseTable table = tabulate(std::move(rows), own);
  return table.introducedIn + ">" + table.fixedIn;
}

TEST(Releases, SayWhereAFailureCameAndWent) {
  // The first letter is 3.7, so the order has to be that of numbers.
  EXPECT_EQ(historyOf("pfFpp"), "3.8>3.10");
  EXPECT_EQ(historyOf("pcFdp"), "3.9>3.11");
  EXPECT_EQ(historyOf("fpF"), "3.9>");
  EXPECT_EQ(historyOf("dFdc"), ">");
  EXPECT_EQ(historyOf("Fpf"), ">");
  EXPECT_EQ(historyOf("Fpfp"), ">3.10");
}

TEST(Releases, AnotherAssertionInTheSamePassIsAnotherBug) {
  auto assertion = [](const char *pass, const char *message) {
    return Failure{
        .kind = Failure::Kind::Assertion, .pass = pass, .message = message};
  };
  Subject subject{
      assertion("plan-cta", "!tiled && \"CTA tiling is already determined\"")};
  EXPECT_TRUE(subject.showsAs(assertion(
      "plan-cta", "!tiled && \"CTA tiling is already determinted\"")));
  EXPECT_FALSE(subject.showsAs(assertion("plan-cta", "idx < size()")));
  EXPECT_FALSE(subject.showsAs(
      assertion("cse", "!tiled && \"CTA tiling is already determined\"")));
}

TEST(Releases, AreToldByTheirSyntax) {
  auto hint = [](StringRef ir, StringRef version) {
    return hintAtRelease(
               {"tt.func @f() " + ir.str()},
               {.name = "Triton " + version.str(), .hasTritonStages = true})
        .value_or("");
  };
  EXPECT_THAT(hint("ttg.memdesc_subview", "3.6.0"), HasSubstr("3.3 to 3.4,"));
  EXPECT_THAT(hint("!tt.tensordesc<16x16xf32>", "3.6.0"),
              HasSubstr("3.8 or newer"));
  EXPECT_THAT(hint("CGALayout = CTAsPerCGA = ", "3.6.0"),
              HasSubstr("No release has both"));
  EXPECT_EQ(hint("ttg.memdesc_subview", "3.3.0+git1"), "");
  EXPECT_EQ(hint("tt.load", "3.6.0"), "");
}

TEST(Workarounds, NeverLeaveOutWhatKeepsAKernelRight) {
  for (StringRef pass :
       {"triton-nvidia-gpu-fence-insertion", "triton-amdgpu-membar",
        "allocate-shared-memory-nv", "tritonamdgpu-update-async-wait-count",
        "convert-triton-gpu-to-llvm", "make_ptx"})
    EXPECT_FALSE(isOptionalPass(pass)) << pass.str();
  EXPECT_TRUE(isOptionalPass("tritongpu-hoist-tmem-alloc"));
}

TEST(Workarounds, KeepALogsTextOutOfTheirCode) {
  Subject subject{
      .failure = {.kind = Failure::Kind::Signal, .pass = "a\nimport os"},
      .kernelName = "k\"\rimport os"};
  std::string module = must(writeWorkaroundModule(
      subject, {{Change::Kind::Pattern, "p\")\nimport evil"}}));
  EXPECT_THAT(module, Not(HasSubstr("\r")));
  EXPECT_THAT(module, Not(HasSubstr("\nimport evil")));
  EXPECT_THAT(module, HasSubstr(R"(SkipPattern("p\")\nimport evil"))"));
  EXPECT_TRUE(isWorkaroundModule(module, &subject));
  EXPECT_FALSE(isPlainLiteral("__import__('os')"));
}

TEST(Rewrites, AreShownAsABoundedDiff) {
  std::string same;
  for (int line = 0; line < 100; ++line)
    same += "op" + std::to_string(line) + "\n";
  std::vector<std::string> lines =
      describeEffect({.before = same + "%1 = old\n" + same,
                      .after = same + "%1 = new\n" + same});
  EXPECT_THAT(ArrayRef(lines).take_front(6),
              ElementsAre(" // 97 lines before this", " op97", " op98", " op99",
                          "-%1 = old", "+%1 = new"));
  EXPECT_EQ(lines.size(), 32U);
}

} // namespace
} // namespace trireduce
