#include "corpus/store/History.h"

#include "pipeline/Release.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Returns whether `a` is an earlier release of the same compiler than `b`.
bool isOlder(const History::Build &a, const History::Build &b) {
  static const Regex release = R"(^([^(]*?)[ -](\d+(?:\.\d+)*))";
  Regex::Match first = release.find(a.name), second = release.find(b.name);
  return first && second && first[1] == second[1] &&
         parseRelease(first[2]) < parseRelease(second[2]);
}

} // namespace

void History::add(int64_t time, Build compiler, bool passes) {
  results.emplace(time, std::move(compiler), passes);
  outcome.reset();
}

const History::Outcome &History::settle() const {
  if (outcome)
    return *outcome;
  Outcome &now = outcome.emplace(Outcome());
  // The builds that have passed, and those that failed before another passed.
  std::set<Build> passed, superseded;
  for (const auto &[time, compiler, passes] : results) {
    // Events that name no build keep the states that they have always given.
    bool isKnown = !compiler.hash.empty();
    if (!passes) {
      bool predatesFix = isKnown && !passed.contains(compiler) &&
                         (superseded.contains(compiler) ||
                          superseded.contains({compiler.name, ""}) ||
                          llvm::any_of(passed, [&](const Build &fixed) {
                            return isOlder(compiler, fixed);
                          }));
      if (!predatesFix)
        now.failing.insert(compiler);
      continue;
    }
    // A release from before the bug came shows no fix.
    size_t cured = std::erase_if(now.failing, [&](const Build &failed) {
      bool isNewer = isOlder(compiler, failed);
      // With no build, a name stands for every build that has it.
      if (!isNewer && (failed.name != compiler.name || !failed.hash.empty()))
        superseded.insert(failed);
      return !isKnown || !isNewer;
    });
    if (cured > 0 || now.failing.empty())
      passed.insert(compiler);
    if (now.failing.empty())
      now.lastFixed = time;
  }
  return now;
}

bool History::isOpenOn(StringRef name) const {
  return llvm::any_of(settle().failing,
                      [&](const Build &failed) { return failed.name == name; });
}

} // namespace trireduce
