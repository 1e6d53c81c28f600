/// Buffer ops, copies to LDS and transposed reads.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Accesses.h"
#include "oracles/devices/simt/emulator/Synchronization.h"
#include "oracles/devices/simt/emulator/Warps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace trireduce::simt::gcn {
namespace {

/// Refuses the kernel if it is run with `condition` true in an active lane.
void refuseWhere(Emitter &emitter, Reg condition, StringRef what) {
  if (emitter.constantOf(condition) != 0)
    emitter.act({}, condition, [what](Issue &issue) {
      if (!issue.active.where(issue.inputLanes(0)).empty())
        refuse(what);
    });
}

/// An access through a resource, which is held as its base and its size.
struct BufferAccess {
  /// The operands `offsets` and the next are the offsets of the lane and of the
  /// wave. Only the first counts for the check of the range.
  BufferAccess(const Call &call, size_t resource, size_t offsets, size_t size,
               uint64_t immediate = 0) {
    Emitter &emitter = call.emitter;
    ArrayRef<Reg> fields = call.all(resource);
    auto add = [&](Reg a, auto b) {
      return integerOp(emitter, IntegerOp::Add, a, b);
    };
    constexpr uint64_t swizzles = 8;
    if (fields.size() != 2 ||
        call.immediate(call.operands.size() - 1) & swizzles)
      refuse("a swizzled buffer");
    Reg offset = add(resize(emitter, call[offsets], i64), immediate);
    address = {
        add(add(fields[0], resize(emitter, call[offsets + 1], i64)), offset)};
    isInRange = compareIntegers(emitter, Less | Equal, /*isSigned=*/false,
                                add(offset, size), fields[1]);
    // The hardware checks each word by itself. No launch here has a buffer that
    // reaches the end of so large a range as Triton gives.
    constexpr uint64_t largeRange = 1 << 30;
    if (size > 4 && emitter.constantOf(fields[1]) < largeRange)
      refuseWhere(emitter,
                  integerOp(emitter, IntegerOp::Xor, isInRange,
                            compareIntegers(emitter, Less, /*isSigned=*/false,
                                            offset, fields[1])),
                  "a buffer access that is only partly in range");
  }

  /// Decodes the access for the lanes in range. The others get zeros.
  Regs apply(Emitter &emitter, auto decode) const {
    llvm::SaveAndRestore guarded(emitter.guard, std::optional(isInRange));
    Regs results = decode();
    for (Reg &result : results)
      result =
          emitter.select(isInRange, result, emitter.constant(result.type, 0));
    return results;
  }

  Address address;
  Reg isInRange;
};

/// Copies `size` bytes for each lane from global memory, or zeros where
/// `isInRange` is false. A wave's lanes land side by side, from one base.
void copyToLds(const Call &call, Reg source, Reg isInRange, uint64_t offset) {
  Emitter &emitter = call.emitter;
  auto size = static_cast<unsigned>(call.immediate(2));
  if (!llvm::is_contained({1U, 2U, 4U, 12U, 16U}, size))
    refuse("a size of " + Twine(size));
  // The plain form counts in `vmcnt`, and the other is waited for by its mark.
  Queue queue = call.name[1].empty() ? Queue::VectorMemory : Queue::Copies;
  emitter.act({}, {call[1], source, isInRange}, [=](Issue &issue) {
    unsigned width = std::max(size, 4U), pitch = std::bit_ceil(width);
    issue.active.forEachWarp([&](unsigned warp) {
      issue.beginShared(AccessKind::Write,
                        issue.block.ordering.start(queue, warp));
      uint64_t base = issue.input(0, issue.active.firstOf(warp));
      issue.active.forEachThreadOf(warp, [&](unsigned thread) {
        std::array<char, 16> bytes = {};
        if (issue.input(2, thread) != 0)
          std::memcpy(bytes.data(),
                      issue.findGlobal(issue.input(1, thread), size, 1,
                                       /*forWriting=*/false, thread),
                      size);
        // The hardware drops any write beyond LDS. Triton masks a whole wave
        // with a base of INT32_MAX, and any lesser one out of bounds is a
        // fault.
        if (base < INT32_MAX)
          issue.block.shared.write(
              issue.checkShared(
                  base + offset + size_t{thread % issue.block.warpSize} * pitch,
                  width, 1, thread),
              width, bytes.data());
      });
    });
  });
  if (queue == Queue::VectorMemory)
    commitGroup(emitter, queue);
}

} // namespace

