#include "tools/Output.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// Raised only when a key changes its meaning. New keys may appear at any time.
constexpr int schema = 1;

json::Object toJson(const ErrorReport &report) {
  return json::Object{{"error", jsonText(report.message)},
                      {"exit_code", static_cast<int>(report.code)}};
}

} // namespace

void printProgress(const Options &options, const Twine &text) {
  if (!options.quiet)
    llvm::errs() << printable(text.str()) + "\n";
}

void printWarning(const Twine &text) {
  llvm::errs() << "warning: " + printable(text.str()) + "\n";
}

ExitCode printError(const Options &options, Error error) {
  ErrorReport report = takeReport(std::move(error));
  llvm::errs() << "tri-reduce: " + printable(report.message) + "\n";
  if (options.json)
    printJson(toJson(report));
  return report.code;
}

void printJson(json::Object object) {
  object["schema"] = schema;
  llvm::outs() << llvm::formatv("{0:2}\n", json::Value(std::move(object)));
}

void JsonList::add(json::Object element) {
  llvm::outs() << (std::exchange(hasBegun, true)
                       ? ",\n"
                       : "{\"" + key.str() + "\": [\n")
               << llvm::formatv("{0:2}", json::Value(std::move(element)));
}

void JsonList::finish(json::Object rest) {
  rest["schema"] = schema;
  llvm::outs()
      << (hasBegun ? "\n]," : "{\"" + key.str() + "\": [],")
      << llvm::formatv("{0:2}\n", json::Value(std::move(rest))).str().substr(1);
}

ExitCode JsonList::fail(Error error) {
  ErrorReport report = takeReport(std::move(error));
  finish(toJson(report));
  return printError({}, report.toError());
}

std::string formatTable(ArrayRef<std::vector<std::string>> rows) {
  std::vector<size_t> widths;
  for (const std::vector<std::string> &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  std::string text;
  for (const std::vector<std::string> &row : rows) {
    std::string line;
    for (size_t i = 0; i + 1 < row.size(); ++i)
      line += row[i] + std::string(widths[i] - row[i].size(), ' ');
    text += line +
            replaceAll(row.back(), "\n", "\n" + std::string(line.size(), ' ')) +
            "\n";
  }
  return printable(text);
}

} // namespace trireduce
