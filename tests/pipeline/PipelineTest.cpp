#include "tests/Testing.h"

namespace trireduce {
namespace {

TEST(Pipeline, KeepsNestingAndOptions) {
  std::string text = "builtin.module(cse,func.func(a{x=1 y={p,q} z},any(b)),"
                     "gpu.module(c{s=\"u, v)\"}))";
  Pipeline pipeline = must(Pipeline::parse(text));
  EXPECT_THAT(pipeline.passNames(), ElementsAre("cse", "a", "b", "c"));
  std::vector<Pass> passes = pipeline.passes();
  EXPECT_THAT(passes[2].anchors, ElementsAre("func.func", "any"));
  EXPECT_EQ(passes[1].findOption("y")->value, "{p,q}");
  EXPECT_EQ(passes[1].findOption("z")->value, std::nullopt);
  EXPECT_EQ(must(Pipeline::parse(pipeline.str())).passes(), passes);
}

TEST(Pipeline, TheRootIsOptionalAndSpacesDoNotCount) {
  EXPECT_EQ(must(Pipeline::parse(" cse , a{  x=1  y=2} ")).str(),
            must(Pipeline::parse("builtin.module(cse,a{x=1 y=2})")).str());
}

TEST(Pipeline, DroppingAPassDropsItsEmptyNest) {
  Pipeline pipeline = must(Pipeline::parse("func.func(a),b"));
  EXPECT_EQ(pipeline.withPasses(pipeline.passes()[1]).str(),
            "builtin.module(b)");
}

TEST(Pipeline, RefusesUnbalancedText) {
  for (const char *text : {"func.func(a", "a{x=1", "a)", "a{x=\"}"})
    EXPECT_THAT(errorOf(Pipeline::parse(text)), HasSubstr("pipeline")) << text;
}

std::string fileWith(const std::string &ir, const std::string &settings) {
  return ir + "\n{-#\n external_resources: { mlir_reproducer: { " + settings +
         " } }\n#-}\n";
}

TEST(Reproducer, SurvivesBeingWrittenAndRead) {
  Reproducer first = must(Reproducer::parse(fileWith(
      "module {}",
      R"x(pipeline: "builtin.module(a{s=\22x\22})", verify_each: false)x")));
  Reproducer second = must(Reproducer::parse(first.str()));
  EXPECT_EQ(second.pipeline.passes()[0].findOption("s")->value, "\"x\"");
  EXPECT_FALSE(second.pipeline.verifyEach);
  EXPECT_FALSE(second.pipeline.disableThreading);
  EXPECT_EQ(StringRef(second.ir).trim(), "module {}");
}

TEST(Reproducer, RecordsItsTargetAndOnlyItsPlainOptions) {
  Reproducer first{
      "module {\n}",
      {},
      {.target = "cuda:90", .options = {"num_warps=8", "extern_libs=/a/b"}}};
  EXPECT_THAT(first.str(), Not(HasSubstr("tri-reduce")));
  first.settings.isRecorded = true;
  Reproducer second = must(Reproducer::parse(first.str()));
  EXPECT_EQ(second.settings.target, "cuda:90");
  EXPECT_THAT(second.settings.options, ElementsAre("num_warps=8"));
  EXPECT_THAT(second.ir, Not(HasSubstr("tri-reduce")));
  EXPECT_THAT(errorOf(Reproducer::parse(
                  "// tri-reduce: --target cuda:90 --compile-option a=/b")),
              HasSubstr("Mend or delete that line"));
}

TEST(Reproducer, OnlyTritonsOuterAnyIsStray) {
  std::string settings = "pipeline: \"builtin.module(any(cse))\"";
  EXPECT_EQ(must(Reproducer::parse(fileWith("tt.func @f() {}", settings)))
                .pipeline.str(),
            "builtin.module(cse)");
  EXPECT_EQ(must(Reproducer::parse(fileWith("func.func @f() {}", settings)))
                .pipeline.str(),
            "builtin.module(any(cse))");
}

TEST(Reproducer, KeepsBlobsAndIgnoresMarkersInStrings) {
  Reproducer read = must(
      Reproducer::parse("module attributes {a.b = \"{-#\"} {}\n{-#\n "
                        "dialect_resources: { builtin: { w: \"0x04\" } },\n"
                        " external_resources: { mlir_reproducer: { pipeline: "
                        "\"cse\" } }\n#-}\n"));
  EXPECT_THAT(read.ir, HasSubstr("w: \"0x04\""));
  EXPECT_THAT(read.ir, Not(HasSubstr("mlir_reproducer")));
  EXPECT_THAT(read.pipeline.passNames(), ElementsAre("cse"));
}

TEST(Reproducer, SaysWhenTheBlockIsCutOff) {
  EXPECT_THAT(errorOf(Reproducer::parse("module {}\n{-# external_res")),
              HasSubstr("cut off"));
}

} // namespace
} // namespace trireduce
