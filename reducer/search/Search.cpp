#include "reducer/search/Search.h"

#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"

namespace trireduce {
namespace {

/// IR that is merely very slow shrinks until it barely outlasts the limit, and
/// then every edit takes almost the whole limit to be turned down. A move that
/// has spent this many limits in that way since its last success is retired.
constexpr double maxNearMisses = 4;

/// A place in the order in which a move's edits are tried: the batched ones in
/// halving chunks, then with `chunk` at 0 those that go alone.
struct Cursor {
  size_t chunk, at = 0;

  /// Moves on, if need be, to a place that has edits. Empty at the end.
  ArrayRef<Edit> settle(const Edits &edits) {
    while (chunk > 0 && at >= edits.batched.size()) {
      chunk = std::min(chunk, edits.batched.size());
      chunk = chunk <= 1 ? 0 : (chunk + 1) / 2;
      at = 0;
    }
    ArrayRef<Edit> list = chunk > 0 ? edits.batched : edits.alone;
    return list.drop_front(std::min(at, list.size())).take_front(step());
  }

  size_t step() const { return std::max<size_t>(chunk, 1); }
};

/// Reads the module back from its text. That frees what was erased, and leaves
/// no trace of the edits by which it was reached.
Candidate compacted(Candidate candidate) {
  const ir::Module &module = candidate.module;
  if (!module.root)
    return candidate;
  if (auto read = llvm::expectedToOptional(
          ir::parse(ir::print(module, {.locations = module.hasLocations})))) {
    read->showsLocations = module.showsLocations;
    candidate.module = std::move(*read);
  }
  return candidate;
}

/// Tries all that `move` finds. After a success it finds the edits anew and
/// goes on from the same place. Returns whether `best` got smaller.
bool applyMove(const Search &search, const Move &move, Candidate &best,
               double &nearMisses) {
  search.onMove(move);
  std::optional<Cursor> resume;
  while (true) {
    Edits edits =
        move.find({best.module, best.reproducer.pipeline.passes(),
                   search.failure, search.compile, search.knowsOptionDefaults});
    Cursor cursor = resume.value_or(Cursor{edits.batched.size()});
    std::vector<Cursor> places;
    double othersMisses = search.trials.nearMisses() - nearMisses;
    auto winner =
        search.trials.firstInteresting([&]() -> std::optional<Candidate> {
          nearMisses = search.trials.nearMisses() - othersMisses;
          while (nearMisses < maxNearMisses) {
            ArrayRef<Edit> chunk = cursor.settle(edits);
            if (chunk.empty())
              break;
            Cursor place = cursor;
            cursor.at += cursor.step();
            if (std::optional<Candidate> candidate =
                    applyEdits(best, chunk, search.keepsRunnable)) {
              places.push_back(place);
              return candidate;
            }
          }
          return std::nullopt;
        });
    if (!winner)
      return resume.has_value();
    nearMisses = 0;
    resume = places[winner->index];
    best = compacted(std::move(winner->candidate));
    search.onSmaller(best);
  }
}

} // namespace

std::optional<Candidate> applyEdits(const Candidate &from, ArrayRef<Edit> edits,
                                    bool keepsRunnable) {
  Draft draft(from.module, from.reproducer.pipeline.passes());
  draft.keepsRunnable = keepsRunnable;
  for (const Edit &edit : edits)
    edit(draft);
  draft.finish();
  std::erase_if(draft.passes,
                [](const Pass &pass) { return pass.name.empty(); });
  Pipeline pipeline = from.reproducer.pipeline.withPasses(draft.passes);
  Candidate candidate =
      from.module.root
          ? Candidate::of(std::move(draft.module), std::move(pipeline))
          : Candidate::opaque({from.reproducer.ir, std::move(pipeline)});
  if (candidate.size >= from.size)
    return std::nullopt;
  return candidate;
}

Candidate Search::run(Candidate best) const {
  // A move that found nothing need not look again until something has changed.
  size_t version = 1;
  std::vector<size_t> fruitlessAt(moves.size());
  std::vector<double> nearMisses(moves.size());
  auto sweep = [&](Move::Stage stage) {
    size_t before = version;
    for (size_t i = 0; i < moves.size() && !trials.stopped(); ++i) {
      if (moves[i].stage != stage || fruitlessAt[i] == version)
        continue;
      if (applyMove(*this, moves[i], best, nearMisses[i]))
        ++version;
      else
        fruitlessAt[i] = version;
    }
    return version != before;
  };
  for (size_t before = 0; std::exchange(before, version) != version;)
    for (Move::Stage stage :
         {Move::Passes, Move::Bulk, Move::Ops, Move::Details, Move::Names})
      while (sweep(stage) && stage <= Move::Bulk)
        ;
  return best;
}

} // namespace trireduce
