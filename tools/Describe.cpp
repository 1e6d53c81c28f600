#include "tools/Describe.h"

#include "corpus/store/Pages.h"

namespace trireduce {

json::Value toJson(const Failure &failure) {
  if (!failure)
    return nullptr;
  return json::Object{
      {"kind", nameOf(failure.kind)},
      {"pass", jsonTextOrNull(failure.pass)},
      {"outer_pass", jsonTextOrNull(failure.outerPass)},
      {"message", jsonTextOrNull(failure.message)},
      {"detail", jsonTextOrNull(failure.detail)},
      {"op", jsonTextOrNull(failure.op)},
      {"location", jsonTextOrNull(failure.location)},
      {"file", jsonTextOrNull(failure.file)},
      {"line", failure.line ? json::Value(failure.line) : nullptr},
      {"function", jsonTextOrNull(failure.function)},
      {"signal", failure.signal ? json::Value(failure.signal) : nullptr},
      {"frames", jsonTexts(failure.frames)}};
}

json::Value toJson(const Compiler::Info &compiler) {
  return json::Object{{"name", jsonText(compiler.name)},
                      {"path", jsonTextOrNull(compiler.path)}};
}

json::Value toJson(const Input &input) {
  json::Array array;
  for (const ExtractedReproducer &extracted : input.reproducers)
    array.push_back(json::Object{
        {"origin", jsonTextOrNull(extracted.origin)},
        {"passes", jsonTexts(extracted.reproducer.pipeline.passNames())},
        {"copies", extracted.copies},
        {"missing", jsonTexts(extracted.losses)},
        {"notes", jsonTexts(extracted.notes)}});
  return array;
}

json::Value toJson(ArrayRef<Unread> unread) {
  json::Array array;
  for (const Unread &one : unread)
    array.push_back(one.toJson());
  return array;
}

std::vector<std::string> describe(const Failure &failure,
                                  const Limits &limits) {
  std::vector<std::string> lines = {failure.headline()};
  if (failure.kind == Failure::Kind::Hang)
    lines[0] += ": no end within " + formatSeconds(limits.seconds);
  if (failure.kind == Failure::Kind::OutOfMemory)
    lines[0] += ": the limit is " + std::to_string(limits.megabytes) + " MB";
  llvm::append_range(lines, failure.details());
  return lines;
}

void printFailure(const Console &console, const Failure &failure,
                  const Limits &limits) {
  StringRef label = "fails: ";
  for (const std::string &line : describe(failure, limits))
    console.printLine(std::exchange(label, "") + line);
}

void appendRows(std::vector<Row> &rows, StringRef label,
                ArrayRef<std::string> lines) {
  for (const std::string &line : lines)
    rows.push_back({std::exchange(label, "").str(), line});
}

void printStore(Console &console, const StoreSummary &summary,
                json::Object keys) {
  json::Array array;
  std::vector<Row> rows = {{"state", "bucket", "count", "ops", "cause"}};
  for (const Bucket &bucket : summary.buckets) {
    array.push_back(bucket.toJson());
    rows.push_back({nameOf(bucket.state()).str() + (bucket.isNews() ? "*" : ""),
                    bucket.id, std::to_string(bucket.count), bucket.ops(),
                    printable(bucket.headline(), 120)});
    rows.push_back(
        {"", "", "", "", printable(describeWhereabouts(bucket), 400)});
  }
  if (console.printsJson) {
    keys["buckets"] = std::move(array);
    keys["news"] = jsonTexts(summary.news());
    keys["unread"] = toJson(summary.unread);
    if (summary.coverage)
      keys["coverage"] = toJson(*summary.coverage);
    return console.printJson(std::move(keys));
  }
  // A page on stdout says all that the table would.
  if (console.isStdoutTaken())
    return;
  if (!summary.buckets.empty())
    console.printTable(rows);
  console.printLine(tally(summary.buckets, summary.unread) +
                    (summary.news().empty() ? "" : "; * marks the news"));
}

ExitCode exitCodeFor(const StoreSummary &summary, bool failsOnNews) {
  return failsOnNews && !summary.news().empty() ? ExitCode::Negative
                                                : summary.codeOfUnread();
}

ExitCode reportNews(Console &console, const StoreSummary &summary,
                    bool failsOnNews) {
  if (Console::flush())
    summary.markReported(console);
  return exitCodeFor(summary, failsOnNews);
}

} // namespace trireduce
