#include "support/Regex.h"

#include <re2/re2.h>
#include <re2/set.h>

namespace trireduce {
namespace {

RE2::Options latin1Options() {
  RE2::Options options(RE2::Latin1);
  options.set_max_mem(32 << 20);
  return options;
}

} // namespace

Regex::Regex(const char *pattern) : pattern(pattern) {}

Regex::~Regex() = default;

const RE2 &Regex::compiled() const {
  std::call_once(
      once, [&] { regex = std::make_unique<RE2>(pattern, latin1Options()); });
  return *regex;
}

bool Regex::matches(StringRef text) const {
  return RE2::PartialMatch({text.data(), text.size()}, compiled());
}

Regex::Match Regex::find(StringRef text) const {
  // Extracting the groups is far slower than finding that there is no match.
  if (!matches(text))
    return {};
  llvm::SmallVector<re2::StringPiece, 6> groups(
      regex->NumberOfCapturingGroups() + 1);
  regex->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED,
               groups.data(), static_cast<int>(groups.size()));
  Match match;
  for (re2::StringPiece group : groups)
    match.emplace_back(group.data(), group.size());
  return match;
}

StringRef Regex::group(const Match &match, const std::string &name) const {
  const auto &names = compiled().NamedCapturingGroups();
  auto found = names.find(name);
  return found == names.end() ? StringRef() : match[found->second];
}

std::string Regex::replace(StringRef text, const char *replacement) const {
  std::string replaced = text.str();
  RE2::GlobalReplace(&replaced, compiled(), replacement);
  return replaced;
}

struct RegexSet::Compiled {
  RE2::Set set{latin1Options(), RE2::UNANCHORED};
};

RegexSet::RegexSet(ArrayRef<const char *> patterns)
    : compiled(std::make_unique<Compiled>()) {
  for (const char *pattern : patterns)
    compiled->set.Add(pattern, nullptr);
  compiled->set.Compile();
}

RegexSet::~RegexSet() = default;

std::vector<int> RegexSet::find(StringRef text) const {
  std::vector<int> indices;
  compiled->set.Match({text.data(), text.size()}, &indices);
  std::ranges::sort(indices);
  return indices;
}

} // namespace trireduce
