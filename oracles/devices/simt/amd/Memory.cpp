/// Buffer ops, copies to LDS, transposed reads, and what the runtime provides.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Accesses.h"
#include "oracles/devices/simt/emulator/Printing.h"
#include "oracles/devices/simt/emulator/Warps.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

namespace trireduce::simt::gcn {
namespace {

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
        // The hardware drops a write beyond LDS. With a base so far out, that
        // is how a whole wave is masked.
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
  return {call[0], resize(call.emitter, call[2], i64)};
}

Regs loadFromBuffer(const Call &call) {
  BufferAccess access(call, 0, 1,
                      call.results.size() * call.resultType().bits / 8);
  return access.apply(call.emitter, [&] {
    // The bits that make a load coherent with other compute units.
    constexpr uint64_t coherent = 1 | 16 | 1U << 31;
    return load(call.emitter, access.address, call.results,
                /*polls=*/(call.immediate(3) & coherent) > 1);
  });
}

Regs storeToBuffer(const Call &call) {
  BufferAccess access(call, 1, 2, countBits(call.all(0)) / 8);
  return access.apply(call.emitter, [&] {
    store(call.emitter, access.address, call.all(0));
    return Regs();
  });
}

Regs updateBuffer(const Call &call) {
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
  requireWholeWarps(emitter, "a matrix instruction");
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

Regs pointToLaunch(const Call &call) {
  using llvm::support::endian::write16le, llvm::support::endian::write32le;
  Emitter &emitter = call.emitter;
  // Code object version 5 starts its hidden arguments with the number of groups
  // and their size. The dispatch packet counts work-items instead.
  bool isPacket = call.name[1] == "dispatch";
  std::string bytes(24, '\0');
  for (size_t axis = 0; axis < 3; ++axis) {
    unsigned size = axis == 0 ? emitter.machine.threads() : 1;
    write32le(&bytes[(isPacket ? 12 : 0) + 4 * axis],
              emitter.request.grid[axis] * (isPacket ? size : 1));
    write16le(&bytes[(isPacket ? 4 : 12) + 2 * axis], size);
  }
  return {emitter.constant(i64, emitter.addConstants(bytes))};
}

Regs appendToMessage(const Call &call) {
  call.emitter.noteBlockOrderMatters();
  Regs inputs;
  for (size_t index = 0; index < call.operands.size(); ++index)
    inputs.push_back(call[index]);
  bool isText = call.name[1] == "string_n";
  call.emitter.act(
      {}, inputs, [isText, last = inputs.size() - 1](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          auto &[format, arguments] = issue.block.messages[thread];
          if (isText && format.empty())
            format = readString(issue, issue.input(1, thread), thread,
                                issue.input(2, thread));
          else if (isText)
            arguments.push_back(issue.input(1, thread));
          for (size_t index = 2;
               !isText && index < std::min(last, 2 + issue.input(1, thread));
               ++index)
            arguments.push_back(issue.input(index, thread));
          if (issue.input(last, thread) == 0)
            return;
          if (issue.input(0, thread) != 0)
            issue.block.complaint = format;
          else
            print(issue, formatMessage(issue, format, thread,
                                       [&, used = size_t{0}](unsigned) mutable {
                                         return used < arguments.size()
                                                    ? arguments[used++]
                                                    : 0;
                                       }));
          issue.block.messages.erase(thread);
        });
      });
  return {call[0]};
}

} // namespace trireduce::simt::gcn
