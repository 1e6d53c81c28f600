/// `tri-reduce triage`.

#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Output.h"
#include "tools/Prepare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

/// The replay of one input on one compiler.
struct Check {
  Compiler::Info compiler;
  /// An `Agreement`, "fails" if nothing was logged, or "cannot-replay".
  std::string status = "cannot-replay";
  std::string reason;
  Failure failure;
  std::vector<std::string> skippedPasses;
};

struct Entry {
  std::string path;
  /// Why it could not be read.
  std::string error;
  Loaded loaded;
  std::vector<Check> checks;
};

Error replayOn(const Loaded &loaded, Compilers &compilers, StringRef python,
               Check &check) {
  if (loaded.choices().empty())
    return badInput("the reproducer is " + describe(loaded.input.found[0]));
  auto prepared = Prepared::choose(loaded, compilers, python);
  if (!prepared)
    return prepared.takeError();
  check.compiler = prepared->compiler->info();
  check.skippedPasses = prepared->resolved.unknownPasses;
  if (Error error =
          firstFailure(loaded.options, *prepared).moveInto(check.failure))
    return error;
  if (!check.failure && !check.skippedPasses.empty())
    return missing("not reproduced on this version: " + prepared->lacking());
  const Problem &logged = loaded.diagnosis.lead();
  check.status = logged.stage == Stage::None && check.failure
                     ? "fails"
                     : nameOf(compare(logged, check.failure));
  return Error::success();
}

Entry examine(const Options &options, Compilers &compilers,
              const std::string &path) {
  Entry entry{path};
  auto loaded = Loaded::read(options, path);
  if (!loaded) {
    entry.error = takeReport(loaded.takeError()).message;
    return entry;
  }
  entry.loaded = std::move(*loaded);
  if (options.noReplay || entry.loaded.input.found.empty())
    return entry;
  entry.loaded.options.skipUnknownPasses = entry.loaded.options.quiet = true;
  for (const std::string &python : options.pythons.empty()
                                       ? std::vector<std::string>(1)
                                       : options.pythons) {
    Check &check = entry.checks.emplace_back(Check{{.path = python}});
    if (Error error = replayOn(entry.loaded, compilers, python, check))
      check.reason = takeReport(std::move(error)).message;
  }
  // A bare reproducer says nothing itself.
  std::vector<Problem> &problems = entry.loaded.diagnosis.problems;
  for (const Check &check : entry.checks)
    if (problems.empty() && check.failure)
      problems.push_back(Problem::of(check.failure));
  return entry;
}

/// The files in a folder and below it, but for hidden ones.
void addFiles(const std::string &path, std::vector<std::string> &files) {
  if (path == "-" || !llvm::sys::fs::is_directory(path)) {
    files.push_back(path);
    return;
  }
  for (const FolderEntry &entry : listFolder(path))
    if (!llvm::sys::path::filename(entry.path).starts_with(".") &&
        (entry.isFile || entry.isFolder))
      addFiles(entry.path, files);
}

json::Object toJson(const Problem &problem) {
  return json::Object{
      {"stage", nameOf(problem.stage)},
      {"cause", jsonTextOrNull(printable(problem.cause, 990))},
      {"bucket", problem.bucket()},
      {"pass", jsonTextOrNull(problem.failure.pass)},
      {"location", jsonTextOrNull(problem.location)},
      {"line", problem.line ? json::Value(problem.line) : nullptr}};
}

