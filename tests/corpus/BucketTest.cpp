#include "corpus/store/Bucket.h"

#include "tests/Testing.h"

#include "llvm/ADT/Sequence.h"

namespace trireduce {
namespace {

using State = Bucket::State;

/// A letter for each event, in the order of time: seen, marked, reported, and
/// checked with the result passes, fails or cannot-replay. The state must not
/// depend on the order in which they are added.
Bucket after(StringRef history) {
  const std::map<char, Event::What> kinds = {
      {'s', Seen{.result = "fails"}},
      {'m', Marked{"https://example.org/7"}},
      {'r', Reported()},
      {'p', Checked{.result = "passes"}},
      {'f', Checked{.result = "fails"}},
      {'c', Checked{.result = "cannot-replay"}}};
  auto replay = [&](ArrayRef<size_t> order) {
    Bucket bucket;
    for (size_t index : order)
      bucket.add(
          {"b", static_cast<int64_t>(index) + 1, kinds.at(history[index])});
    return bucket;
  };
  auto order = llvm::to_vector(llvm::seq(history.size()));
  Bucket first = replay(order);
  while (std::ranges::next_permutation(order).found) {
    EXPECT_EQ(replay(order).toJson(), first.toJson()) << history.str();
    EXPECT_EQ(replay(order).isNews(), first.isNews()) << history.str();
  }
  return first;
}

TEST(Event, ReadsBackWhatItWrote) {
  std::string text =
      Event::now("b", Reduced{.folder = "buckets/b/1f", .ops = 7}).str();
  EXPECT_THAT(text, HasSubstr("\"timeout\": null"));
  EXPECT_EQ(must(Event::parse(text)).str(), text);
}

TEST(Event, AMisspeltKeyIsAnErrorAndAnUnknownTypeIsNot) {
  EXPECT_THAT(
      errorOf(Event::parse(
          R"({"type": "marked", "bucket": "b", "time": 1, "ulr": "x"})")),
      HasSubstr("url"));
  EXPECT_EQ(must(Event::parse(R"({"type": "later", "bucket": "b", "time": 1})"))
                .type(),
            "");
  EXPECT_THAT(errorOf(Event::parse(
                  R"({"type": "reported", "bucket": "../b", "time": 1})")),
              HasSubstr("not valid"));
}

TEST(Bucket, States) {
  for (auto [history, state] : {std::pair("s", State::New),
                                {"sc", State::New},
                                {"sms", State::Known},
                                {"smp", State::Fixed},
                                {"spc", State::Fixed},
                                {"smps", State::Regressed},
                                {"spf", State::Regressed},
                                {"spsm", State::Known},
                                {"spsp", State::Fixed}})
    EXPECT_EQ(after(history).state(), state) << history;
}

TEST(Bucket, IsNewsOnceAndAgainWhenItComesBack) {
  for (const char *history : {"s", "srps", "srpf"})
    EXPECT_TRUE(after(history).isNews()) << history;
  for (const char *history : {"srs", "sm", "srp", "srpsr"})
    EXPECT_FALSE(after(history).isNews()) << history;
}

struct Result {
  const char *compiler, *build;
  bool passes = false;
};

Bucket afterResults(const std::vector<Result> &results) {
  Bucket bucket;
  // They are added last to first, since only their times may matter.
  for (size_t index : llvm::reverse(llvm::seq(results.size()))) {
    auto [compiler, build, passes] = results[index];
    bucket.add({"b", static_cast<int64_t>(index) + 1,
                Checked{compiler, passes ? "passes" : "fails", build}});
  }
  return bucket;
}

TEST(Bucket, OnlyACompilerFromAfterTheFixRegresses) {
  Result before{"Triton 3.6.0", "a"}, fixed{"Triton 3.9.0", "b", true};
  for (auto [again, state] : {std::pair(before, State::Fixed),
                              {{"Triton 3.5.1", "c"}, State::Fixed},
                              {{"Triton 3.6.0 (rebuilt)", "d"}, State::Fixed},
                              {{"Triton 3.9.0", "b"}, State::Regressed},
                              {{"Triton 3.9.0", "e"}, State::Regressed},
                              {{"Triton 3.10.0", "f"}, State::Regressed},
                              {{"triton-opt", "g"}, State::Regressed}})
    EXPECT_EQ(afterResults({before, fixed, again}).state(), state)
        << again.compiler;
}

TEST(Bucket, ANameStandsForTheBuildThatAnEarlierReleaseLeftOut) {
  Result stable{"my-opt (stable)", ""}, fixed{"my-opt (main)", "", true};
  EXPECT_EQ(afterResults({stable, fixed, {stable.compiler, "a"}}).state(),
            State::Fixed);
  EXPECT_EQ(afterResults({{fixed.compiler, ""}, fixed, {fixed.compiler, "b"}})
                .state(),
            State::Regressed);
}

TEST(Bucket, AnOlderReleaseThatPassesFixesNothing) {
  Result fails{"Triton 3.9.0", "b"}, older{"Triton 3.6.0", "a", true};
  Bucket bucket = afterResults({fails, older});
  EXPECT_EQ(bucket.state(), State::New);
  EXPECT_EQ(bucket.stateOn("Triton 3.9.0"), State::New);
  EXPECT_EQ(bucket.stateOn("Triton 3.6.0"), State::Fixed);
  EXPECT_EQ(afterResults({fails, older, fails}).state(), State::New);
}

TEST(Bucket, ARegressionOutlastsTheReleaseThatStillPasses) {
  Result fixed{"Triton 3.8.0", "b", true};
  Bucket bucket = afterResults(
      {{"Triton 3.6.0", "a"}, fixed, {"Triton 3.9.0", "c"}, fixed});
  EXPECT_EQ(bucket.state(), State::Regressed);
  EXPECT_EQ(bucket.stateOn("Triton 3.6.0"), State::New);
  EXPECT_EQ(bucket.stateOn("Triton 3.9.0"), State::Regressed);
}

} // namespace
} // namespace trireduce
