/// The library alone, with no command line, on the real compilers.

#include "pipeline/backends/Discovery.h"
#include "reducer/driver/Reduce.h"
#include "reducer/driver/Replay.h"
#include "support/Files.h"
#include "tests/Scripted.h"

namespace trireduce {
namespace {

TEST(Driver, ReducesARealCrashOfTriton) {
  TempFolder folder = must(TempFolder::create());
  RecordingObserver observer;
  const ReduceRequest request{
      .input = {sourcePath("corpus/cases/paged-decode-attention/crash.log")},
      .compiler = {.python = pinnedPython()},
      .search = {.jobs = 2},
      .outputs = {.reproducer = folder.file("out.mlir")}};

  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Expected<ReduceResult> reduced = reduce(request, observer);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  ReduceResult result = must(std::move(reduced));
  EXPECT_EQ(result.failure.pass, "tritonamdgpu-canonicalize-pointers");
  EXPECT_EQ(result.reduction.after.ops, 7U);
  EXPECT_EQ(result.reduction.after.passes, 1U);
  EXPECT_THAT(result.report().markdown(), HasSubstr("expected fatPtrs"));
  EXPECT_THAT(observer.progress, testing::Contains(HasSubstr("Using Triton")));

  std::vector<ReplayResult> replays = must(
      replay({{request.outputs.reproducer}, {request.compiler}}, observer));
  EXPECT_TRUE(replays.at(0).failure.isSameAs(result.failure));
}

TEST(Driver, ReturnsAWrongResultWithItsLaunchAndWritesNothingUnasked) {
  std::string folder = sourcePath("corpus/miscompiles/pairwise-energy");
  size_t files = must(listFolder(folder)).size();
  Observer silent;
  ReduceResult result = must(reduce(
      {.input = {folder + "/wrong.mlir"},
       .compiler = {.python = pinnedPython()},
       .setup = {.oracle = findOracle("miscompile"),
                 .launchPath = folder + "/launch.json"},
       .search = {.moves = {"drop-passes", "erase-ops", "drop-arguments"},
                  .jobs = 2}},
      silent));
  EXPECT_EQ(result.failure.pass, "triton-combine");
  const TestCase &smallest = result.reduction.result;
  EXPECT_TRUE(smallest.launch.value().isSized());
  EXPECT_THAT(smallest.reproducer.ir, Not(HasSubstr("tri.")));
  EXPECT_EQ(must(listFolder(folder)).size(), files);
}

TEST(Driver, SaysThatAnInputPassesByItsExitCode) {
  Observer silent;
  auto result =
      reduce({.input = {sourcePath("corpus/cases/radix-sort/crash.mlir")},
              .setup = {.pipeline = "cse"}},
             silent);
  ASSERT_FALSE(result);
  EXPECT_EQ(takeReport(result.takeError()).code, ExitCode::Negative);
}

TEST(Compiler, OneTritonServesJobsWithSettingsOfTheirOwn) {
  Reproducer kernel{
      must(readFile(sourcePath("corpus/kernels/softmax/kernel.ttir")))};
  auto stagesUnder = [&](CompileSettings settings) {
    kernel.settings = std::move(settings);
    return must(compilerFor(kernel.ir).remainingStages(kernel)).pipeline.str();
  };
  constexpr const char *buffers = "convert-buffer-ops";
  EXPECT_THAT(stagesUnder({"hip:gfx942", {}, {{"AMDGCN_USE_BUFFER_OPS", "0"}}}),
              Not(HasSubstr(buffers)));
  EXPECT_THAT(stagesUnder({"hip:gfx942", {}, {{"AMDGCN_USE_BUFFER_OPS", "1"}}}),
              HasSubstr(buffers));
  EXPECT_THAT(stagesUnder({"cuda:90", {"num_warps=8"}}),
              HasSubstr("num-warps=8"));
}

TEST(CompileSettings, AreOverriddenOneByOne) {
  CompileSettings captured{"cuda:80", {"a=1", "b=2"}, {{"X", "1"}, {"Y", "2"}}};
  EXPECT_EQ(
      captured.overriddenBy({"", {"b=3"}, {{"Y", "3"}}}),
      (CompileSettings{"cuda:80", {"a=1", "b=3"}, {{"X", "1"}, {"Y", "3"}}}));
  EXPECT_EQ(captured.overriddenBy({"cuda:90"}).target, "cuda:90");
}

} // namespace

} // namespace trireduce
