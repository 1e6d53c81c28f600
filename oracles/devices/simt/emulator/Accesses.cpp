#include "oracles/devices/simt/emulator/Accesses.h"

#include "oracles/devices/simt/emulator/Reals.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringSwitch.h"

namespace trireduce::simt {
namespace {

/// No instruction moves more bytes for one thread.
constexpr unsigned maxBytes = 16;

bool isInWindow(uint64_t address, uint64_t window) {
  return address >> 48 == window >> 48;
}

/// Finds the bytes of each active thread's access, whose address is the first
/// input. `visit` gets the thread, and a function that reads or updates them in
/// place. For a store, `visit` fills the bytes that it gets.
template <AccessKind kind>
[[gnu::always_inline]] inline void
forEachAccess(Issue &issue, Space space, unsigned size, unsigned alignment,
              auto visit) {
  Block &block = issue.block;
  auto inShared = [&](uint64_t address, unsigned thread) {
    uint32_t offset = issue.checkShared(address, size, alignment, thread);
    if constexpr (kind == AccessKind::Write) {
      std::array<char, maxBytes> bytes = {};
      visit(thread, bytes.data());
      block.shared.write(offset, size, bytes.data());
    } else {
      visit(thread, block.shared.touch(offset, size));
    }
  };
  constexpr bool writes = kind != AccessKind::Read;
  if (space == Space::Global) {
    const auto *addresses = issue.inputLanes<uint64_t>(0);
    issue.active.forEachThread([&](unsigned thread) {
      visit(thread, issue.findGlobal(addresses[thread], size, alignment, writes,
                                     thread));
    });
    return;
  }
  issue.active.forEachWarp([&](unsigned warp) {
    issue.beginShared(kind, block.ordering.now(warp));
    if (space == Space::Shared) {
      const uint32_t *addresses = issue.inputLanes(0);
      issue.active.forEachThreadOf(
          warp, [&](unsigned thread) { inShared(addresses[thread], thread); });
      return;
    }
    issue.active.forEachThreadOf(warp, [&](unsigned thread) {
      uint64_t address =
          issue.input(0, thread) + (space == Space::Local ? localWindow : 0);
      if (isInWindow(address, sharedWindow))
        inShared(address - sharedWindow, thread);
      else
        visit(thread, findPrivateOrGlobal(issue, address, size, alignment,
                                          writes, thread));
    });
  });
}

/// Follows a store to global memory, in which the last lane has won wherever
/// several have one address. `fill` writes the bytes of a thread.
template <unsigned size>
void settleCollisions(const Issue &issue, auto fill) {
  Block &block = issue.block;
  const auto *addresses = issue.inputLanes<uint64_t>(0);
  SmallVector<unsigned> losers;
  issue.active.forEachThread([&](unsigned thread) {
    std::array<char, size> own = {};
    fill(thread, own.data());
    if (std::memcmp(
            own.data(),
            block.global.find(addresses[thread], size, /*forWriting=*/true),
            size) != 0)
      losers.push_back(thread);
  });
  if (!losers.empty() && !block.observations.collision)
    block.observations.collision = issue.eventOf(
        losers[0], "a later lane of the same store writes another value to " +
                       block.global.locate(addresses[losers[0]]));
  if (!block.request.lastLaneWins)
    for (unsigned thread : llvm::reverse(losers))
      fill(thread, issue.findGlobal(addresses[thread], size, /*alignment=*/1,
                                    /*forWriting=*/true, thread));
}

/// Returns the threads of an atomic on global memory, in the order in which
/// they get there, and notes whether that can matter.
SmallVector<unsigned> orderOfAtomic(const Issue &issue) {
  SmallVector<unsigned> threads;
  llvm::SmallSet<uint64_t, 4> addresses;
  issue.active.forEachThread([&](unsigned thread) {
    threads.push_back(thread);
    issue.block.observations.atomicsCollide |=
        !addresses.insert(issue.input(0, thread)).second;
  });
  if (issue.block.request.lastLaneWins)
    std::ranges::reverse(threads);
  return threads;
}

/// Returns the action that moves `size` bytes between memory and registers of
/// 32 bits.
template <unsigned size>
Action moverOf(bool stores, Space space, unsigned alignment) {
  constexpr unsigned words = (size + 3) / 4, each = std::min(size, 4U);
  if (stores)
    return [=](Issue &issue) {
      std::array<const uint32_t *, words> lanes = {};
      for (unsigned word = 0; word < words; ++word)
        lanes[word] = issue.inputLanes(1 + word);
      auto fill = [&](unsigned thread, char *bytes) {
        for (size_t word = 0; word < words; ++word)
          std::memcpy(bytes + 4 * word, &lanes[word][thread], each);
      };
      forEachAccess<AccessKind::Write>(issue, space, size, alignment, fill);
      if (space != Space::Global)
        return;
      settleCollisions<size>(issue, fill);
      issue.block.idlePolls = 0;
    };
  return [=](Issue &issue) {
    std::array<uint32_t *, words> lanes = {};
    for (unsigned word = 0; word < words; ++word)
      lanes[word] = issue.resultLanes(word);
    forEachAccess<AccessKind::Read>(
        issue, space, size, alignment, [&](unsigned thread, const char *bytes) {
          for (size_t word = 0; word < words; ++word) {
            uint32_t value = 0;
            std::memcpy(&value, bytes + 4 * word, each);
            lanes[word][thread] = value;
          }
        });
  };
}

Reg pointerOf(Emitter &emitter, const Address &address, unsigned offset) {
  bool isNarrow =
      address.space == Space::Shared || address.space == Space::Local;
  return integerOp(emitter, IntegerOp::Add,
                   resize(emitter, address.pointer, isNarrow ? i32 : i64),
                   offset);
}

/// Stores `values`, or loads if there are none, in pieces of a power of two.
Regs move(Emitter &emitter, const Address &address, unsigned bits,
          ArrayRef<Reg> values) {
  SmallVector<unsigned, 4> sizes;
  SmallVector<ScalarType, 8> types;
  for (unsigned left = llvm::divideCeil(bits, 8); left > 0;
       left -= sizes.back()) {
    sizes.push_back(std::min(std::bit_floor(left), maxBytes));
    types.append((sizes.back() + 3) / 4,
                 ScalarType::integer(8 * std::min(sizes.back(), 4U)));
  }
  bool stores = !values.empty();
  Regs words = stores ? repack(emitter, values, types) : Regs();
  unsigned offset = 0, first = 0;
  for (unsigned size : sizes) {
    auto mover = std::array{moverOf<1>, moverOf<2>, moverOf<4>, moverOf<8>,
                            moverOf<16>}[std::countr_zero(size)];
    Action action =
        mover(stores, address.space, std::min(address.alignment, size));
    Regs inputs = {pointerOf(emitter, address, offset)};
    unsigned count = (size + 3) / 4;
    if (stores) {
      llvm::append_range(inputs, ArrayRef(words).slice(first, count));
      emitter.act({}, inputs, std::move(action));
    } else {
      words.append(emitter.act(ArrayRef(types).slice(first, count), inputs,
                               std::move(action)));
    }
    offset += size;
    first += count;
  }
  return words;
}

} // namespace

char *findPrivateOrGlobal(const Issue &issue, uint64_t address, size_t size,
                          unsigned alignment, bool forWriting,
                          unsigned thread) {
  if (!isInWindow(address, localWindow))
    return issue.findGlobal(address, size, alignment, forWriting, thread);
  size_t offset = address - localWindow, total = issue.block.code.localBytes;
  if (offset + size > total)
    issue.fault("out-of-bounds access to local memory", thread,
                Twine(size) + " bytes at offset " + Twine(offset) + " of " +
                    Twine(total));
  return &issue.block.local[thread * total + offset];
}

Regs load(Emitter &emitter, const Address &address, ArrayRef<ScalarType> types,
          bool polls) {
  unsigned bits = 0;
  for (ScalarType type : types)
    bits += type.bits;
  if (polls) {
    emitter.noteBlockOrderMatters();
    emitter.act({}, {}, [](Issue &issue) {
      ++issue.block.polls;
      ++issue.block.idlePolls;
    });
  }
  return repack(emitter, move(emitter, address, bits, {}), types);
}

void store(Emitter &emitter, const Address &address, ArrayRef<Reg> values) {
  move(emitter, address, countBits(values), values);
}

AtomicOp atomicOpNamed(StringRef name, bool isSigned) {
  return llvm::StringSwitch<std::optional<AtomicOp>>(name)
      .Case("add", AtomicOp::Add)
      .Case("sub", AtomicOp::Sub)
      .Case("min", isSigned ? AtomicOp::Min : AtomicOp::UMin)
      .Case("max", isSigned ? AtomicOp::Max : AtomicOp::UMax)
      .Case("and", AtomicOp::And)
      .Case("or", AtomicOp::Or)
      .Case("xor", AtomicOp::Xor)
      .Case("cas", AtomicOp::CompareAndSwap)
      .Case("exch", AtomicOp::Exchange)
      .Case("swap", AtomicOp::Exchange)
      .Default(std::nullopt)
      .value();
}

uint64_t combine(AtomicOp op, ScalarType type, uint64_t old, uint64_t value,
                 uint64_t replacement) {
  if (type.isFloat() && op >= AtomicOp::Add && op <= AtomicOp::Min) {
    double x = decodeFloat(type, old), y = decodeFloat(type, value);
    return encodeFloat(type, op == AtomicOp::Add   ? x + y
                             : op == AtomicOp::Sub ? x - y
                             : op == AtomicOp::Max ? std::fmax(x, y)
                                                   : std::fmin(x, y));
  }
  bool isLess =
      llvm::SignExtend64(old, type.bits) < llvm::SignExtend64(value, type.bits);
  switch (op) {
  case AtomicOp::Exchange:
    return value;
  case AtomicOp::CompareAndSwap:
    return old == value ? replacement : old;
  case AtomicOp::FlushingAdd: {
    auto flushed = [](uint64_t bits) {
      return bits & 0x7F800000 ? bits : bits & 0x80000000;
    };
    return flushed(combine(AtomicOp::Add, type, flushed(old), flushed(value)));
  }
  case AtomicOp::Add:
    return old + value;
  case AtomicOp::Sub:
    return old - value;
  case AtomicOp::Max:
    return isLess ? value : old;
  case AtomicOp::Min:
    return isLess ? old : value;
  case AtomicOp::UMax:
    return std::max(old, value);
  case AtomicOp::UMin:
    return std::min(old, value);
  case AtomicOp::And:
    return old & value;
  case AtomicOp::Or:
    return old | value;
  case AtomicOp::Xor:
    break;
  }
  return old ^ value;
}

Regs atomic(Emitter &emitter, Address address, AtomicOp op,
            ArrayRef<Reg> values, std::optional<Reg> replacement) {
  if (address.space != Space::Shared)
    emitter.noteBlockOrderMatters();
  // A lane that adds when it should not changes the sum in any order.
  bool isSum = llvm::is_contained(
      {AtomicOp::Add, AtomicOp::FlushingAdd, AtomicOp::Sub}, op);
  Regs results;
  for (auto [index, value] : llvm::enumerate(values)) {
    ScalarType type = value.type;
    unsigned size = llvm::divideCeil(type.bits, 8),
             alignment = index == 0 ? std::max(address.alignment, size) : size;
    results.append(emitter.act(
        {type},
        {pointerOf(emitter, address, index * size), value,
         replacement.value_or(value)},
        [=, space = address.space](Issue &issue) {
          bool changes = false;
          auto update = [&](unsigned thread, char *bytes) {
            uint64_t old = 0;
            std::memcpy(&old, bytes, size);
            uint64_t next = combine(op, type, old, issue.input(1, thread),
                                    issue.input(2, thread));
            std::memcpy(bytes, &next, size);
            changes |= next != old;
            issue.setResult(0, thread, old);
          };
          if (space == Space::Global && !isSum)
            for (unsigned thread : orderOfAtomic(issue))
              update(thread,
                     issue.findGlobal(issue.input(0, thread), size, alignment,
                                      /*forWriting=*/true, thread));
          else
            forEachAccess<AccessKind::Atomic>(issue, space, size, alignment,
                                              update);
          if (space == Space::Shared)
            return;
          ++issue.block.polls;
          issue.block.idlePolls = changes ? 0 : issue.block.idlePolls + 1;
        }));
  }
  return results;
}

} // namespace trireduce::simt
