#include "reducer/explain/Explanation.h"

#include "pipeline/Symbolizer.h"

namespace trireduce {

std::string Rewrite::patternName() const {
  return pattern.empty() ? "a pattern with no name"
                         : withoutAnonymousNamespaces(pattern);
}

std::vector<std::string> Explanation::gapsIn(StringRef part) const {
  std::vector<std::string> reasons;
  for (const Gap &gap : gaps)
    if (gap.part == part)
      reasons.push_back(gap.reason);
  return reasons;
}

StringRef nameOf(ReleaseRow::Status status) {
  switch (status) {
  case ReleaseRow::Status::Fails:
    return "fails";
  case ReleaseRow::Status::Different:
    return "different";
  case ReleaseRow::Status::Passes:
    return "passes";
  case ReleaseRow::Status::CannotRun:
    break;
  }
  return "cannot-run";
}

Error cannotExplain(const Twine &reason) {
  return asRejection(missing(reason));
}

} // namespace trireduce
