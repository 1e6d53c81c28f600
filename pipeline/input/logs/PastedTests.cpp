#include "pipeline/input/logs/PastedTests.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Collector.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::logs {

bool PastedTests::continuesTest(StringRef text) const {
  if (text.starts_with("```") || text.starts_with("~~~"))
    return false;
  // Outside all braces, a function's signature may still go on.
  StringRef before = StringRef(tests.back().text).rtrim();
  return depth > 0 || text.empty() || Collector::isIr(text) ||
         text.starts_with("{") || text.starts_with("->") ||
         (tests.back().hasIr && StringRef("(,").contains(before.back()));
}

void PastedTests::add(const Line &line) {
  static const Regex directive = R"(^//\s*(?:RUN|DEFINE):)";
  StringRef text = line.text().trim();
  if (bytes > maxPastedTestBytes)
    return;
  if (isOpen && !continuesTest(text)) {
    isOpen = false;
    // A diagnostic or a reporter may quote a directive alone.
    if (!tests.back().hasIr) {
      bytes -= tests.back().text.size();
      tests.pop_back();
    }
  }
  if (!isOpen) {
    if (!text.starts_with("//") || !directive.matches(text))
      return;
    tests.emplace_back();
    isOpen = true;
    depth = 0;
  }
  Test &test = tests.back();
  test.text += line.text();
  test.text += '\n';
  test.lineNumbers.push_back(line.number);
  test.hasIr |= !text.empty() && !text.starts_with("//");
  bytes += line.text().size() + 1;
  depth += syntax::bracesOpened(text);
}

bool PastedTests::cover(size_t number) const {
  return llvm::any_of(tests, [&](const Test &test) {
    return test.hasIr && test.lineNumbers.front() <= number &&
           number <= test.lineNumbers.back();
  });
}

void PastedTests::appendTo(Input &input) const {
  for (const Test &test : tests) {
    if (!test.hasIr)
      continue;
    Expected<Input> read =
        bytes > maxPastedTestBytes && &test == &tests.back()
            ? badInput("it passes the limit of " +
                       Twine(maxPastedTestBytes >> 20) +
                       " MB within a log, so give it in a file of its own")
            : readTest(test.text, test.lineNumbers);
    if (!read) {
      input.noteLostPart(
          "the lit test at line " + std::to_string(test.lineNumbers.front()) +
          " was not read: " + takeReport(read.takeError()).message);
      continue;
    }
    llvm::append_range(input.unread, read->unread);
    input.isPartial |= read->isPartial;
    input.omitted += read->omitted;
    for (ExtractedReproducer &part : read->reproducers) {
      if (part.reproducer.pipeline.empty())
        continue;
      if (input.reproducers.size() < maxReproducers)
        input.reproducers.push_back(std::move(part));
      else
        ++input.omitted;
    }
  }
}

} // namespace trireduce::logs
