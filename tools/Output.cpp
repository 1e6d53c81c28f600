#include "tools/Output.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// Raised only when a key changes its meaning. New keys may appear at any time.
constexpr int schema = 1;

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
    printJson(json::Object{{"error", jsonText(report.message)},
                           {"exit_code", static_cast<int>(report.code)}});
  return report.code;
}

Error checkResultPath(const Options &options, StringRef path) {
  if (path == "-" && options.json)
    return badInput("--json and the result cannot both go to stdout. Give -o a "
                    "file.");
  if (path.empty())
    return Error::success();
  // The files that a captured program is given are inputs too.
  for (const std::string &word :
       llvm::concat<const std::string>(options.command, options.paths))
    if (llvm::sys::fs::equivalent(path, word))
      return checkOutput(path, word);
  return checkOutput(path, options.input);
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

Expected<ExitCode> JsonList::finish(Expected<ExitCode> code,
                                    json::Object rest) {
  if (!code && !hasBegun)
    return code;
  ErrorReport report = code ? ErrorReport{*code} : takeReport(code.takeError());
  if (!report.message.empty()) {
    printError({}, makeError(report.code, report.message));
    rest = json::Object{{"error", jsonText(report.message)},
                        {"exit_code", static_cast<int>(report.code)}};
  }
  rest["schema"] = schema;
  llvm::outs()
      << (hasBegun ? "\n]," : "{\"" + key.str() + "\": [],")
      << llvm::formatv("{0:2}\n", json::Value(std::move(rest))).str().substr(1);
  return report.code;
}

json::Value toJson(const Failure &failure) {
  if (!failure)
    return nullptr;
  return json::Object{
      {"kind", nameOf(failure.kind)},
      {"pass", jsonTextOrNull(failure.pass)},
      {"outer_pass", jsonTextOrNull(failure.outerPass)},
      {"message", jsonTextOrNull(failure.message)},
      {"detail", jsonTextOrNull(failure.detail)},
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
  for (const Found &found : input.found)
    array.push_back(json::Object{
        {"origin", jsonTextOrNull(found.origin)},
        {"passes", jsonTexts(found.reproducer.pipeline.passNames())},
        {"copies", found.copies},
        {"missing", jsonTexts(found.losses)},
        {"notes", jsonTexts(found.notes)}});
  return array;
}

std::vector<std::vector<std::string>> describeProblem(const Problem &problem) {
  if (problem.stage == Stage::None)
    return {{"stage", "none: no failure was found"}};
  std::vector<std::vector<std::string>> rows = {
      {"stage", nameOf(problem.stage).str()}, {"cause", problem.cause}};
  if (!problem.failure.pass.empty())
    rows.push_back({"pass", problem.failure.pass});
  if (!problem.location.empty())
    rows.push_back({"location", problem.location});
  rows.push_back({"bucket", problem.bucket()});
  for (const std::string &advice : problem.advice())
    rows.push_back({"next", advice});
  return rows;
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
