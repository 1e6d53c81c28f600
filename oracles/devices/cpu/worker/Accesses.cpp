/// Loads, stores and updates global memory a tile at a time, and checks each
/// lane for its bounds and for races.

#include "oracles/devices/cpu/worker/KernelRun.h"
#include "pipeline/Numbers.h"
#include "support/Strings.h"

#include <bit>
#include <cmath>

namespace trireduce::worker {
namespace {

using abi::AccessKind;
using abi::Cell;
using abi::Taint;
using llvm::formatv;

double combineFloats(AccessKind kind, double a, double b) {
  return kind == AccessKind::Add   ? a + b
         : kind == AccessKind::Max ? std::fmax(a, b)
                                   : std::fmin(a, b);
}

/// Returns what an atomic update leaves in place of `old`.
template <typename Word>
Word combine(AccessKind kind, const FloatFormat *format, Word old,
             Word operand) {
  using Signed = std::make_signed_t<Word>;
  if (kind == AccessKind::Exchange || kind == AccessKind::CompareAndSwap)
    return operand;
  if (format) {
    if constexpr (sizeof(Word) >= sizeof(float)) {
      using Float = std::conditional_t<sizeof(Word) == 4, float, double>;
      return std::bit_cast<Word>(static_cast<Float>(combineFloats(
          kind, std::bit_cast<Float>(old), std::bit_cast<Float>(operand))));
    }
    int64_t code = format - floatFormats.data();
    return encodeFloat(
        code,
        combineFloats(kind, decodeFloat(code, old), decodeFloat(code, operand)),
        /*towardZero=*/0);
  }
  switch (kind) {
  case AccessKind::And:
    return old & operand;
  case AccessKind::Or:
    return old | operand;
  case AccessKind::Xor:
    return old ^ operand;
  case AccessKind::Max:
    return std::max<Signed>(old, operand);
  case AccessKind::Min:
    return std::min<Signed>(old, operand);
  case AccessKind::UnsignedMax:
    return std::max(old, operand);
  case AccessKind::UnsignedMin:
    return std::min(old, operand);
  default:
    return old + operand;
  }
}

/// One execution of an access whose elements are as wide as `Word`. A fault
/// leaves it without unwinding, so it owns nothing.
template <typename Word>
class Tile {
public:
  Tile(uint32_t index, const Cell *pointers, const Cell *mask,
       const Cell *operand)
      : run(*KernelRun::current), instance(run.instance()), index(index),
        about(run.kernel.accesses[index]), pointers(pointers), mask(mask),
        operand(operand), maskStride(about.isMaskScalar ? 0 : 1),
        operandStride(about.isOperandScalar ? 0 : 1),
        findsRaces(run.request.findsRaces) {}

  void load(Cell *result) {
    if (findsRaces && !instance.loads)
      instance.loads = run.ordering.add(instance.knowledge, index);
    for (int64_t lane = 0; lane < about.lanes; ++lane) {
      if (!isOn(lane)) {
        result[lane] = otherAt(lane);
      } else if (!seek(lane, /*forWriting=*/false)) {
        result[lane] = {0, abi::shadowOf(Taint::Faulted, about.site)};
      } else {
        result[lane].bits = read();
        result[lane].shadow = findsRaces ? markRead() : 0;
      }
    }
  }

  void store() {
    id = findsRaces ? run.ordering.add(instance.knowledge, index) : 0;
    for (int64_t lane = 0; lane < about.lanes; ++lane)
      if (isOn(lane)) {
        seek(lane, /*forWriting=*/true);
        write(operandAt(lane));
      }
    finishWriting();
  }

  void update(const Cell *expected, Cell *result) {
    const FloatFormat *format = floatFormat(about.type);
    bool writes = about.kind != AccessKind::AtomicLoad;
    id = run.ordering.add(instance.knowledge, index);
    instance.loads = 0;
    instance.hasPolled |= about.isResultUsed;
    sources.clear();
    for (int64_t step = 0; step < about.lanes; ++step) {
      int64_t lane = Run::current->isVaried() ? about.lanes - 1 - step : step;
      if (!isOn(lane)) {
        result[lane] = writes ? maskedLane() : otherAt(lane);
        continue;
      }
      if (!seek(lane, writes))
        Run::current->stop();
      Word old = read();
      if (findsRaces)
        noteSource();
      if (writes && (!expected || old == valueOf(expected[lane])))
        write(combine(about.kind, format, old, operandAt(lane)));
      result[lane] = {old, 0};
    }
    llvm::sort(sources);
    sources.erase(llvm::unique(sources), sources.end());
    run.ordering.synchronize(id, instance.knowledge, sources, about.acquires,
                             about.releases);
    run.activity.hasFreeOrder |=
        about.isResultUsed || about.kind == AccessKind::Exchange;
    finishWriting();
    if (about.isResultUsed && !hasChanged)
      noteFruitlessPoll();
  }

private:
  Word valueOf(const Cell &cell) {
    if (cell.shadow != 0) [[unlikely]]
      run.use(cell.shadow);
    return cell.bits;
  }

