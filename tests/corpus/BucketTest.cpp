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
  const std::map<char, json::Object> kinds = {
      {'s', json::Object{{"type", "seen"}, {"result", "fails"}}},
      {'m', json::Object{{"type", "marked"}, {"url", "https://example.org/7"}}},
      {'r', json::Object{{"type", "reported"}}},
      {'p', json::Object{{"type", "checked"}, {"result", "passes"}}},
      {'f', json::Object{{"type", "checked"}, {"result", "fails"}}},
      {'c', json::Object{{"type", "checked"}, {"result", "cannot-replay"}}}};
  auto replay = [&](ArrayRef<size_t> order) {
    Bucket bucket;
    for (size_t index : order) {
      Event event{kinds.at(history[index])};
      event.fields["time"] = index + 1;
      bucket.add(event);
    }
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
