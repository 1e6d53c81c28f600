#include "oracles/launches/LaunchLedger.h"

namespace trireduce {
namespace {

void addTest(std::vector<std::string> &tests, const std::string &test) {
  if (!test.empty() && !llvm::is_contained(tests, test))
    tests.push_back(test);
}

} // namespace

bool LaunchLedger::has(const Finding &finding) const {
  return llvm::any_of(
      findings, [&](const Finding &known) { return known.isSameAs(finding); });
}

bool LaunchLedger::add(Finding finding) {
  auto known = llvm::find_if(
      findings, [&](const Finding &other) { return other.isSameAs(finding); });
  if (known == findings.end()) {
    auto place =
        std::ranges::upper_bound(findings, finding.time, {}, &Finding::time);
    findings.insert(place, std::move(finding));
    return true;
  }
  known->count += finding.count;
  for (const std::string &test : finding.tests)
    addTest(known->tests, test);
  return false;
}

void LaunchLedger::addUnchecked(const std::string &kernel,
                                const std::string &reason,
                                const std::string &test, size_t count) {
  // What is in parentheses differs from launch to launch.
  auto gist = [](StringRef text) { return text.split(" (").first; };
  auto known = llvm::find_if(unchecked, [&](const Unchecked &other) {
    return other.kernel == kernel && gist(other.reason) == gist(reason);
  });
  if (known == unchecked.end())
    known = unchecked.insert(known, {kernel, reason});
  known->count += count;
  addTest(known->tests, test);
}

void LaunchLedger::blameRefusals(ArrayRef<Ending> endings) {
  std::erase_if(refusals, [&](const Refusal &refusal) {
    bool isFatal = llvm::any_of(endings, [&](const Ending &ending) {
      return (ending.test.empty() ||
              llvm::is_contained(refusal.finding.tests, ending.test)) &&
             StringRef(ending.text).contains(refusal.mistake.raised);
    });
    if (isFatal)
      add(refusal.finding);
    return isFatal;
  });
}

void LaunchLedger::settle(const Journal &journal, bool hasFailed) {
  for (const auto &[kernel, count] : journal.lostLaunches) {
    launches += count;
    addUnchecked(kernel, "the program could not reach tri-reduce", "", count);
  }
  blameRefusals(journal.endings);
  // A program may well catch the exception, and then fail in its own words.
  for (const auto &[finding, mistake] : refusals)
    if (hasFailed && !mistake.isTuning)
      addUnchecked(
          finding.kernel,
          "its launch was refused, which may be why the program failed (" +
              mistake.message + ")",
          finding.tests.empty() ? "" : finding.tests[0]);
}

size_t LaunchLedger::countUnchecked() const {
  size_t total = 0;
  for (const Unchecked &one : unchecked)
    total += one.count;
  return total;
}

} // namespace trireduce
