#include "oracles/crash/StackMatcher.h"
#include "oracles/failure/Failure.h"
#include "pipeline/probe/BreakpointPlan.h"
#include "support/Files.h"
#include "tests/Testing.h"

#include <set>

namespace trireduce {
namespace {

using testing::Contains;
using testing::EndsWith;

constexpr StringRef lowering = "convert-triton-gpu-to-llvm";

Reproducer kernel(StringRef body, StringRef pass) {
  return {(R"(
#b = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [2], order = [0]}>
#s = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 2 : i32, "ttg.threads-per-warp" = 32 : i32} {
  tt.func @k(%x: tensor<64xi32, #b>, %p: !tt.ptr<i32>, %i: i32) {)" +
           body + "\ntt.return\n}\n}")
              .str(),
          must(Pipeline::parse(pass))};
}

class Probe : public testing::Test {
protected:
  Outcome run(const Reproducer &input, const Breakpoints *breakpoints) {
    return must(triton.run({.input = input, .breakpoints = breakpoints}, {}));
  }

  Compiler &triton = compilerFor("tt.func");
  const std::string &library = triton.info().library;
  TempFolder cache = must(TempFolder::create());
};

TEST_F(Probe, CoverageHasTheLinesThatAnInputReachesAndRepeats) {
  LineTable table = must(LineTable::open(library, cache.path()));
  BreakpointPlan plan = must(BreakpointPlan::create(
      table, "triton-combine", table.statements([](const SourceLine &line) {
        return line.file == "lib/Dialect/Triton/Transforms/Combine.cpp";
      })));
  auto linesOf = [&](StringRef body) {
    Outcome outcome = run(kernel(body, "cse,triton-combine"), &plan.forJob());
    EXPECT_TRUE(outcome.passed() && outcome.wasProbed);
    std::set<unsigned> lines;
    for (uint32_t address : outcome.statements)
      lines.insert(table.lineAt(address).value().line);
    return lines;
  };
  constexpr StringRef select = R"(
    %v = tt.load %p : !tt.ptr<i32>
    %n = arith.cmpi slt, %v, %i : i32
    %s = arith.select %n, %v, %i : i32
    tt.store %p, %s : !tt.ptr<i32>)";
  std::set<unsigned> few = linesOf(""), more = linesOf(select);
  EXPECT_THAT(few, Not(IsEmpty()));
  EXPECT_GT(more.size(), few.size());
  EXPECT_TRUE(std::ranges::includes(more, few));
  EXPECT_EQ(linesOf(""), few);
  EXPECT_EQ(linesOf(select), more);

  Outcome plain = run(kernel(select, "triton-combine"), nullptr);
  EXPECT_TRUE(plain.passed());
  EXPECT_THAT(plain.statements, IsEmpty());
}

TEST_F(Probe, ADiagnosticHasTheStackThatRaisedIt) {
  LineTable table = must(LineTable::open(library, cache.path()));
  BreakpointPlan plan =
      must(BreakpointPlan::create(table, "convert-triton-to-tritongpu", {}));
  Outcome outcome = run({"tt.func @k() {\n tt.return\n}",
                         must(Pipeline::parse("convert-triton-to-tritongpu"))},
                        &plan.forJob());
  EXPECT_THAT(classify(outcome).message, HasSubstr("requires 'target'"));
  std::vector<std::string> files;
  for (const Frame &frame : outcome.diagnosticFrames)
    if (auto line = table.lineAt(frame.address);
        line && frame.library == library)
      files.push_back(line->file.str());
  EXPECT_THAT(files, Contains(EndsWith("/TritonToTritonGPUPass.cpp")));
}

TEST_F(Probe, OneAssertionByTwoWaysIsTwoFailures) {
  // Neither op has been given its shared memory.
  Reproducer alloc = kernel("%m = ttg.local_alloc %x : (tensor<64xi32, #b>) -> "
                            "!ttg.memdesc<64xi32, #s, #ttg.shared_memory>",
                            lowering),
             histogram = kernel("%h = tt.histogram %x : tensor<64xi32, #b> -> "
                                "tensor<64xi32, #b>",
                                lowering);
  StackMatcher stacks = must(StackMatcher::create(library, lowering));
  Outcome first = run(alloc, &stacks.breakpoints()),
          other = run(histogram, &stacks.breakpoints());
  ASSERT_EQ(classify(first).kind, Failure::Kind::Assertion);
  ASSERT_TRUE(classify(first).isSameAs(classify(other)));
  stacks.holdTo(first);
  EXPECT_EQ(stacks.whyDifferent(run(alloc, &stacks.breakpoints())), "");
  EXPECT_THAT(stacks.whyDifferent(other), HasSubstr("HistogramOpToLLVM.cpp:"));
}

TEST_F(Probe, ADamagedCacheIsReadAnew) {
  auto all = [&] {
    return must(LineTable::open(library, cache.path()))
        .statements([](const SourceLine &) { return true; });
  };
  std::vector<uint32_t> read = all();
  EXPECT_GT(read.size(), 10000U);
  std::string path = must(listFolder(cache.path())).at(0).path,
              bytes = must(readFile(path));
  EXPECT_EQ(all(), read);
  std::string damaged = bytes;
  damaged[damaged.size() / 2] ^= 1;
  ASSERT_FALSE(writeFile(path, damaged));
  EXPECT_EQ(all(), read);
  EXPECT_EQ(must(readFile(path)), bytes);
}

TEST_F(Probe, AFileThatIsNoLibraryIsARejection) {
  auto table = LineTable::open(sourcePath("README.md"), cache.path());
  EXPECT_TRUE(table.errorIsA<Rejection>());
  EXPECT_THAT(errorOf(std::move(table)), HasSubstr("cannot be read"));
}

} // namespace
} // namespace trireduce
