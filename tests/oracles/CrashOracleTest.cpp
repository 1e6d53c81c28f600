/// The matcher and the two policies, alone and as the oracle joins them.

#include "oracles/crash/FailureMatcher.h"
#include "oracles/crash/HangPolicy.h"
#include "tests/Scripted.h"

namespace trireduce {
namespace {

using enum Isolation;
using Adjustment = Oracle::Adjustment;

bool matches(const FailureMatcher &matcher, const Outcome &outcome) {
  return matcher.matches(classify(outcome), outcome);
}

Outcome wildCrashIn(const std::string &pass, int signal) {
  Outcome outcome = crashIn(pass, signal);
  outcome.faultAddress = 0xdeadbeef;
  return outcome;
}

TEST(FailureMatcher, TakesAnyFailureUntilItIsHeldToOne) {
  auto matcher = must(FailureMatcher::create(""));
  EXPECT_TRUE(matches(*matcher, crashIn("q")));
  EXPECT_FALSE(matches(*matcher, {}));
  EXPECT_FALSE(matches(*matcher, invalidInput()));
  matcher->holdTo({classify(crashIn("p"))});
  EXPECT_TRUE(matches(*matcher, crashIn("p")));
  EXPECT_FALSE(matches(*matcher, crashIn("q")));
  EXPECT_FALSE(matches(*matcher, crashIn("p", SIGBUS)));
  matcher->addSymptom(classify(crashIn("p", SIGBUS)));
  EXPECT_TRUE(matches(*matcher, crashIn("p", SIGBUS)));
}

TEST(FailureMatcher, LetsCorruptionWanderOnlyIfTheInputVaried) {
  auto matcher = must(FailureMatcher::create(""));
  Outcome third = wildCrashIn("p", SIGILL);
  matcher->holdTo({classify(wildCrashIn("p", SIGSEGV))});
  EXPECT_FALSE(matches(*matcher, third));
  matcher->holdTo({classify(wildCrashIn("p", SIGSEGV)),
                   classify(wildCrashIn("p", SIGBUS))});
  EXPECT_TRUE(matches(*matcher, third));
  EXPECT_FALSE(matches(*matcher, wildCrashIn("q", SIGILL)));
}

TEST(FailureMatcher, APatternReplacesTheFailure) {
  auto matcher = must(FailureMatcher::create("^remark: odd"));
  matcher->holdTo({classify(crashIn("p"))});
  EXPECT_TRUE(
      matches(*matcher, {.started = true, .messages = "x\nremark: odd\n"}));
  EXPECT_FALSE(matches(*matcher, crashIn("p")));
  EXPECT_FALSE(matcher->isSignalInSamePass(classify(crashIn("p", SIGBUS))));
  EXPECT_THAT(errorOf(FailureMatcher::create("(")), HasSubstr("--match"));
}

TEST(HangPolicy, ForACrashTheLimitFollowsTheBestCandidate) {
  HangPolicy policy(std::nullopt, 2);
  EXPECT_EQ(policy.trialLimit(), 20);
  policy.adopt(0.001);
  EXPECT_EQ(policy.trialLimit(), 1);
  EXPECT_EQ(policy.confirmationLimit(), 10);
  EXPECT_EQ(policy.nearMiss({.seconds = 0.9}), 0);
  EXPECT_FALSE(policy.loosen());
  EXPECT_FALSE(policy.tighten());

  HangPolicy fixed(7, 2);
  fixed.adopt(0.001);
  EXPECT_EQ(fixed.trialLimit(), 7);
}

TEST(HangPolicy, AHangIsSearchedUnderAShortLimitAndConfirmedUnderALongOne) {
  HangPolicy policy(std::nullopt, 60);
  policy.holdHang(0.005);
  policy.adopt(50);
  EXPECT_EQ(policy.limit(), 1);
  EXPECT_EQ(policy.trialLimit(), 0.2);
  EXPECT_EQ(policy.confirmationLimit(), 5);
  EXPECT_EQ(policy.nearMiss({.seconds = 0.15}), 0.15);
  EXPECT_EQ(policy.nearMiss({.seconds = 0.01}), 0);
  EXPECT_EQ(policy.nearMiss({.end = Outcome::End::TimedOut, .seconds = 0.2}),
            0);

  EXPECT_TRUE(policy.loosen());
  EXPECT_DOUBLE_EQ(policy.trialLimit(), 0.14);
  EXPECT_FALSE(policy.loosen());
  EXPECT_TRUE(policy.tighten());
  EXPECT_EQ(policy.trialLimit(), 5);
  EXPECT_EQ(policy.confirmationLimit(), 2.5);
  EXPECT_FALSE(policy.tighten());
}

TEST(HangPolicy, AQuickLimitShrinksWithTheCandidateAndIsTightenedTwice) {
  HangPolicy policy(std::nullopt, 60);
  policy.holdHang(0.02, /*secondsOfNoWork=*/0.002);
  EXPECT_DOUBLE_EQ(policy.trialLimit(1), 0.4);
  EXPECT_DOUBLE_EQ(policy.trialLimit(0.25), 0.1);
  EXPECT_DOUBLE_EQ(policy.trialLimit(0), 0.03);
  EXPECT_TRUE(policy.tighten());
  EXPECT_DOUBLE_EQ(policy.trialLimit(0), 0.4);
  EXPECT_TRUE(policy.tighten());
  EXPECT_EQ(policy.trialLimit(0), 5);
}

class ScriptedCrash : public testing::Test {
protected:
  /// Makes the compiler answer with each of `outcomes` in turn, over and over.
  void cycle(const std::vector<Outcome> &outcomes) {
    compiler.takeRuns();
    compiler.script = [outcomes, runs = size_t{0}](auto &&...) mutable {
      return outcomes[runs++ % outcomes.size()];
    };
  }