  bool isOn(int64_t lane) {
    return !mask || (valueOf(mask[lane * maskStride]) & 1);
  }
  Word operandAt(int64_t lane) {
    return valueOf(operand[lane * operandStride]);
  }
  Cell maskedLane() const {
    return {0, abi::shadowOf(Taint::MaskedLane, about.site)};
  }
  Cell otherAt(int64_t lane) const {
    return operand ? operand[lane * operandStride] : maskedLane();
  }

  /// Makes the lane's element the current one. Returns false after a load out
  /// of bounds that the run outlives.
  bool seek(int64_t lane, bool forWriting) {
    offset = pointers[lane].bits - window.start;
    if (offset >= window.limit || offset % sizeof(Word) != 0 ||
        pointers[lane].shadow != 0) [[unlikely]]
      if (!reopen(pointers[lane], forWriting))
        return false;
    uint32_t &reached = window.page->reached;
    reached = std::max<uint32_t>(reached, offset + sizeof(Word));
    return true;
  }

  [[gnu::noinline]] bool reopen(const Cell &pointer, bool forWriting) {
    run.use(pointer.shadow);
    window = run.memory.open(pointer.bits, sizeof(Word), forWriting);
    offset = pointer.bits - window.start;
    bool isLoad = !forWriting || about.kind != AccessKind::Store;
    // A wrapped offset can land within a large tensor, at the wrong element.
    StringRef problem =
        !window.page ? (isLoad ? "out-of-bounds load" : "out-of-bounds store")
        : offset % sizeof(Word) != 0 ? "misaligned access"
        : hasOverflowed(pointer) && run.memory.isLarge(pointer.bits)
            ? "overflowed offset"
            : "";
    if (!problem.empty()) {
      if (!std::exchange(hasFaulted, true))
        noteFault(problem, pointer);
      window = {};
      if (forWriting || run.request.lentPath.empty())
        Run::current->stop();
      return false;
    }
    Page &page = *window.page;
    if (findsRaces)
      page.prepareMarks(window.size, std::countr_zero(sizeof(Word)),
                        forWriting);
    if (forWriting && page.type.empty())
      page.type = about.type;
    page.hasMixedTypes |= forWriting && page.type != about.type;
    return true;
  }

  static bool hasOverflowed(const Cell &pointer) {
    return abi::taintOf(pointer.shadow) == Taint::Overflow;
  }

  void noteFault(StringRef problem, const Cell &pointer) {
    RunEvent event = run.eventAt(about.site, problem);
    std::string place =
        run.memory.locate(pointer.bits, event, /*withSize=*/true);
    event.detail += place.empty()
                        ? formatv(": address {0:x} is in no argument",
                                  abi::addressOf(pointer.bits))
                              .str()
                        : ": " + countOf(sizeof(Word), "byte") + " at " + place;
    if (hasOverflowed(pointer))
      event.detail += "; the offset overflowed 32 bits in " +
                      run.describe(abi::originOf(pointer.shadow));
    Run::current->fault(std::move(event));
  }

  Word read() const {
    Word value;
    std::memcpy(&value, window.bytes + offset, sizeof value);
    return value;
  }

  void write(Word value) {
    Page &page = *window.page;
    bool changes = read() != value;
    hasChanged |= changes;
    if (findsRaces)
      markWrite(changes);
    std::memcpy(window.bytes + offset, &value, sizeof value);
    page.writtenBegin = std::min<uint32_t>(page.writtenBegin, offset);
    page.writtenEnd =
        std::max<uint32_t>(page.writtenEnd, offset + sizeof value);
  }

  void finishWriting() {
    if (!hasChanged)
      return;
    run.activity.changesMemory = true;
    run.ordering.noteChange(id);
    run.scheduler.wake();
  }

  /// Returns the range of marks of the current element.
  std::pair<size_t, size_t> granules() const {
    return {offset >> window.page->shift,
            (offset + sizeof(Word)) >> window.page->shift};
  }

  /// Returns the shadow of the value that is loaded.
  uint32_t markRead() {
    Page &page = *window.page;
    uint32_t shadow = 0;
    for (auto [granule, end] = granules(); granule < end; ++granule) {
      if (page.readers[granule] == 0)
        page.readers[granule] = instance.loads;
      if (!page.writers.empty() && page.writers[granule] != 0) [[unlikely]]
        shadow = std::max(shadow, checkReadAfter(page.writers[granule]));
    }
    return shadow;
  }

  uint32_t checkReadAfter(Ordering::Id mark) {
    if (!isAtomic(mark / 2))
      noteInPlace();
    if (mark % 2 == 0 || isOrdered(mark / 2))
      return 0;
    // An instance that has polled was meant to come after the store, so no
    // order of the instances would show that nothing publishes it.
    if (!run.racingLoads.contains(about.site))
      run.racingLoads[about.site] = {
          instance.hasPolled && !isAtomic(mark / 2) ? abi::race
                                                    : abi::racingLoad,
          describeRace("a load reads what another program stores", mark / 2)};
    return abi::shadowOf(Taint::Race, about.site);
  }