Regs makeResource(const Call &call) {
  Emitter &emitter = call.emitter;
  // The flags must not add the lane's id to the address, and on gfx11 they have
  // to choose the check of the range that CDNA has.
  uint64_t flags = call.immediate(3);
  bool isCdna = emitter.machine.isCdna();
  if (flags >> 23 & 1 || flags >> 28 != (isCdna ? 0 : 3))
    refuse("the flags " + Twine(flags));
  // On CDNA, bit 14 of the stride only spreads the accesses over the cache.
  refuseWhere(emitter,
              compareIntegers(emitter, Greater, /*isSigned=*/false, call[1],
                              emitter.constant(i16, isCdna ? 0x7FFF : 0x3FFF)),
              "a swizzled buffer");
  return {call[0], resize(emitter, call[2], i64)};
}

Regs loadFromBuffer(const Call &call) {
  BufferAccess access(call, 0, 1,
                      call.results.size() * call.resultType().bits / 8);
  return access.apply(call.emitter, [&] {
    // With one of these bits, a load may see what other compute units store.
    constexpr uint64_t coherent = 1 | 16 | 1U << 31;
    return load(call.emitter, access.address, call.results,
                /*polls=*/(call.immediate(3) & coherent) != 0);
  });
}

Regs storeToBuffer(const Call &call) {
  BufferAccess access(call, 1, 2, countBits(call.all(0)) / 8);
  return access.apply(call.emitter, [&] {
    store(call.emitter, access.address, call.all(0));
    return Regs();
  });
}

Regs atomicOnBuffer(const Call &call) {
  StringRef name = call.name[1];
  // A compare-and-swap has its new value first, and then the expected one.
  bool compares = name == "cmpswap";
  BufferAccess access(call, 1 + compares, 2 + compares,
                      countBits(call.all(0)) / 8);
  return access.apply(call.emitter, [&] {
    if (compares)
      return atomic(call.emitter, access.address, AtomicOp::CompareAndSwap,
                    call[1], call[0]);
    return atomic(call.emitter, access.address,
                  atomicOpNamed(name.size() == 4 && name != "swap"
                                    ? name.drop_front()
                                    : name,
                                !name.starts_with("u")),
                  call.all(0));
  });
}

Regs copyBufferToLds(const Call &call) {
  BufferAccess access(call, 0, 3, call.immediate(2), call.immediate(5));
  copyToLds(call, access.address.pointer, access.isInRange, call.immediate(5));
  return {};
}

Regs copyGlobalToLds(const Call &call) {
  int64_t offset = llvm::SignExtend64<32>(call.immediate(3));
  copyToLds(call, integerOp(call.emitter, IntegerOp::Add, call[0], offset),
            call.emitter.constant(i1, 1), offset);
  return {};
}

Regs waitForCounters(const Call &call) {
  // Only copies to LDS are counted, since the back end may move other accesses.
  // This is where gfx9, which alone has such copies, keeps `vmcnt`.
  uint64_t counters = call.immediate(0);
  waitForGroups(call.emitter, Queue::VectorMemory,
                (counters & 15) | (counters >> 14 & 3) << 4);
  return {};
}

Regs readTransposed(const Call &call) {
  Emitter &emitter = call.emitter;
  requireWholeWarps(emitter, "a transposed read");
  // A row of lanes reads a matrix with 16 columns, in row-major order, and each
  // lane gets a column.
  unsigned bits = call.name[1] == "16" ? 16 : call.name[1][0] - '0',
           perLane = 64 / bits;
  Reg words = load(emitter, {call[0], Space::Shared, 8}, {i64})[0],
      shift =
          simt::perLane(emitter, "column " + call.name[1],
                        [=](unsigned lane) { return lane % perLane * bits; });
  Regs column;
  for (unsigned row = 0; row < perLane; ++row) {
    Reg source = simt::perLane(
        emitter, "row " + Twine(row) + " of " + call.name[1],
        [=](unsigned lane) {
          return lane / 16 * 16 + (16 * row + lane % 16) / perLane;
        });
    column.push_back(resize(emitter,
                            integerOp(emitter, IntegerOp::LShr,
                                      readLanes(emitter, words, source),
                                      resize(emitter, shift, i64)),
                            ScalarType::integer(bits)));
  }
  return column;
}

} // namespace trireduce::simt::gcn
