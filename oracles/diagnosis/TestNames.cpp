#include "oracles/diagnosis/TestNames.h"

#include "support/Regex.h"

namespace trireduce::diagnosis {

TestName TestName::parse(StringRef name) {
  StringRef parameters = name.substr(name.find('['));
  name = name.drop_back(parameters.size());
  auto [path, function] = name.split(".py::");
  if (function.empty())
    return {"", name.str(), parameters.str()};
  return {path.substr(path.find_last_of("/\\") + 1).str() + ".py",
          function.str(), parameters.str()};
}

std::string TestName::str() const {
  return file.empty() ? function : file + "::" + function;
}

std::optional<TestBoundary> findTestBoundary(StringRef line) {
  static const Regex
      pytestBanner =
          R"(^_+ (?:ERROR at \w+ of |ERROR collecting )?([\w./\\:-]*[a-zA-Z][\w./\\:-]*)(\[.*\])? _+$)",
      unittestBanner =
          R"(^(?:FAIL|ERROR): (\w+) \((?:[\w.]*\.)?([A-Z]\w*)(?:\.\w+)?\))",
      summary =
          R"(^(?:FAILED|ERROR) (?:\[[\d.]+s\] )?(\S+\.py::[\w:.-]+(?:\[.*?\])?)(?: - |$))",
      // With -v, pytest names each test as it starts, and later says how it
      // went.
      start = R"(^(\S+\.py::[\w:]+(?:\[.*?\])?)(?: |$))",
      end =
          R"(^={3,} \w.* ={3,}$|^Ran \d+ tests? in |^(?:\S+\.py::.* )?(?:PASSED|FAILED|XFAIL|SKIPPED)(?: +\[ *\d+%\])?$)";
  // Nearly every line is none, and the first character tells most of them.
  if (line.empty() || (!StringRef("_=EFPRSX").contains(line[0]) &&
                       !lineContains(line, ".py::")))
    return std::nullopt;
  if (Regex::Match name = pytestBanner.find(line)) {
    std::string path = name[1].contains(".py") ? name[1].str()
                                               : replaceAll(name[1], ".", "::");
    return TestBoundary{.test = printable(path + name[2].str(), 300)};
  }
  if (Regex::Match name = unittestBanner.find(line))
    return TestBoundary{
        .test = printable(name[2].str() + "::" + name[1].str(), 300)};
  if (Regex::Match name = summary.find(line))
    return TestBoundary{TestBoundary::Kind::Summary, printable(name[1], 300)};
  if (end.matches(line))
    return TestBoundary();
  if (Regex::Match name = start.find(line))
    return TestBoundary{.test = printable(name[1], 300)};
  return std::nullopt;
}

bool startsSummary(StringRef line) {
  return line.starts_with("=") && line.contains(" short test summary info ");
}

bool endsSummary(StringRef line) {
  static const Regex end = R"(^\d+ (?:failed|passed|error).* in [\d.]+s|^```)";
  return end.matches(line);
}

StringRef findTestFile(StringRef line) {
  static const Regex frame =
      R"re(^\s*(?:File ")?((?:[^"]*[/\\])?(?:test\w*|\w+_test)\.py)(?::\d+:|", line \d))re";
  Regex::Match path = frame.find(line);
  return path ? path[1] : "";
}

} // namespace trireduce::diagnosis
