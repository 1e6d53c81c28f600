#include "oracles/run/FirstWrongOp.h"

#include "oracles/devices/simt/Instrument.h"
#include "oracles/run/Compare.h"
#include "pipeline/Numbers.h"

#include "llvm/ADT/MapVector.h"

namespace trireduce {
namespace {

/// The records of each execution of each probe, in the order in which they
/// began.
using Tiles =
    llvm::MapVector<std::pair<uint32_t, uint32_t>, std::vector<ProbeRecord>>;

Tiles tilesOf(StringRef bytes) {
  Tiles tiles;
  for (ProbeRecord record; bytes.size() >= sizeof record;
       bytes = bytes.drop_front(sizeof record)) {
    std::memcpy(&record, bytes.data(), sizeof record);
    tiles[{record.site, record.occurrence}].push_back(record);
  }
  return tiles;
}

/// Returns the first of `lanes` whose element is wrong, and how.
std::optional<std::pair<ProbeRecord, WrongElement>>
firstWrongLane(StringRef type, std::vector<ProbeRecord> lanes,
               ArrayRef<ProbeRecord> expected, ArrayRef<ProbeRecord> varied,
               bool hasFreeOrder) {
  // The CPU leaves out the elements that are undefined.
  auto elementOf = [](ArrayRef<ProbeRecord> tile, uint32_t index) {
    const auto *found =
        std::ranges::lower_bound(tile, index, {}, &ProbeRecord::index);
    return found != tile.end() && found->index == index ? found : nullptr;
  };
  std::erase_if(lanes, [&](const ProbeRecord &lane) {
    return !elementOf(expected, lane.index) || !elementOf(varied, lane.index);
  });
  std::ranges::stable_sort(lanes, {}, &ProbeRecord::thread);
  std::array<std::string, 3> bytes;
  for (const ProbeRecord &lane : lanes)
    for (auto [run, record] :
         llvm::zip(bytes, std::array{elementOf(expected, lane.index),
                                     elementOf(varied, lane.index), &lane}))
      run.append(reinterpret_cast<const char *>(&record->bits), bytesOf(type));
  Difference difference =
      compareBuffer({type, bytes[0], {bytes[1]}, bytes[2], hasFreeOrder});
  if (!difference || difference.isInconclusive)
    return std::nullopt;
  WrongElement element = difference.elements[0];
  const ProbeRecord &lane = lanes[element.index];
  element.index = lane.index;
  return std::pair(lane, element);
}

} // namespace

Expected<std::optional<ThreadEvent>>
findFirstWrongOp(Emulator &emulator, Device &cpu, const Program &layouts,
                 const Launch &launch, RunSettings settings,
                 std::vector<int64_t> id) {
  auto giveUp = [](Error error) -> Expected<std::optional<ThreadEvent>> {
    if (Error other = unlessRejected(std::move(error)))
      return other;
    return std::nullopt;
  };
  settings.probedProgram = std::move(id);
  auto threads = emulator.emulate(layouts, launch, settings, {});
  if (!threads || threads->failure)
    return giveUp(threads.takeError());
  auto [text, sites] =
      simt::instrument(layouts.module, simt::Instrumentation::PrintedProbes);
  settings.isReference = true;
  auto printing = Program::parse(std::move(text), layouts.settings);
  auto reference =
      printing ? cpu.run(*printing, launch, settings) : printing.takeError();
  if (!reference)
    return giveUp(reference.takeError());

  Tiles actual = tilesOf(threads->results.probes),
        varied = tilesOf(reference->varied.probes);
  for (const auto &[key, expected] : tilesOf(reference->results.probes)) {
    const simt::Site &site = sites.at(key.first - 1);
    auto wrong =
        firstWrongLane(site.to, actual.lookup(key), expected,
                       varied.lookup(key), reference->activity.hasFreeOrder);
    if (!wrong)
      continue;
    return ThreadEvent{
        site.op, site.location, settings.probedProgram,
        describeProgram(settings.probedProgram) + ", " +
            describeThread(wrong->first.thread, threads->emulation->warpSize) +
            ": in its result, " + wrong->second.str() +
            (site.location.empty() ? "" : ", at " + site.location)};
  }
  return std::nullopt;
}

} // namespace trireduce
