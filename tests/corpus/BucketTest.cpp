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

} // namespace
} // namespace trireduce