  void markWrite(bool changes) {
    Page &page = *window.page;
    for (auto [granule, end] = granules(); granule < end; ++granule) {
      if (!page.readers.empty() && page.readers[granule] != 0) {
        noteInPlace();
        if (Ordering::Id reader = page.readers[granule];
            changes && !run.activity.overwrite && !isOrdered(reader))
          run.activity.overwrite = describeRace(
              "a store overwrites what another program loads", reader);
      }
      Ordering::Id &mark = page.writers[granule];
      if (mark != 0 && changes)
        checkWriteAfter(mark / 2);
      mark = 2 * id + (changes || mark % 2 != 0);
    }
  }

  void checkWriteAfter(Ordering::Id writer) {
    bool isPlain = about.kind == AccessKind::Store;
    if (!isPlain && isAtomic(writer))
      return;
    // The atomics of other instances may follow, and will not see the store.
    run.activity.instancesMeet |= !isPlain;
    // An atomic that has changed nothing was only polling.
    if (isPlain ? writer != id &&
                      (isOrdered(writer) ||
                       (isAtomic(writer) && !run.ordering[writer].hasChanged))
                : isOrdered(writer) || about.isResultUsed)
      return;
    Run::current->noteUndefined(abi::race, [&] {
      return describeRace("two lanes store different values to one address",
                          writer);
    });
  }

  /// Adds what the current element's last write has released to `sources`.
  void noteSource() {
    const Page &page = *window.page;
    Ordering::Id writer =
        page.writers.empty() ? 0 : page.writers[granules().first] / 2;
    if (writer == 0 || writer == id ||
        writer == std::exchange(lastWriter, writer))
      return;
    if (Ordering::NodeId node = isAtomic(writer) ? run.ordering[writer].node
                                : about.isResultUsed
                                    ? run.ordering.releaseOf(writer)
                                    : 0)
      sources.push_back(node);
  }

  /// An instance that keeps reading one address is waiting for another.
  void noteFruitlessPoll() {
    constexpr unsigned patience = 16;
    if (std::exchange(run.polled[index], pointers[0].bits) ==
            pointers[0].bits &&
        ++run.fruitlessPolls % patience == 0) {
      run.lastWaitSite = about.site;
      run.scheduler.wait();
    }
  }

  const compiler::TileAccess &accessOf(Ordering::Id other) const {
    return run.kernel.accesses[run.ordering[other].index];
  }
  bool isAtomic(Ordering::Id other) const {
    return accessOf(other).kind >= AccessKind::AtomicLoad;
  }
  bool isOrdered(Ordering::Id other) {
    run.activity.instancesMeet |=
        run.ordering[other].instance != instance.knowledge.instance;
    return run.ordering.happensBefore(other, instance.knowledge);
  }

  void noteInPlace() {
    if (!std::exchange(hasNotedInPlace, true))
      Run::current->noteUndefined(
          abi::inPlace, [&] { return run.eventAt(about.site, abi::inPlace); });
  }

  RunEvent describeRace(StringRef what, Ordering::Id other) {
    RunEvent event = run.eventAt(about.site, what);
    event.detail += ": " + run.memory.locate(window.start + offset, event,
                                             /*withSize=*/false);
    if (other != id) {
      std::array<int64_t, 3> program = run.idAt(run.ordering[other].instance);
      const compiler::TileAccess &theirs = accessOf(other);
      event.detail += formatv(
          ", which program ({0}, {1}, {2}) {3}, with nothing to order the two",
          program[0], program[1], program[2],
          // The loads of an instance share their ids.
          theirs.kind == AccessKind::Load
              ? "loads"
              : "writes in " + run.describe(theirs.site));
    }
    return event;
  }

  /// What the writes that an atomic has read hand on to it.
  static inline std::vector<Ordering::NodeId> sources;

  KernelRun &run;
  Instance &instance;
  const uint32_t index;
  const compiler::TileAccess &about;
  const Cell *const pointers, *const mask, *const operand;
  const int64_t maskStride, operandStride;
  const bool findsRaces;
  Ordering::Id id = 0, lastWriter = 0;
  Window window;
  /// Where the current element is in `window`.
  uint64_t offset = 0;
  bool hasChanged = false, hasFaulted = false, hasNotedInPlace = false;
};

template <typename Word>
void access(uint32_t index, const Cell *pointers, const Cell *mask,
            const Cell *operand, const Cell *expected, Cell *result) {
  Tile<Word> tile(index, pointers, mask, operand);
  switch (KernelRun::current->kernel.accesses[index].kind) {
  case AccessKind::Load:
    return tile.load(result);
  case AccessKind::Store:
    return tile.store();
  default:
    return tile.update(expected, result);
  }
}

} // namespace

void accessTile(int64_t index, const Cell *pointers, const Cell *mask,
                const Cell *operand, const Cell *expected, Cell *result) {
  constexpr std::array byWidth = {access<uint8_t>, access<uint16_t>,
                                  access<uint32_t>, access<uint64_t>};
  byWidth[std::countr_zero(KernelRun::current->kernel.accesses[index].width)](
      index, pointers, mask, operand, expected, result);
}

} // namespace trireduce::worker
