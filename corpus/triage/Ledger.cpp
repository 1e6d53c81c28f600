#include "corpus/triage/Ledger.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {

InputKey InputKey::ofFile(const std::string &path,
                          const BatchSettings &settings, StringRef member) {
  llvm::sys::fs::file_status status;
  llvm::SmallString<128> real;
  bool isFile = path != "-" && !llvm::sys::fs::status(path, status) &&
                llvm::sys::fs::is_regular_file(status) &&
                !llvm::sys::fs::real_path(path, real);
  auto time = isFile ? status.getLastModificationTime()
                     : std::chrono::system_clock::now();
  std::string file = llvm::formatv("{0}|{1}|{2}|", real, status.getSize(),
                                   time.time_since_epoch().count());
  return {shortHash(file + settings.conditions() + "|" + member.str(), 16),
          member.empty() ? shortHash(file + settings.fingerprint(), 16) : "",
          isFile};
}

/// Asks for the compilers that an input of each kind would get now.
bool Ledger::isCurrent(const Examined &examined) const {
  const Setup &setup = settings.setup;
  for (bool needsTriton : {false, true}) {
    const std::vector<std::string> &then =
        needsTriton ? examined.tritons : examined.others;
    if (then.empty())
      continue;
    bool goesOn =
        needsTriton &&
        (isEmulator(setup.device) ||
         (setup.oracle && setup.oracle->stage == OracleStage::Codegen));
    std::vector<std::string> now;
    for (const CompilerChoice &choice :
         choicesFor(needsTriton, settings.compilers)) {
      Expected<Compiler &> compiler =
          compilers.get(choice, Reproducer{needsTriton ? "tt.func @f" : ""},
                        goesOn ? CompileStage::Codegen : CompileStage::Passes);
      // The input is taken up again, and its replay then says what is wrong.
      auto build = llvm::expectedToOptional(
          compiler ? compilers.buildOf(compiler->info())
                   : compiler.takeError());
      now.push_back(build.value_or(""));
    }
    if (std::set(now.begin(), now.end()) != std::set(then.begin(), then.end()))
      return false;
  }
  return true;
}

Expected<std::optional<Event>> Ledger::findDone(const InputKey &key) const {
  auto records = store.findExaminations(key.hash);
  if (!records)
    return records.takeError();
  for (const Examined &examined : *records) {
    if (examined.cutShortAt.value_or(settings.reduceSeconds) <
            settings.reduceSeconds ||
        !isCurrent(examined))
      continue;
    std::vector<Event> found;
    for (const std::string &sightingKey : examined.sightings) {
      auto sighting = store.findSighting(sightingKey);
      if (!sighting)
        return sighting.takeError();
      if (std::optional<Event> &event = *sighting)
        found.push_back(std::move(*event));
    }
    if (found.size() == examined.sightings.size())
      return found.empty()
                 ? Event::now(noBucket,
                              Seen{.stage = nameOf(Stage::None).str()})
                 : found[0];
  }
  return std::nullopt;
}

Expected<std::vector<std::string>>
Ledger::findKnownFailures(const InputKey &key) const {
  auto records = store.findExaminations(key.hash);
  if (!records)
    return records.takeError();
  for (const Examined &examined : *records)
    if (!examined.sightings.empty())
      return examined.sightings;
  std::optional<Event> former;
  if (!key.former.empty())
    if (Error error = store.findSighting(key.former).moveInto(former))
      return error;
  return former && former->bucket != noBucket ? std::vector{key.former}
                                              : std::vector<std::string>();
}

Error Ledger::markDone(const InputKey &key, const TriagedInput &input,
                       std::vector<std::string> sightings,
                       bool wasCutShort) const {
  if (!key.isLasting)
    return Error::success();
  Examined examined{.sightings = std::move(sightings)};
  if (wasCutShort)
    examined.cutShortAt = settings.reduceSeconds;
  for (const BatchReplay &replay : input.allReplays()) {
    if (!replay.reproducer || replay.compiler.name.empty())
      continue;
    auto build = compilers.buildOf(replay.compiler);
    if (!build)
      return build.takeError();
    std::vector<std::string> &builds =
        input.loaded.input.reproducers[*replay.reproducer]
                .reproducer.needsTriton()
            ? examined.tritons
            : examined.others;
    if (!llvm::is_contained(builds, *build))
      builds.push_back(std::move(*build));
  }
  return store.addExamination(key.hash, examined);
}

} // namespace trireduce
