#include "pipeline/input/LitTest.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

std::vector<std::string> pipelinesOf(StringRef test) {
  std::vector<std::string> pipelines;
  for (const logs::OptCommand &command : readLitRuns(test).commands)
    pipelines.push_back(command.pipeline.str());
  return pipelines;
}

TEST(RunLines, EachWayOfWritingTwoPassesGivesThem) {
  for (StringRef test : {
           "// RUN: mlir-opt %s -cse -sccp | FileCheck %s",
           "// RUN: mlir-opt %s -cse -sccp| FileCheck %s --check-prefix=A",
           "// RUN: (mlir-opt %/s -cse -sccp || true) | FileCheck %s",
           "// RUN: (mlir-opt %s -cse -sccp)",
           "// RUN: mlir-opt %s | mlir-opt -cse -sccp",
           "// RUN: mlir-opt <%s -cse 2>&1 -sccp >/dev/null",
           "// RUN: cat %s | mlir-opt -cse -sccp # -inline",
           "// RUN: not --crash env A=1 mlir-opt %s -cse -sccp; echo -inline",
           "// RUN: mlir-opt %s -cse \\\n// RUN:   -sccp --remark-policy=all",
           "// RUN: mlir-opt %s -pass-pipeline='builtin.module(cse, sccp)'",
           "// RUN: %if asserts %{ mlir-opt %s -cse -sccp %}",
           "// configuration: -pass-pipeline='builtin.module(cse,sccp)'",
       })
    EXPECT_THAT(pipelinesOf(test), ElementsAre("builtin.module(cse,sccp)"))
        << test.str();
}

TEST(RunLines, DefinitionsNestContinueAndChangeUntilTheEnd) {
  EXPECT_THAT(
      pipelinesOf(R"(
// DEFINE: %{p} = -cse
// DEFINE: %{run} = mlir-opt %s %{p} \
// DEFINE:   -sccp
// RUN: %{run}
// REDEFINE: %{p} = -inline
// RUN: %{run}
// END.
// RUN: mlir-opt %s -symbol-dce)"),
      ElementsAre("builtin.module(cse,sccp)", "builtin.module(inline,sccp)"));
}

TEST(RunLines, APipeGivesAllItsPassesAndThenItsStart) {
  for (StringRef test :
       {"// RUN: mlir-opt %s -cse | mlir-opt -sccp | FileCheck %s",
        "// RUN: mlir-opt %s -cse | tee %t | mlir-opt -sccp",
        "// RUN: mlir-opt %s -cse %if x %{ -sccp %}"})
    EXPECT_THAT(pipelinesOf(test),
                ElementsAre("builtin.module(cse,sccp)", "builtin.module(cse)"));
  EXPECT_THAT(
      pipelinesOf("// RUN: mlir-opt %s %if x %{ -a %} %else %{ -b %} -c"),
      ElementsAre("builtin.module(a,c)", "builtin.module(b,c)"));
}

TEST(RunLines, ATemporaryFileCarriesItsPasses) {
  for (StringRef test :
       {"// RUN: mlir-opt %s -cse -o %t\n// RUN: mlir-opt %t -sccp",
        "// RUN: mlir-opt %s -cse > %t && mlir-opt -sccp < %t"})
    EXPECT_THAT(pipelinesOf(test),
                ElementsAre("builtin.module(cse)", "builtin.module(cse,sccp)"));
}

TEST(RunLines, AnOperatorInQuotesIsText) {
  EXPECT_THAT(pipelinesOf(R"(// RUN: mlir-opt %s -p1="a=x|y b=<z>" -p2)"),
              ElementsAre("builtin.module(p1{a=x|y b=<z>},p2)"));
}

TEST(RunLines, PassesOnOtherIrAreNamed) {
  LitRuns runs = readLitRuns("// RUN: mlir-opt %S/other.mlir -cse\n"
                             "// RUN: sed s/a/b/ %s | mlir-opt -sccp");
  EXPECT_EQ(runs.commands.size(), 2U);
  EXPECT_THAT(runs.unread,
              ElementsAre(HasSubstr("line 1"), HasSubstr("line 2")));
}

TEST(RunLines, DefinitionsThatDoubleStayBounded) {
  std::string test = "// DEFINE: %{d0} = -cse\n";
  for (int i = 1; i < 60; ++i)
    test += "// DEFINE: %{d" + std::to_string(i) + "} = %{d" +
            std::to_string(i - 1) + "} %{d" + std::to_string(i - 1) + "}\n";
  EXPECT_THAT(pipelinesOf(test + "// RUN: mlir-opt %s -sccp; echo %{d59}"),
              ElementsAre("builtin.module(sccp)"));
}

} // namespace
} // namespace trireduce
