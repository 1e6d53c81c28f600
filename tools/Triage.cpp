/// Implements `tri-reduce triage`.

#include "corpus/triage/Triage.h"

#include "corpus/triage/InputFailures.h"
#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

json::Object problemToJson(const Problem &problem) {
  return json::Object{
      {"stage", nameOf(problem.stage)},
      {"cause", jsonTextOrNull(printable(problem.cause, 990))},
      {"bucket", problem.bucket()},
      {"pass", jsonTextOrNull(problem.failure.pass)},
      {"location", jsonTextOrNull(problem.location)},
      {"source", jsonTextOrNull(problem.source)},
      {"kernel", jsonTextOrNull(problem.kernel)},
      {"test", jsonTextOrNull(problem.test)},
      {"line", problem.line ? json::Value(problem.line) : nullptr}};
}

json::Value textOrNull(const std::optional<ErrorReport> &error) {
  return jsonTextOrNull(error ? error->text() : "");
}

json::Object entryToJson(const TriageEntry &entry) {
  const LoadedInput &loaded = entry.input.loaded;
  const Diagnosis &diagnosis = loaded.diagnosis;
  json::Object object = problemToJson(diagnosis.lead()), facts;
  json::Array others, replays;
  for (size_t i = 1; i < diagnosis.problems.size(); ++i)
    others.push_back(problemToJson(diagnosis.problems[i]));
  for (const auto &[name, value] : diagnosis.facts)
    facts[name] = jsonText(value);
  for (const BatchReplay &replay : entry.input.replays)
    replays.push_back(
        json::Object{{"compiler", toJson(replay.compiler)},
                     {"status", replay.status()},
                     {"reason", textOrNull(replay.error)},
                     {"failure", toJson(replay.failure)},
                     {"skipped_passes", jsonTexts(replay.skippedPasses)}});
  if (const std::optional<Seen> &seen = entry.seenBefore) {
    object["stage"] = jsonTextOrNull(seen->stage);
    object["cause"] = jsonTextOrNull(seen->cause);
    object["pass"] = jsonTextOrNull(seen->pass);
  }
  object["seen_before"] = entry.seenBefore.has_value();
  object["bucket"] = entry.bucket;
  object["path"] = jsonText(loaded.name);
  object["error"] = textOrNull(entry.input.error);
  object["advice"] = jsonTexts(diagnosis.lead().advice());
  object["facts"] = std::move(facts);
  object["links"] = jsonTexts(diagnosis.links);
  object["command"] = jsonTextOrNull(loaded.commandToCapture());
  object["others"] = std::move(others);
  object["reproducers"] = toJson(loaded.input);
  object["replays"] = std::move(replays);
  return object;
}

std::vector<std::string> describeReplay(const BatchReplay &replay) {
  const Compiler::Info &compiler = replay.compiler;
  std::string text = compiler.name.empty() ? compiler.path : compiler.name;
  text += (text.empty() ? "" : ": ") + replaceAll(replay.status(), "-", " ");
  if (replay.error) {
    std::vector<std::string> lines = {text + ": " + replay.error->message};
    llvm::append_range(lines, replay.error->notes);
    return lines;
  }
  if (replay.failure && replay.agreement != Agreement::Same)
    text += ": " + replay.failure.headline();
  return {text};
}

