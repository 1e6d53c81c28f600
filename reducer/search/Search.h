#ifndef TRI_REDUCE_REDUCER_SEARCH_SEARCH_H
#define TRI_REDUCE_REDUCER_SEARCH_SEARCH_H

#include "reducer/search/Edits.h"
#include "reducer/search/Trials.h"
#include "support/Observer.h"

#include <concepts>

namespace trireduce {

/// What is reduced, and by which moves. The search knows nothing else of it.
template <typename D>
concept SearchDomain = requires(const D domain, D::State state,
                                ArrayRef<typename D::Edit> edits, size_t move) {
  { domain.moves()[move].name } -> std::convertible_to<StringRef>;
  { domain.moves()[move].stage } -> std::convertible_to<MoveStage>;
  // Finding edits changes nothing, and runs no trial.
  {
    domain.findEdits(domain.moves()[move], state)
  } -> std::same_as<EditList<typename D::Edit>>;
  { domain.apply(state, edits) } -> std::same_as<typename D::State>;
  // The order has to be well-founded, so that the search ends.
  { domain.sizeOf(state) < domain.sizeOf(state) } -> std::same_as<bool>;
  { domain.render(state) } -> std::same_as<TestCase>;
  // It is called on each state that becomes the best.
  domain.normalize(state);
};

/// Applies moves until none makes an interesting candidate smaller.
template <SearchDomain Domain>
class Search {
public:
  using State = Domain::State;
  using Edit = Domain::Edit;

  struct Hooks {
    std::function<void(StringRef move)> onMove = [](StringRef) {};
    /// Gets each state that becomes the best, and the test case that it was
    /// judged as.
    std::function<void(const State &, const TestCase &)> onSmaller =
        [](const State &, const TestCase &) {};
  };

  /// If `isStrict`, a candidate that the compiler refuses ends the search with
  /// an error in `trials`. That tests a move which should never make one.
  Search(const Domain &domain, Trials &trials, Observer &observer,
         Hooks hooks = {}, bool isStrict = false)
      : domain(domain), trials(trials), observer(observer),
        hooks(std::move(hooks)), isStrict(isStrict) {}

  /// Returns the smallest state that the moves reach from `best`, or had
  /// reached when the trials were stopped. It depends only on the oracle's
  /// verdicts.
  State run(State best) const {
    // A move that found nothing need not look again until something changes.
    size_t version = 1, count = domain.moves().size();
    std::vector<size_t> fruitlessAt(count);
    std::vector<double> nearMisses(count);
    auto sweep = [&](MoveStage stage) {
      size_t before = version;
      for (size_t i = 0; i < count && !trials.stopped(); ++i) {
        if (domain.moves()[i].stage != stage || fruitlessAt[i] == version)
          continue;
        if (applyMove(domain.moves()[i], best, nearMisses[i]))
          ++version;
        else
          fruitlessAt[i] = version;
      }
      return version != before;
    };
    using enum MoveStage;
    for (size_t before = 0; std::exchange(before, version) != version;)
      for (MoveStage stage : {Setup, Bulk, Parts, Details, Names})
        while (sweep(stage) && stage <= Bulk)
          ;
    return best;
  }

private:
  /// An input that is merely very slow shrinks until it barely outlasts the
  /// limit, and then every edit takes almost the whole limit to be turned down.
  /// A move that has spent this many limits in that way since its last success
  /// is retired.
  static constexpr double maxNearMisses = 4;

  /// A place in the order in which a move's edits are tried: the batched ones
  /// in halving chunks, then with `chunk` at 0 those that go alone.
  struct Cursor {
    /// Moves on, if need be, to a place that has edits, and returns them. There
    /// are none at the end.
    ArrayRef<Edit> seek(const EditList<Edit> &edits) {
      while (chunk > 0 && at >= edits.batched.size()) {
        chunk = std::min(chunk, edits.batched.size());
        chunk = chunk <= 1 ? 0 : (chunk + 1) / 2;
        at = 0;
      }
      ArrayRef<Edit> list = chunk > 0 ? edits.batched : edits.alone;
      return list.drop_front(std::min(at, list.size())).take_front(step());
    }
    size_t step() const { return std::max<size_t>(chunk, 1); }

    size_t chunk, at = 0;
  };

  struct Candidate {
    State state;
    Cursor place;
    size_t edits;
  };

  /// A domain may have a `whyUnfit` of its own, which spares a trial.
  std::string whyUntried(const State &candidate, const State &best) const {
    if (!(domain.sizeOf(candidate) < domain.sizeOf(best)))
      return "it is no smaller";
    if constexpr (requires { domain.whyUnfit(candidate); })
      return domain.whyUnfit(candidate);
    return "";
  }

  void explain(StringRef move, size_t edits, const Twine &what) const {
    observer.onDetail(move + ", " + countOf(edits, "edit") + ": " + what);
  }

  /// Tries all that `move` finds. After a success it finds the edits anew and
  /// goes on from the same place. Returns whether `best` got smaller.
  bool applyMove(const auto &move, State &best, double &nearMisses) const {
    hooks.onMove(move.name);
    for (std::optional<Cursor> resume;;) {
      EditList<Edit> edits = domain.findEdits(move, best);
      Cursor cursor = resume.value_or(Cursor{edits.batched.size()});
      std::deque<Candidate> undecided;
      auto draw = [&]() -> std::optional<TestCase> {
        while (nearMisses < maxNearMisses && !cursor.seek(edits).empty()) {
          ArrayRef<Edit> chunk = cursor.seek(edits);
          Candidate next{domain.apply(best, chunk), cursor, chunk.size()};
          cursor.at += cursor.step();
          std::string unfit = whyUntried(next.state, best);
          if (unfit.empty())
            return domain.render(undecided.emplace_back(std::move(next)).state);
          if (observer.wantsDetails())
            explain(move.name, chunk.size(), "turned down: " + unfit);
        }
        return std::nullopt;
      };
      auto turnDown = [&](const Verdict &verdict) {
        if (observer.wantsDetails())
          explain(move.name, undecided.front().edits,
                  "turned down: " + verdict.whyTurnedDown());
        if (isStrict && verdict.isInvalid())
          trials.abort(badInput(
              "the move " + move.name +
              " made an invalid candidate: " + verdict.failure.headline() +
              ". Leave out --strict to go on past those."));
        nearMisses += verdict.nearMiss;
        undecided.pop_front();
      };
      std::optional<TestCase> winner = trials.firstInteresting(draw, turnDown);
      if (!winner)
        return resume.has_value();
      assertInvariant(!undecided.empty(), "the winner has been drawn");
      explain(move.name, undecided.front().edits, "kept");
      nearMisses = 0;
      resume = undecided.front().place;
      best = std::move(undecided.front().state);
      domain.normalize(best);
      hooks.onSmaller(best, *winner);
    }
  }

  const Domain &domain;
  Trials &trials;
  Observer &observer;
  const Hooks hooks;
  const bool isStrict;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_SEARCH_SEARCH_H