  std::optional<Baseline> start() {
    detector = must(findOracle("crash")->createDetector(
        {compiler, OracleStage::Passes, observer, "input"}));
    return must(detector->createOracle(input));
  }

  bool judge(const Baseline &baseline) {
    return must(baseline.oracle->judge(input, never)).interesting;
  }
  bool confirm(const Baseline &baseline) {
    return must(baseline.oracle->confirm(input, never)).interesting;
  }

  const TestCase input = testCaseOf("module {}");
  const Cancelled never = [] { return false; };
  const Outcome crash = crashIn("p"), pass = printed("");
  ScriptedCompiler compiler{nullptr};
  Observer observer;
  std::unique_ptr<Detector> detector;
};

TEST_F(ScriptedCrash, ASteadyFailureCostsOneWarmRunATrial) {
  cycle({crash});
  Baseline baseline = start().value();
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Warm, Warm, Warm));
  EXPECT_FALSE(baseline.rate);
  EXPECT_TRUE(judge(baseline) && confirm(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Warm, Fresh));
}

TEST_F(ScriptedCrash, AnInputThatPassesIsTriedInNewProcessesToo) {
  cycle({pass});
  EXPECT_FALSE(start());
  EXPECT_THAT(compiler.takeRuns(), testing::Contains(Fresh));
}

TEST_F(ScriptedCrash, AFlakyCandidateHasToFailThriceAndAboutAsOften) {
  cycle({crash, pass});
  Baseline baseline = start().value();
  EXPECT_EQ(baseline.rate.value().describe(),
            "fails in 10 of 20 runs, with 1 symptom");
  cycle({pass, pass, pass, crash});
  EXPECT_TRUE(judge(baseline));
  EXPECT_EQ(compiler.takeRuns(), std::vector(12, Fresh));
  cycle({pass, pass, pass, pass, crash});
  EXPECT_FALSE(judge(baseline));
  cycle({pass, pass, pass, pass, crash});
  EXPECT_EQ(must(baseline.measureRate(input)).failures, 4U);
  EXPECT_FALSE(baseline.oracle->adjust(Adjustment::Stricter));
}

