#include "tools/Triaged.h"

#include "tools/Describe.h"
#include "tools/Output.h"

namespace trireduce {
namespace {

Error replayOn(const Loaded &loaded, Compilers &compilers, StringRef python,
               Check &check) {
  if (loaded.choices().empty())
    return badInput("the reproducer is " + describe(loaded.input.found[0]));
  Expected<Compiler &> compiler =
      compilers.get(loaded.options, python, *loaded.choices()[0]);
  if (!compiler) {
    ErrorReport report = takeReport(compiler.takeError());
    check.lacksCompiler = report.code == ExitCode::Missing;
    return report.toError();
  }
  check.compiler = compiler->info();
  auto prepared = Prepared::choose(loaded, compilers, python);
  if (!prepared)
    return prepared.takeError();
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

json::Object problemToJson(const Problem &problem) {
  return json::Object{
      {"stage", nameOf(problem.stage)},
      {"cause", jsonTextOrNull(printable(problem.cause, 990))},
      {"bucket", problem.bucket()},
      {"pass", jsonTextOrNull(problem.failure.pass)},
      {"location", jsonTextOrNull(problem.location)},
      {"line", problem.line ? json::Value(problem.line) : nullptr}};
}

std::string describeCheck(const Check &check) {
  std::string text =
      check.compiler.name.empty() ? check.compiler.path : check.compiler.name;
  text += (text.empty() ? "" : ": ") + replaceAll(check.status, "-", " ");
  if (!check.reason.empty())
    return text + ": " + check.reason;
  return check.failure && check.status != "same"
             ? text + ": " + check.failure.headline()
             : text;
}

} // namespace

Triaged Triaged::read(const Options &options, Compilers &compilers,
                      const std::string &path) {
  auto loaded = Loaded::read(options, path);
  return loaded ? of(std::move(*loaded), compilers)
                : Triaged{path, takeReport(loaded.takeError()).message};
}

Triaged Triaged::of(Loaded given, Compilers &compilers) {
  Triaged triaged{given.options.input, "", std::move(given)};
  Loaded &loaded = triaged.loaded;
  Options &options = loaded.options;
  if (options.noReplay || loaded.input.found.empty())
    return triaged;
  options.skipUnknownPasses = options.quiet = options.isInBatch = true;
  // A folder may hold upstream IR beside Triton's.
  if (options.pythons.empty() ||
      !loaded.input.found[0].reproducer.needsTriton())
    options.pythons = {""};
  for (const std::string &python : options.pythons) {
    Check &check = triaged.checks.emplace_back(Check{{.path = python}, python});
    if (Error error = replayOn(loaded, compilers, python, check))
      check.reason = takeReport(std::move(error)).message;
  }
  // A bare reproducer says nothing itself.
  if (const Check *check = triaged.failing();
      check && loaded.diagnosis.problems.empty())
    loaded.diagnosis.problems.push_back(Problem::of(check->failure));
  return triaged;
}

const Check *Triaged::failing() const {
  auto found = llvm::find_if(checks, [](const Check &check) {
    return static_cast<bool>(check.failure);
  });
  return found == checks.end() ? nullptr : &*found;
}

json::Object Triaged::toJson() const {
  const Diagnosis &diagnosis = loaded.diagnosis;
  json::Object object = problemToJson(diagnosis.lead()), facts;
  json::Array others, replays;
  for (size_t i = 1; i < diagnosis.problems.size(); ++i)
    others.push_back(problemToJson(diagnosis.problems[i]));
  for (const auto &[name, value] : diagnosis.facts)
    facts[name] = jsonText(value);
  for (const Check &check : checks)
    replays.push_back(
        json::Object{{"compiler", trireduce::toJson(check.compiler)},
                     {"status", check.status},
                     {"reason", jsonTextOrNull(check.reason)},
                     {"failure", trireduce::toJson(check.failure)},
                     {"skipped_passes", jsonTexts(check.skippedPasses)}});
  object["path"] = jsonText(path);
  object["error"] = jsonTextOrNull(error);
  object["advice"] = jsonTexts(diagnosis.lead().advice());
  object["facts"] = std::move(facts);
  object["links"] = jsonTexts(diagnosis.links);
  object["others"] = std::move(others);
  object["reproducers"] = trireduce::toJson(loaded.input);
  object["replays"] = std::move(replays);
  return object;
}

std::string Triaged::describe() const {
  const Diagnosis &diagnosis = loaded.diagnosis;
  std::vector<std::vector<std::string>> rows = {{"input", path}};
  if (!error.empty())
    return formatTable({rows[0], {"error", error}});
  llvm::append_range(rows, describeProblem(diagnosis.lead()));
  for (const auto &[name, value] : diagnosis.facts)
    rows.push_back({name == "inductor_metadata" ? "inductor" : name, value});
  for (const ExtractedReproducer &found : loaded.input.found)
    rows.push_back({"reproducer", trireduce::describe(found)});
  for (const Check &check : checks)
    rows.push_back({"replay", describeCheck(check)});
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

} // namespace trireduce
