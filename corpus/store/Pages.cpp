#include "corpus/store/Pages.h"

#include "support/Escape.h"
#include "support/Markdown.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {

using llvm::formatv;
using State = Bucket::State;

std::string escaped(StringRef text) {
  static const Regex notInXml = R"(\xEF\xBF[\xBE\xBF])";
  std::string result;
  llvm::raw_string_ostream os(result);
  llvm::printHTMLEscaped(notInXml.replace(escapeLines(printable(text)), "?"),
                         os);
  return result;
}

bool isWebUrl(StringRef url) {
  static const Regex web = R"(^https?://[\w.~:/?#@!$&*+,;=%-]+$)";
  return web.matches(url);
}

std::string tally(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread) {
  std::vector<std::string> parts;
  for (State state : {State::Regressed, State::New, State::Known, State::Fixed})
    if (auto count = std::ranges::count(buckets, state, &Bucket::state);
        count > 0)
      parts.push_back(formatv("{0} {1}", count, nameOf(state)));
  return countOf(buckets.size(), "bucket") +
         (parts.empty() ? "" : ": " + llvm::join(parts, ", ")) +
         (unread.empty() ? ""
                         : "; " + std::to_string(unread.size()) + " not read");
}

std::string describeWhereabouts(const Bucket &bucket) {
  std::vector<std::string> parts;
  for (const auto &[label, text] : bucket.whereabouts())
    parts.push_back(label.str() + " " + text);
  return llvm::join(parts, ", ");
}

std::string asJunit(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread) {
  std::string cases;
  size_t failures = 0, errors = 0, skipped = 0;
  for (const Bucket &bucket : buckets) {
    cases += formatv(R"(    <testcase classname="{0}" name="{1}">)",
                     escaped(bucket.first.stage), bucket.id);
    if (bucket.state() == State::Known) {
      cases += formatv(R"(<skipped message="{0}"/>)", escaped(bucket.url));
      ++skipped;
    } else if (bucket.state() != State::Fixed) {
      cases += formatv(R"(<failure type="{0}" message="{1}">{2}</failure>)",
                       nameOf(bucket.state()), escaped(bucket.headline()),
                       escaped(bucket.reproducer));
      ++failures;
    }
    cases += "<system-out>" + escaped(describeWhereabouts(bucket)) +
             "</system-out></testcase>\n";
  }
  for (const Unread &one : unread) {
    bool isError = one.code != ExitCode::Success;
    ++(isError ? errors : skipped);
    cases += formatv(
        R"(    <testcase classname="not-read" name="{0}"><{1} message="{2}"/></testcase>)"
        "\n",
        escaped(one.path), isError ? "error" : "skipped", escaped(one.reason));
  }
  // Jenkins fails a build whose report has no test case.
  if (cases.empty())
    cases = R"(    <testcase classname="tri-reduce" name="no-failures"/>)"
            "\n";
  return formatv(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
      "name=\"tri-reduce\" tests=\"{0}\" failures=\"{1}\" errors=\"{4}\" "
      "skipped=\"{2}\">\n{3}  </testsuite>\n</testsuites>\n",
      std::max<size_t>(buckets.size() + unread.size(), 1), failures, skipped,
      cases, errors);
}

std::string asMarkdown(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread) {
  // GitHub drops a summary of over 1 MiB.
  constexpr size_t maxRows = 500, maxUnread = 50, maxReproducers = 20,
                   maxReproducerBytes = 20000, maxCellBytes = 200;
  // A table's row ends at a bar even within code.
  auto cell = [](StringRef text) {
    return markdown::code(
        replaceAll(escapeLine(printable(text, maxCellBytes)), "|", "\xC2\xA6"));
  };
  std::string text = "## tri-reduce: " + tally(buckets, unread) + "\n\n",
              reproducers;
  if (!buckets.empty())
    text += "| State | Bucket | Count | Ops | Cause | Where "
            "|\n|---|---|--:|--:|---|---|\n";
  size_t shown = 0;
  for (const Bucket &bucket : buckets.take_front(maxRows)) {
    std::string state = nameOf(bucket.state()).str(),
                reproducer = bucket.reproducer;
    text += formatv("| {0} | {1} | {2} | {3} | {4} | {5} |\n",
                    isWebUrl(bucket.url) ? "[" + state + "](" + bucket.url + ")"
                                         : state,
                    cell(bucket.id), bucket.count, bucket.ops(),
                    cell(bucket.headline()), cell(describeWhereabouts(bucket)));
    if (bucket.isNews() && !reproducer.empty() &&
        reproducer.size() <= maxReproducerBytes && ++shown <= maxReproducers)
      reproducers += "\n### " + markdown::code(bucket.id) + "\n\n" +
                     markdown::fenced(escapeLines(printable(reproducer)),
                                      bucket.scripted ? "python" : "mlir");
  }
  if (buckets.size() > maxRows)
    text +=
        formatv("\nThe other {0} are left out.\n", buckets.size() - maxRows);
  if (!unread.empty())
    text += "\n### Not read\n\n";
  for (const Unread &one : unread.take_front(maxUnread))
    text +=
        "- " +
        markdown::code(escapeLine(printable(one.reason, 2 * maxCellBytes))) +
        "\n";
  if (unread.size() > maxUnread)
    text += formatv("- {0} more\n", unread.size() - maxUnread);
  return text + reproducers;
}

} // namespace trireduce