std::vector<Row> describeInput(const TriagedInput &input) {
  const Diagnosis &diagnosis = input.loaded.diagnosis;
  std::vector<Row> rows = {{"input", input.loaded.name}};
  if (input.error)
    return {rows[0], {"error", input.error->message}};
  llvm::append_range(rows, diagnosis.lead().describe());
  for (const auto &[name, value] : diagnosis.facts)
    rows.push_back({name == "inductor_metadata" ? "inductor" : name, value});
  for (const ExtractedReproducer &extracted : input.loaded.input.reproducers)
    rows.push_back({"reproducer", extracted.describe()});
  for (const BatchReplay &replay : input.replays)
    appendRows(rows, "replay", describeReplay(replay));
  for (size_t i = 1; i < diagnosis.problems.size(); ++i) {
    const Problem &other = diagnosis.problems[i];
    rows.push_back(
        {"also", "line " + std::to_string(other.line) + ", " +
                     nameOf(other.stage).str() +
                     (other.test.empty() ? "" : " in " + other.test) + ": " +
                     replaceAll(other.cause, "\n", " / ")});
  }
  if (std::string command = input.loaded.commandToCapture(); !command.empty())
    appendRows(rows, "not run",
               {"It holds Python. If you trust it, save it and run:", command});
  for (const std::string &link : diagnosis.links)
    rows.push_back({"not read", link});
  for (const Unread &part : unreadPartsOf(input))
    rows.push_back({"not read", part.reason});
  return rows;
}

class TriageSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    BatchSettings &batch = request.batch;
    flags
        .add("PATH", request.paths,
             "Logs, reproducers, or folders or archives of them; - is stdin")
        .required();
    flags.addSwitch("--no-replay", batch.replays,
                    "Go by the text alone, and start no compiler",
                    /*ifGiven=*/false);
    addOutput(flags, console);
    compiler.addForReplay(flags, batch.setup);
    addTarget(flags, batch.setup.settings.target);
    addOracle(flags, batch.setup);
    addDevice(flags, batch.setup, /*allowsGpus=*/false);
    addLimits(flags, batch.setup.limits);
    addIntake(flags, batch, addStore(flags, request.store, failsOnNews));
  }

  Expected<ExitCode> run(Console &console) override {
    request.batch.compilers = compiler.each();
    if (Error error = console.reserveOutputs(request.store.pages()))
      return error;
    if (console.printsJson)
      console.beginJsonList("inputs");
    auto result = triage(request, console, [&](const TriageEntry &entry) {
      printEntry(console, entry);
    });
    if (!result)
      return result.takeError();

    if (result->store) {
      printStore(console, *result->store);
      return result->isComplete
                 ? reportNews(console, *result->store, failsOnNews)
                 : ExitCode::Missing;
    }
    if (console.printsJson)
      console.printJson(json::Object{{"unread", toJson(result->unread)}});
    else if (entries != 1)
      printTally(console, result->unread.size());
    return ExitCode::Success;
  }

private:
  void printEntry(Console &console, const TriageEntry &entry) {
    if (console.printsJson)
      return console.appendJson(entryToJson(entry));
    if (!request.store.folder.empty())
      return;
    if (entries++ > 0)
      console.printLine("");
    console.printTable(describeInput(entry.input));
    for (const Problem &problem : entry.input.loaded.diagnosis.problems)
      ++tally
            .try_emplace(
                problem.bucket(),
                Tally{StringRef(problem.cause).split('\n').first.str()})
            .first->second.count;
  }

  void printTally(const Console &console, size_t unread) const {
    std::vector<Row> rows;
    rows.reserve(tally.size());
    for (const auto &[bucket, one] : tally)
      rows.push_back(
          {bucket, std::to_string(one.count), printable(one.cause, 120)});
    console.printLine("");
    console.printLine(
        countOf(entries, "input") + " in " + countOf(tally.size(), "bucket") +
        (unread > 0 ? "; " + std::to_string(unread) + " not read" : ""));
    console.printTable(rows);
  }

  TriageRequest request;
  CompilerFlags compiler;
  bool failsOnNews = false;

  /// With no store, these count the entries that are printed, by bucket too.
  struct Tally {
    std::string cause;
    size_t count = 0;
  };
  size_t entries = 0;
  std::map<std::string, Tally> tally;
};

} // namespace

std::unique_ptr<Subcommand> createTriageSubcommand() {
  return std::make_unique<TriageSubcommand>();
}

} // namespace trireduce
