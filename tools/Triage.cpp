/// `tri-reduce triage`.

#include "support/Interrupt.h"
#include "support/Parallel.h"
#include "tools/Intake.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Publish.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// A file counts again once it is written again, or is examined in another way.
/// Stdin always does.
std::string keyOf(const Options &options, const std::string &path) {
  llvm::sys::fs::file_status status;
  llvm::SmallString<128> real;
  bool isFile = path != "-" && !llvm::sys::fs::status(path, status) &&
                !llvm::sys::fs::real_path(path, real);
  auto time = isFile ? status.getLastModificationTime()
                     : std::chrono::system_clock::now();
  return shortHash(llvm::formatv("{0}|{1}|{2}|{3}", real, status.getSize(),
                                 time.time_since_epoch().count(),
                                 mannerOf(options))
                       .str(),
                   16);
}

class Batch {
public:
  Batch(const Options &options, std::vector<std::string> files)
      : options(options), files(std::move(files)) {}

  Expected<ExitCode> run() {
    if (!options.store.empty()) {
      auto opened = Intake::open(options, compilers);
      if (!opened)
        return opened.takeError();
      intake.emplace(std::move(*opened));
    }
    Error error = forEachInOrder(
        options.jobs,
        [&](size_t index) { return index < files.size() && !wasInterrupted(); },
        [&](size_t index) { return examine(files[index]); },
        [&](const Item &item) { return take(item); });
    if (!error && wasInterrupted())
      error = interrupted();
    Expected<ExitCode> code = error    ? Expected<ExitCode>(std::move(error))
                              : intake ? publish()
                                       : printTally();
    if (!code && options.json)
      return inputs.fail(code.takeError());
    return code;
  }

private:
  struct Item {
    Triaged triaged;
    std::string key;
    /// From a run before this one.
    std::optional<Event> sighting;
  };

  Item examine(const std::string &path) {
    Item item{{path}, keyOf(options, path)};
    if (intake)
      item.sighting = intake->store.findSighting(item.key);
    if (!item.sighting)
      item.triaged = Triaged::read(options, compilers, path);
    return item;
  }

  Error take(const Item &item) {
    const Triaged &triaged = item.triaged;
    if (wasInterrupted())
      return interrupted();
    if (!triaged.error.empty() && files.size() == 1 && !intake)
      return badInput(triaged.error);
    json::Object entry = options.json ? triaged.toJson() : json::Object();
    if (item.sighting) {
      for (const char *key : {"stage", "cause", "pass", "bucket"})
        entry[key] = jsonTextOrNull(item.sighting->text(key));
    } else if (intake) {
      auto bucket = intake->add(triaged, item.key);
      if (!bucket)
        return bucket.takeError();
      entry["bucket"] = *bucket;
      for (const Check &check : triaged.checks)
        if (check.lacksCompiler)
          lacking = check.reason;
      std::string why = !triaged.error.empty()   ? triaged.error
                        : triaged.checks.empty() ? ""
                                                 : triaged.checks[0].reason;
      printProgress(
          options,
          llvm::formatv("[{0}/{1}] {2}: {3}{4}", taken + 1, files.size(),
                        triaged.path, *bucket,
                        why.empty() ? "" : " (" + printable(why, 200) + ")"));
    } else if (const Problem &lead = triaged.loaded.diagnosis.lead();
               lead.stage != Stage::None) {
      ++buckets
            .try_emplace(lead.bucket(), 0,
                         StringRef(lead.cause).split('\n').first)
            .first->second.first;
    }
    entry["seen_before"] = item.sighting.has_value();
    if (options.json)
      inputs.add(std::move(entry));
    else if (!intake)
      llvm::outs() << (taken > 0 ? "\n" : "") << triaged.describe();
    ++taken;
    return Error::success();
  }

  Expected<ExitCode> publish() {
    if (!lacking.empty())
      printWarning("some inputs were not replayed: " + lacking);
    return finish(
        options, intake->store,
        {.code = lacking.empty() ? ExitCode::Success : ExitCode::Missing,
         .list = &inputs});
  }

  ExitCode printTally() {
    if (options.json)
      inputs.finish({});
    std::vector<std::vector<std::string>> rows;
    rows.reserve(buckets.size());
    for (const auto &[bucket, tally] : buckets)
      rows.push_back(
          {bucket, std::to_string(tally.first), printable(tally.second, 120)});
    if (!options.json && files.size() != 1)
      llvm::outs() << "\n"
                   << countOf(files.size(), "input") << " in "
                   << countOf(buckets.size(), "bucket") << "\n"
                   << formatTable(rows);
    return ExitCode::Success;
  }

  const Options &options;
  const std::vector<std::string> files;
  Compilers compilers;
  std::optional<Intake> intake;
  JsonList inputs{"inputs"};
  /// With no store: each bucket's count and cause.
  std::map<std::string, std::pair<size_t, std::string>> buckets;
  /// Why a compiler could not be started, if one could not.
  std::string lacking;
  size_t taken = 0;
};

} // namespace

Expected<ExitCode> triageCommand(const Options &options) {
  auto files = filesIn(options, /*sharded=*/true);
  if (!files)
    return files.takeError();
  return Batch(options, std::move(*files)).run();
}

} // namespace trireduce
