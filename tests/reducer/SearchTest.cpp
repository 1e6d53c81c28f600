/// The search, on a domain that has nothing to do with IR.

#include "reducer/search/Search.h"

#include "tests/Scripted.h"

namespace trireduce {
namespace {

/// A text, from which the one move erases letters.
struct Letters {
  using State = std::string;
  /// The position of a letter to erase.
  using Edit = size_t;
  struct Move {
    StringRef name;
    MoveStage stage;
  };

  static ArrayRef<Move> moves() {
    static const Move erase{"erase-letters", MoveStage::Bulk};
    return erase;
  }
  static EditList<Edit> findEdits(const Move & /*move*/, const State &text) {
    EditList<Edit> edits;
    for (size_t at = text.size(); at-- > 0;)
      edits.batched.push_back(at);
    return edits;
  }
  static State apply(State text, ArrayRef<Edit> edits) {
    for (size_t at : edits)
      text.erase(at, 1);
    return text;
  }
  static size_t sizeOf(const State &text) { return text.size(); }
  static TestCase render(const State &text) { return {{text}}; }
  static void normalize(State & /*text*/) {}
};

class FunctionOracle : public Oracle {
public:
  explicit FunctionOracle(std::function<Expected<Verdict>(StringRef)> decide)
      : decide(std::move(decide)) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled & /*cancelled*/) override {
    return decide(candidate.reproducer.ir);
  }
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return judge(result, cancelled);
  }
  double timeLimit() const override { return 1; }

private:
  std::function<Expected<Verdict>(StringRef)> decide;
};

/// A text is interesting with both an x and a y, and invalid if it is empty.
Expected<Verdict> needsXAndY(StringRef text) {
  if (text.empty())
    return Verdict{.failure = classify(invalidInput())};
  return Verdict{text.contains('x') && text.contains('y')};
}

TEST(Search, ReducesAnyDomainAndSaysWhyEachCandidateIsTurnedDown) {
  FunctionOracle oracle(needsXAndY);
  RecordingObserver observer;
  Trials trials(oracle, 3);
  EXPECT_EQ(Search(Letters(), trials, observer).run("abcxdefghyij"), "xy");
  EXPECT_FALSE(trials.error());
  EXPECT_THAT(observer.details,
              testing::IsSupersetOf(
                  {"erase-letters, 12 edits: turned down: it is invalid: "
                   "invalid input: it is malformed",
                   "erase-letters, 6 edits: turned down: it passes",
                   "erase-letters, 3 edits: kept"}));
}

TEST(Search, AStrictOneStopsAtAnInvalidCandidate) {
  FunctionOracle oracle(needsXAndY);
  Observer observer;
  Trials trials(oracle, 1);
  EXPECT_EQ(
      Search(Letters(), trials, observer, {}, /*isStrict=*/true).run("axy"),
      "axy");
  EXPECT_THAT(takeReport(trials.error()).message,
              HasSubstr("erase-letters made an invalid candidate"));
}

TEST(Search, AnOracleThatBreaksDownEndsItWithThatError) {
  FunctionOracle oracle(
      [](StringRef) { return missing("the compiler is gone"); });
  Observer observer;
  Trials trials(oracle, 2);
  EXPECT_EQ(Search(Letters(), trials, observer).run("axy"), "axy");
  EXPECT_EQ(takeReport(trials.error()).message, "the compiler is gone");
}

TEST(Search, AMoveThatOnlyMissesNarrowlyIsRetired) {
  FunctionOracle oracle([](StringRef) { return Verdict{.nearMiss = 1}; });
  Observer observer;
  Trials trials(oracle, 1);
  Search(Letters(), trials, observer).run("abcdefghijklmnopqrstuvwxyz");
  EXPECT_LT(trials.count(), 10U);
  EXPECT_GT(trials.nearMisses(), 0U);
}

TEST(Trials, DropATrialThatTheyHaveCancelled) {
  /// It holds the first candidate back until the second is running, and that
  /// one until it is cancelled.
  struct Waiting : FunctionOracle {
    using FunctionOracle::FunctionOracle;
    Expected<Verdict> judge(const TestCase &candidate,
                            const Cancelled &cancelled) override {
      if (candidate.reproducer.ir == "xy") {
        isAhead.wait(false);
        return FunctionOracle::judge(candidate, cancelled);
      }
      isAhead = true;
      isAhead.notify_one();
      while (!cancelled())
        std::this_thread::yield();
      return interrupted();
    }
    std::atomic<bool> isAhead = false;
  } oracle(needsXAndY);
  Trials trials(oracle, 2);
  std::optional<TestCase> next = TestCase{{"xy"}}, ahead = TestCase{{"ahead"}};
  EXPECT_TRUE(trials.firstInteresting(
      [&] { return std::exchange(next, std::exchange(ahead, std::nullopt)); },
      [](const Verdict &) {}));
  // This waits for the trials that are still running.
  trials.forget(/*interesting=*/false);
  EXPECT_FALSE(trials.error());
  EXPECT_EQ(trials.count(), 1U);
}

TEST(Trials, TellCandidatesApartByTheirSettingsAndLaunch) {
  TestCase plain = testCaseOf("ir");
  std::vector<TestCase> all(5, plain);
  all[1].reproducer.settings.environment["A"] = "1";
  all[2].reproducer.settings.options = {"num_warps=8"};
  all[3].launch = Launch{.arguments = {Array::of("i8", "a")}};
  all[4].launch = Launch{.arguments = {Array::of("i8", "b")}};
  all.push_back(plain);
  FunctionOracle oracle([](StringRef) { return Verdict(); });
  Trials trials(oracle, 1);
  for (const TestCase &testCase : all) {
    std::optional<TestCase> next = testCase;
    trials.firstInteresting([&] { return std::exchange(next, std::nullopt); },
                            [](const Verdict &) {});
  }
  EXPECT_EQ(trials.count(), 5U);
}

} // namespace

} // namespace trireduce