json::Object toJson(const Entry &entry) {
  const Diagnosis &diagnosis = entry.loaded.diagnosis;
  json::Object object = toJson(diagnosis.lead()), facts;
  json::Array others, replays;
  for (size_t i = 1; i < diagnosis.problems.size(); ++i)
    others.push_back(toJson(diagnosis.problems[i]));
  for (const auto &[name, value] : diagnosis.facts)
    facts[name] = jsonText(value);
  for (const Check &check : entry.checks)
    replays.push_back(
        json::Object{{"compiler", trireduce::toJson(check.compiler)},
                     {"status", check.status},
                     {"reason", jsonTextOrNull(check.reason)},
                     {"failure", trireduce::toJson(check.failure)},
                     {"skipped_passes", jsonTexts(check.skippedPasses)}});
  object["path"] = jsonText(entry.path);
  object["error"] = jsonTextOrNull(entry.error);
  object["advice"] = jsonTexts(diagnosis.lead().advice());
  object["facts"] = std::move(facts);
  object["links"] = jsonTexts(diagnosis.links);
  object["others"] = std::move(others);
  object["reproducers"] = trireduce::toJson(entry.loaded.input);
  object["replays"] = std::move(replays);
  return object;
}

std::string describe(const Check &check) {
  std::string text =
      check.compiler.name.empty() ? check.compiler.path : check.compiler.name;
  text += (text.empty() ? "" : ": ") + replaceAll(check.status, "-", " ");
  if (!check.reason.empty())
    return text + ": " + check.reason;
  return check.failure && check.status != "same"
             ? text + ": " + check.failure.headline()
             : text;
}

std::string describe(const Entry &entry) {
  const Diagnosis &diagnosis = entry.loaded.diagnosis;
  std::vector<std::vector<std::string>> rows = {{"input", entry.path}};
  if (!entry.error.empty())
    return formatTable({rows[0], {"error", entry.error}});
  llvm::append_range(rows, describeProblem(diagnosis.lead()));
  for (const auto &[name, value] : diagnosis.facts)
    rows.push_back({name == "inductor_metadata" ? "inductor" : name, value});
  for (const Found &found : entry.loaded.input.found)
    rows.push_back({"reproducer", trireduce::describe(found)});
  for (const Check &check : entry.checks)
    rows.push_back({"replay", describe(check)});
  for (size_t i = 1; i < diagnosis.problems.size(); ++i) {
    const Problem &other = diagnosis.problems[i];
    rows.push_back({"also", "line " + std::to_string(other.line) + ", " +
                                nameOf(other.stage).str() + ": " +
                                other.cause});
  }
  for (const std::string &link : diagnosis.links)
    rows.push_back({"not read", link});
  return formatTable(rows);
}

} // namespace

Expected<ExitCode> triageCommand(const Options &options) {
  std::vector<std::string> files;
  for (const std::string &path : options.paths) {
    if (path != "-" && !llvm::sys::fs::exists(path))
      return badInput("there is no file or folder " + path +
                      ". Check the path.");
    addFiles(path, files);
  }
  Compilers compilers;
  json::Array inputs;
  std::map<std::string, std::pair<size_t, std::string>> buckets;
  for (const std::string &path : files) {
    Entry entry = examine(options, compilers, path);
    if (wasInterrupted())
      return interrupted();
    if (const Problem &lead = entry.loaded.diagnosis.lead();
        lead.stage != Stage::None)
      ++buckets
            .try_emplace(lead.bucket(), 0,
                         StringRef(lead.cause).split('\n').first)
            .first->second.first;
    if (!entry.error.empty() && files.size() == 1)
      return badInput(entry.error);
    if (options.json)
      inputs.push_back(toJson(entry));
    else
      llvm::outs() << (&path == files.data() ? "" : "\n") << describe(entry);
  }
  if (options.json) {
    printJson(json::Object{{"inputs", std::move(inputs)}});
  } else if (files.size() != 1) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(buckets.size());
    for (const auto &[bucket, tally] : buckets)
      rows.push_back(
          {bucket, std::to_string(tally.first), printable(tally.second, 120)});
    llvm::outs() << "\n"
                 << countOf(files.size(), "input") << " in "
                 << countOf(buckets.size(), "bucket") << "\n"
                 << formatTable(rows);
  }
  return ExitCode::Success;
}

} // namespace trireduce
