#include "oracles/failure/Failure.h"

#include "oracles/failure/Masking.h"
#include "tests/Testing.h"

#include <csignal>

namespace trireduce {
namespace {

using Kind = Failure::Kind;
using End = Outcome::End;

Failure failureOf(End end, const std::string &messages,
                  const std::string &pass = "cse") {
  return classify({.end = end,
                   .started = true,
                   .passes = {pass},
                   .signal = end == End::Died ? SIGABRT : 0,
                   .messages = messages});
}

TEST(Classify, ReadsAnAssertion) {
  Failure failure = failureOf(
      End::Died,
      "opt: /src/A.cpp:12: int a::f(int): Assertion `x && \"no\"' failed.\n");
  EXPECT_EQ(failure.kind, Kind::Assertion);
  EXPECT_EQ(failure.file, "/src/A.cpp");
  EXPECT_EQ(failure.line, 12U);
  EXPECT_EQ(failure.function, "int a::f(int)");
  EXPECT_EQ(failure.headline(), "assertion in cse: x && \"no\"");
}

TEST(Classify, TakesTheReasonFromTheLineBefore) {
  EXPECT_EQ(failureOf(End::Died, "bad kind\nUNREACHABLE executed at A.cpp:3!\n")
                .headline(),
            "UNREACHABLE in cse: bad kind");
  EXPECT_EQ(
      failureOf(End::Died,
                "Unsupported conversion from bf16\nLLVM ERROR: no rounding\n")
          .message,
      "Unsupported conversion from bf16\nLLVM ERROR: no rounding");
}

TEST(Classify, TellsTheOtherKindsApart) {
  EXPECT_EQ(failureOf(End::Died, "").kind, Kind::Signal);
  EXPECT_EQ(failureOf(End::Died, "LLVM ERROR: out of memory\n").kind,
            Kind::OutOfMemory);
  EXPECT_EQ(failureOf(End::TimedOut, "").headline(), "hang in cse");
  EXPECT_EQ(failureOf(End::Failed, "").headline(),
            "pass failure in cse, with no diagnostic");
  EXPECT_EQ(
      classify({.end = End::Failed, .messages = "<input>:1:1: error: no\n"})
          .kind,
      Kind::InvalidInput);
  EXPECT_FALSE(failureOf(End::Passed, "error: only said\n"));
}

TEST(Signature, IgnoresWhatAnEditChanges) {
  EXPECT_EQ(
      maskDiagnostic(
          "'tt.dot' op %12 of @gemm has type 'tensor<64x32xf16, #b>' (4 vs 8)"),
      maskDiagnostic("'tt.dot' op %0 of @f has type 'tensor<1xf32>' (1 vs 2)"));
}

TEST(Signature, IgnoresTheOpsThatAConversionShows) {
  std::string illegal = "failed to legalize operation 'tt.scan' that was "
                        "explicitly marked illegal";
  EXPECT_EQ(
      maskDiagnostic(illegal + ": %3 = \"tt.scan\"(%2) <{reverse = true}>"),
      maskDiagnostic(illegal));
  auto produced = [](const std::string &pattern, const std::string &ops) {
    return maskDiagnostic("pattern '(anonymous namespace)::" + pattern +
                          "' produced IR that could not be legalized. "
                          "new ops: {" +
                          ops + "}, modified ops: {}");
  };
  EXPECT_EQ(produced("Scan", "tt.scan, arith.addi"),
            produced("Scan", "tt.scan"));
  EXPECT_NE(produced("Scan", "tt.scan"), produced("Reduce", "tt.scan"));
}

TEST(Signature, KeepsLookAlikesApart) {
  EXPECT_NE(maskDiagnostic("failed to legalize operation 'tt.trans'"),
            maskDiagnostic("failed to legalize operation 'tt.join'"));
  std::string said = "a: A.h:1: f(): Assertion `i < n' failed.\n";
  EXPECT_TRUE(failureOf(End::Died, said).isSameAs(failureOf(End::Died, said)));
  EXPECT_FALSE(failureOf(End::Died, said)
                   .isSameAs(failureOf(End::Died, said, "inline")));
}

TEST(Signature, AnAssertionInAHeaderGoesByItsCaller) {
  Failure first = failureOf(
      End::Died,
      "a: /x/include/llvm/Casting.h:1: cast(): Assertion `isa' failed.\n");
  Failure second = first;
  first.frames = {"llvm::cast<int>", "mlir::foldAdd"};
  second.frames = {"llvm::cast<int>", "mlir::foldMul"};
  EXPECT_FALSE(first.isSameAs(second));
}

} // namespace
} // namespace trireduce
