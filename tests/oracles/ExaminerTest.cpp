/// The examiner and the run-time oracle, on a scripted compiler and device.

#include "oracles/run/Examiner.h"

#include "oracles/run/RunOracle.h"
#include "tests/Scripted.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Returns a program whose text says what the scripted device does with it.
std::string programThat(StringRef behaviour) {
  return "\"builtin.module\"() ({\n^bb0:\n}) {test.does = \"" +
         behaviour.str() + "\"} : () -> ()\n";
}

class ScriptedDevice : public Device {
public:
  Expected<Execution> run(const Program &program, const Launch & /*launch*/,
                          const RunSettings & /*settings*/) override {
    ++runs;
    StringRef text = program.text;
    if (isBroken)
      return missing("cannot fork");
    if (text.contains("is unsupported"))
      return asRejection(missing("an op is unsupported"));
    Execution execution;
    execution.results.printed = execution.varied.printed =
        text.contains("is wrong") ? "2" : "1";
    if (text.contains("faults"))
      execution.failure = {.kind = Failure::Kind::Fault,
                           .message = "a bad load"};
    if (text.contains("is undefined"))
      execution.undefined["poison"] = "a poison value arises";
    return execution;
  }

  bool isBroken = false;
  unsigned runs = 0;
};

/// Each pass adds a phrase to what the program does, if it has one here.
Expected<Outcome> applyPasses(const Job &job, const Limits & /*limits*/) {
  const std::map<std::string, std::string> effects = {
      {"break", " is wrong"},
      {"also-break", " is wrong"},
      {"begin", " is unsupported"},
      {"rewrite", " differs"},
      {"add-fault", " faults"}};
  std::string text = job.input.ir;
  for (const std::string &pass : job.pipeline().passNames()) {
    if (pass == "crash")
      return crashIn(pass);
    if (pass == "complete")
      text = replaceAll(text, " is unsupported", "");
    if (effects.contains(pass))
      text = replaceAll(text, "\"} :", effects.at(pass) + "\"} :");
  }
  return printed(text);
}

class ScriptedRun : public testing::Test {
protected:
  Expected<RunResult> examine(StringRef passes, StringRef behaviour = "runs") {
    return examiner.examineInput(testCaseOf(programThat(behaviour), passes), 0,
                                 {});
  }

  RunOracle oracleFor(StringRef passes) {
    return {examiner, testCaseOf(programThat("runs"), passes),
            must(examine(passes)), std::nullopt, Limits().megabytes};
  }

  static Expected<Verdict> judge(RunOracle &oracle, StringRef passes,
                                 StringRef behaviour = "runs") {
    return oracle.judge(testCaseOf(programThat(behaviour), passes), nullptr);
  }

  ScriptedCompiler compiler{applyPasses};
  ScriptedDevice device;
  Examiner examiner{Examiner::Goal::Miscompile, compiler, device, nullptr};
};

TEST_F(ScriptedRun, TheFirstPassThatChangesTheResultIsBlamed) {
  EXPECT_FALSE(must(examine("rewrite,idle")).failure);
  Failure failure = must(examine("rewrite,break,also-break")).failure;
  EXPECT_EQ(failure.headline(), "wrong result after break: values differ (word "
                                "1 of the output is 2, and should be 1)");
  EXPECT_EQ(must(examine("add-fault")).failure.message,
            "it ends in a fault, a bad load");
}

TEST_F(ScriptedRun, WhatCannotRunIsBlamedOnThePassThatCompletesIt) {
  EXPECT_EQ(must(examine("begin,break,complete")).failure.pass, "complete");
}

TEST_F(ScriptedRun, AnUndefinedProgramIsNoReference) {
  for (const char *behaviour : {"is undefined", "faults"}) {
    auto result = examine("break", behaviour);
    EXPECT_TRUE(result.errorIsA<Rejection>());
    EXPECT_THAT(errorOf(std::move(result)), HasSubstr("not well defined"));
  }
}

TEST_F(ScriptedRun, ACrashOfTheCompilerRunsNothing) {
  RunResult result = must(examine("crash"));
  EXPECT_TRUE(result.failedToCompile);
  EXPECT_EQ(result.failure.pass, "crash");
  EXPECT_EQ(device.runs, 0U);
}

TEST_F(ScriptedRun,
       AnInputIsRunEvenIfItsPassesChangeNothingButACandidateIsNot) {
  TestCase idle = testCaseOf(programThat("runs"), "idle");
  must(examiner.examineCandidate(idle, {}, Isolation::Warm));
  EXPECT_EQ(device.runs, 0U);
  must(examiner.examineInput(idle, 0, {}));
  EXPECT_EQ(device.runs, 2U);
}

TEST_F(ScriptedRun, AFaultNeedsNoReference) {
  Examiner forFaults(Examiner::Goal::Fault, compiler, device, nullptr);
  EXPECT_EQ(
      must(forFaults.examineInput(testCaseOf(programThat("faults"), ""), 0, {}))
          .failure.message,
      "a bad load");
}

TEST_F(ScriptedRun, TheOracleSaysWhyItTurnsACandidateDown) {
  RunOracle oracle = oracleFor("rewrite,break");
  EXPECT_TRUE(must(judge(oracle, "break")).interesting);
  for (auto [passes, behaviour, reason] :
       {std::tuple("rewrite", "runs", "it lacks break"),
        {"also-break,break", "runs", "it fails without break too"},
        {"break", "is undefined", "not well defined"},
        {"break", "is unsupported", "an op is unsupported"},
        {"break,add-fault", "runs", "it fails in another way"}}) {
    Verdict verdict = must(judge(oracle, passes, behaviour));
    EXPECT_FALSE(verdict.interesting) << reason;
    EXPECT_THAT(verdict.whyTurnedDown(), HasSubstr(reason));
  }
}

TEST_F(ScriptedRun, AWorkerThatCannotStartIsAnErrorAndNoVerdict) {
  RunOracle oracle = oracleFor("break");
  device.isBroken = true;
  EXPECT_EQ(errorOf(judge(oracle, "break")), "cannot fork");
  EXPECT_EQ(errorOf(oracle.confirm(testCaseOf(programThat("runs"), "break"),
                                   nullptr)),
            "cannot fork");
  device.isBroken = false;
  compiler.script = [](auto &&...) { return missing("cannot start"); };
  EXPECT_EQ(errorOf(judge(oracle, "break")), "cannot start");
}

} // namespace

} // namespace trireduce
