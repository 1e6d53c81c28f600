#include "corpus/store/Aliases.h"

#include "oracles/diagnosis/Diagnosis.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Support/StringSaver.h"

#include <set>

namespace trireduce {

std::map<std::string, std::string> joinAliases(ArrayRef<Event> events) {
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver names(allocator);
  llvm::EquivalenceClasses<StringRef> classes;
  // The ids that have events, those that a failure no longer gets, and those
  // that it gets only if it is not replayed.
  std::set<StringRef> used, former, logged;
  auto succeed = [&](StringRef before, StringRef now) {
    if (before.empty() || now.empty() || before == now)
      return;
    former.insert(names.save(before));
    classes.unionSets(names.save(before), names.save(now));
  };
  std::set<std::tuple<StringRef, StringRef, StringRef>> diagnostics;
  for (const Event &event : events) {
    used.insert(event.bucket);
    if (const auto *formed = std::get_if<Formed>(&event.what))
      classes.unionSets(event.bucket, names.save("~" + formed->form));
    const auto *seen = std::get_if<Seen>(&event.what);
    if (!seen)
      continue;
    succeed(seen->formerBucket.value_or(""), event.bucket);
    if (const std::optional<std::string> &alias = seen->alias) {
      logged.insert(*alias);
      classes.unionSets(*alias, event.bucket);
    }
    if (seen->stage == nameOf(Stage::Pass) &&
        (seen->kind == nameOf(Failure::Kind::PassFailure) ||
         seen->kind == nameOf(Failure::Kind::Verifier)) &&
        diagnostics.emplace(event.bucket, seen->pass, seen->cause).second)
      succeed(event.bucket, rewordedBucket(seen->pass, seen->cause));
  }
  // The id that users have known the longest stays, and otherwise the lowest.
  auto precedence = [&](StringRef id) {
    return std::tuple(!used.contains(id), !former.contains(id),
                      logged.contains(id), id);
  };
  std::map<std::string, std::string> leaders;
  for (StringRef id : used)
    if (classes.contains(id))
      leaders[id.str()] =
          *std::min_element(classes.findLeader(id), classes.member_end(),
                            [&](StringRef a, StringRef b) {
                              return precedence(a) < precedence(b);
                            });
  return leaders;
}

} // namespace trireduce