TEST_F(ScriptedCrash, AFailureThatAlwaysShowsButVariesRepeatsOnlyTheResult) {
  cycle({crash, crashIn("p", SIGBUS)});
  Baseline baseline = start().value();
  compiler.takeRuns();
  EXPECT_TRUE(judge(baseline) && confirm(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Forked, Fresh, Fresh, Fresh));
}

TEST_F(ScriptedCrash, ARateTakesEightRunsUnlessOneOfThemPasses) {
  cycle({crash, crashIn("p", SIGBUS)});
  Baseline baseline = start().value();
  EXPECT_EQ(baseline.rate.value().describe(),
            "fails in 8 of 8 runs, with 2 symptoms");
  cycle({crash});
  EXPECT_EQ(must(baseline.measureRate(input)).runs, 8U);
  cycle({crash, crash, crash, crash, crash, crash, crash, pass});
  EXPECT_EQ(must(baseline.measureRate(input)).describe(),
            "fails in 18 of 20 runs, with 1 symptom");
}

TEST_F(ScriptedCrash, AResultMayCrashWhereTheVaryingInputWasNotSeenTo) {
  cycle({crash, crashIn("p", SIGBUS)});
  Baseline baseline = start().value();
  cycle({crash, crashIn("q", SIGILL)});
  EXPECT_FALSE(confirm(baseline));
  cycle({crash, pass});
  EXPECT_FALSE(confirm(baseline));
  cycle({crash, crashIn("p", SIGILL)});
  EXPECT_TRUE(confirm(baseline));
}

TEST_F(ScriptedCrash, StricterTrialsAreScreenedAndThenRepeated) {
  cycle({crash});
  Baseline baseline = start().value();
  EXPECT_TRUE(baseline.oracle->adjust(Adjustment::Stricter));
  cycle({crash});
  EXPECT_TRUE(judge(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Forked, Fresh, Fresh, Fresh));
  cycle({pass});
  EXPECT_FALSE(judge(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Forked));
}

TEST_F(ScriptedCrash, AWorkerWithNoPastAnswersForAnotherSignal) {
  cycle({crash});
  Baseline baseline = start().value();
  cycle({crashIn("p", SIGBUS)});
  EXPECT_FALSE(judge(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Warm, Forked, Fresh));
  EXPECT_FALSE(judge(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Warm, Forked));
  cycle({crashIn("p", SIGBUS), crash});
  EXPECT_TRUE(judge(baseline));
}

TEST_F(ScriptedCrash, AStrayPointerCountsOnceOneCandidateShowsBothSignals) {
  cycle({crash});
  Baseline baseline = start().value();
  Outcome stray = wildCrashIn("p", SIGBUS);
  cycle({stray});
  EXPECT_FALSE(judge(baseline));
  cycle({stray, stray, crash});
  EXPECT_TRUE(judge(baseline));
  cycle({stray});
  EXPECT_TRUE(judge(baseline));
  EXPECT_THAT(compiler.takeRuns(), ElementsAre(Warm));
}

TEST_F(ScriptedCrash, AHangGetsItsLimitFromThePassesBeforeIt) {
  std::vector<double> limits;
  compiler.script = [&](const Job &job, const Limits &within) {
    limits.push_back(within.seconds);
    if (job.pipeline().empty())
      return Outcome{.started = true, .seconds = 0.25};
    return Outcome{.end = Outcome::End::TimedOut,
                   .started = true,
                   .passes = {"p"},
                   .seconds = within.seconds};
  };
  Baseline baseline = start().value();
  EXPECT_TRUE(judge(baseline) && confirm(baseline));
  EXPECT_THAT(limits, ElementsAre(20, 20, 20, 3, 15));
}

TEST_F(ScriptedCrash, AWorkerThatCannotStartIsAnErrorAndNoVerdict) {
  cycle({crash});
  Baseline baseline = start().value();
  compiler.script = [](auto &&...) { return missing("cannot fork"); };
  EXPECT_EQ(errorOf(baseline.oracle->judge(input, never)), "cannot fork");
  EXPECT_EQ(errorOf(baseline.oracle->confirm(input, never)), "cannot fork");
}

} // namespace

} // namespace trireduce
