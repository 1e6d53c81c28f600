#include "pipeline/input/Consent.h"

#include "tests/Scripted.h"

namespace trireduce {
namespace {

/// Prints the pipeline in `readings` for each that it knows, and refuses
/// others.
class OddCompiler : public ScriptedCompiler {
public:
  explicit OddCompiler(std::map<std::string, std::string> readings)
      : ScriptedCompiler(nullptr), readings(std::move(readings)) {}

  Expected<BuiltPipeline> build(StringRef pipeline,
                                const Reproducer & /*context*/) override {
    auto known = readings.find(pipeline.str());
    return known == readings.end() ? BuiltPipeline()
                                   : BuiltPipeline{true, known->second};
  }

private:
  std::map<std::string, std::string> readings;
};

std::string sideEffectOf(Compiler &compiler, StringRef pipeline) {
  return must(findSideEffect(compiler,
                             testCaseOf("module {}", pipeline).reproducer))
      .value_or("");
}

TEST(Consent, GoesByWhatTheCompilerMakesOfAnOption) {
  OddCompiler compiler({{"builtin.module(named{a=x})", "dump{file=x}"},
                        {"builtin.module(named{b=x})", "dump{file=log b=x}"},
                        {"builtin.module(named)", "dump{file=log b=}"}});
  EXPECT_THAT(sideEffectOf(compiler, "named{a=x}"),
              HasSubstr("dump with file=x"));
  // The input did not choose the compiler's default.
  EXPECT_EQ(sideEffectOf(compiler, "named{b=x}"), "");
}

TEST(Consent, WithNoReadingByTheCompilerOnlyPlainOptionsAreAllowed) {
  OddCompiler compiler({});
  EXPECT_EQ(sideEffectOf(compiler, "p{a=1 b=x,y c d={1, 2}}"), "");
  EXPECT_THAT(sideEffectOf(compiler, "p{filename= tag}"),
              HasSubstr("cannot be read"));
  EXPECT_THAT(sideEffectOf(compiler, "p{a={q{b=1}}}"),
              HasSubstr("cannot be read"));
}

TEST(Consent, ATargetsCommandLineForPtxasNeedsIt) {
  std::string ir =
      R"(gpu.module @k [#nvvm.target<flags = {"ptxas-cmd\2Doptions" = ["-o", "x"]}>] {})";
  EXPECT_THAT(
      findWrittenSideEffect(testCaseOf(ir, "gpu-module-to-binary").reproducer)
          .value_or(""),
      HasSubstr("command line"));
}

TEST(Consent, TheRealCompilerReadsNestedPipelinesToAnyDepth) {
  auto nested = [](const std::string &inner) {
    return "composite-fixed-point-pass{pipeline={" + inner + "}}";
  };
  Compiler &compiler = compilerFor("");
  EXPECT_EQ(sideEffectOf(compiler,
                         nested(nested("canonicalize{top-down=false},cse"))),
            "");
  EXPECT_EQ(
      sideEffectOf(compiler, "inline{op-pipelines={func.func(canonicalize)}}"),
      "");
  EXPECT_EQ(sideEffectOf(compiler, "snapshot-op-locations{tag={two words}}"),
            "");
  EXPECT_EQ(
      sideEffectOf(compiler,
                   "canonicalize{disable-patterns={(anonymous namespace)::X}}"),
      "");
  // We split this into two harmless options, where MLIR reads a file called
  // `tag`.
  EXPECT_THAT(
      sideEffectOf(compiler,
                   nested(nested("snapshot-op-locations{filename=\ftag}"))),
      HasSubstr("filename=tag"));
}

} // namespace

} // namespace trireduce
