/// The tensor memory accelerator, in its tiled mode. A copy moves its bytes at
/// once, but counts as under way until it has been waited for.

#include "oracles/devices/simt/emulator/Integers.h"
#include "oracles/devices/simt/emulator/TensorMap.h"
#include "oracles/devices/simt/nvidia/Rows.h"

#include "llvm/ADT/StringSwitch.h"

namespace trireduce::simt::ptx {
namespace {

constexpr unsigned chunkBytes = 16;

struct ElementType {
  ScalarType type;
  bool isSigned = false;
};

/// These are in the order of the manual's table for `.elemtype`. The types
/// after them round to tf32.
constexpr std::array<ElementType, 11> elementTypes = {{{i8},
                                                       {i16},
                                                       {i32},
                                                       {i32, true},
                                                       {i64},
                                                       {i64, true},
                                                       {f16, true},
                                                       {f32, true},
                                                       {f32, true},
                                                       {f64, true},
                                                       {bf16, true}}};

/// One thread's copy of a box. The inputs of its step are the address in shared
/// memory, that of the descriptor, one more, and then the coordinates.
class BoxCopy {
public:
  BoxCopy(const Issue &issue, unsigned thread) : issue(issue), thread(thread) {
    std::memcpy(&map,
                issue.findGlobal(issue.input(1, thread), sizeof map, 64,
                                 /*forWriting=*/false, thread),
                sizeof map);
    rank = map.rankMinusOne + 1;
    if (rank != issue.step.inputs - 3U - issue.step.isGuarded)
      reject("its rank is not that of the instruction");
    if (map.elementType >= elementTypes.size() || map.interleave != 0 ||
        map.swizzle > 3 ||
        llvm::any_of(ArrayRef(map.elementStrides).take_front(rank),
                     [](uint32_t stride) { return stride != 1; }))
      refuse("a tensor map with tf32, interleaving or strided elements");
    element = elementTypes[map.elementType];
    size = element.type.bits / 8;
    if (map.swizzle != 0 && map.box[0] * size != chunkBytes << map.swizzle)
      refuse("a tensor map whose box is not as wide as its swizzle");
    bool isAligned =
        (map.address | size_t{map.box[0]} * size) % chunkBytes == 0 &&
        coordinate(0) * size % chunkBytes == 0;
    for (unsigned axis = 0; axis < rank; ++axis) {
      isAligned &= axis == 0 || map.strides[axis - 1] % chunkBytes == 0;
      if (map.box[axis] == 0 || map.box[axis] > 256)
        reject("its box has an extent of " + Twine(map.box[axis]));
      bytes *= map.box[axis];
    }
    bytes *= size;
    if (!isAligned)
      reject("its address, a stride or the box is not aligned to 16 bytes");
  }

  /// Visits each chunk of the box with its address in shared memory, its global
  /// address, and how many of its bytes are within the tensor.
  void forEachChunk(auto visit) const {
    uint32_t start =
        issue.checkShared(issue.input(0, thread), bytes, 128, thread);
    size_t rowBytes = size_t{map.box[0]} * size;
    for (size_t row = 0; row < bytes / rowBytes; ++row) {
      uint64_t address = map.address;
      bool isInside = true;
      for (size_t axis = 1, rest = row; axis < rank; rest /= map.box[axis++]) {
        uint64_t at = coordinate(axis) + rest % map.box[axis];
        isInside &= at < map.extents[axis];
        address += at * map.strides[axis - 1];
      }
      for (size_t offset = 0; offset < rowBytes; offset += chunkBytes) {
        uint32_t place = start + row * rowBytes + offset;
        place ^= (place >> 7) % (1U << map.swizzle) << 4;
        uint64_t at = coordinate(0) * size + offset,
                 end = uint64_t{map.extents[0]} * size;
        visit(issue.checkShared(place, chunkBytes, chunkBytes, thread),
              address + at,
              isInside && at < end ? std::min<size_t>(chunkBytes, end - at)
                                   : 0);
      }
    }
  }

  TensorMap map;
  ElementType element;
  unsigned size = 0;
  size_t bytes = 1;

private:
  /// A negative coordinate wraps around, and so is outside the tensor.
  uint64_t coordinate(size_t axis) const {
    return llvm::SignExtend64<32>(issue.input(3 + axis, thread));
  }
  [[noreturn]] void reject(const Twine &why) const {
    issue.fault("an invalid tensor map", thread, why);
  }

  const Issue &issue;
  const unsigned thread;
  unsigned rank = 0;
};

Regs inputsOf(const Statement &statement, size_t shared, size_t tensor,
              Reg extra) {
  Regs inputs = {statement.address(shared, Space::Shared),
                 statement.address(tensor, Space::Global), extra};
  inputs.append(statement.coordinates(tensor));
  if (inputs.size() > 3 + TensorMap::maxRank)
    refuse("so many coordinates");
  return inputs;
}

} // namespace

void replaceInTensorMap(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef field = statement.name[1];
  bool isWide = field == "global_address" || field == "global_stride";
  size_t offset =
      llvm::StringSwitch<size_t>(field)
          .Case("global_address", offsetof(TensorMap, address))
          .Case("rank", offsetof(TensorMap, rankMinusOne))
          .Case("box_dim", offsetof(TensorMap, box))
          .Case("global_dim", offsetof(TensorMap, extents))
          .Case("global_stride", offsetof(TensorMap, strides))
          .Case("element_stride", offsetof(TensorMap, elementStrides))
          .Case("elemtype", offsetof(TensorMap, elementType))
          .Case("interleave_layout", offsetof(TensorMap, interleave))
          .Case("swizzle_mode", offsetof(TensorMap, swizzle))
          .Default(offsetof(TensorMap, fillsWithNan));
  uint64_t axis = statement.count() > 2 ? statement.immediate(1) : 0;
  if (axis >= TensorMap::maxRank - isWide)
    refuse("the dimension " + Twine(axis));
  Reg value = statement.read(statement.count() - 1, isWide ? i64 : i32);
  // Up to PTX 8.5, the assembler takes a stride in units of 16 bytes, though
  // the manual says bytes. Triton 3.3.1's kernels show that on an H200.
  if (int64_t version = emitter.machine.ptxVersion;
      field == "global_stride" && version != 0 && version <= 85)
    value = integerOp(emitter, IntegerOp::Mul, value, chunkBytes);
  store(emitter,
        {integerOp(emitter, IntegerOp::Add,
                   statement.address(0, statement.space()),
                   offset + axis * value.bits() / 8),
         statement.space()},
        value);
}

void copyTensorMap(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  if (statement.immediate(2) != TensorMap::size)
    refuse("that size");
  SmallVector<ScalarType, 32> words(TensorMap::size / 4, i32);
  store(emitter,
        {statement.address(0, Space::Global), Space::Global, chunkBytes},
        load(emitter,
             {statement.address(1, Space::Shared), Space::Shared, chunkBytes},
             words));
}

void loadTensor(const Statement &statement) {
  Regs inputs = inputsOf(statement, 0, 1, statement.address(2, Space::Shared));
  statement.emitter.act({}, inputs, [](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      Ordering &ordering = issue.block.ordering;
      BoxCopy copy(issue, thread);
      Ordering::MemoryBarrier &barrier =
          barrierAt(issue, issue.input(2, thread), thread);
      issue.beginShared(AccessKind::Write,
                        ordering.startTrackedBy(barrier, thread / 32));
      copy.forEachChunk([&](uint32_t place, uint64_t address, size_t count) {
        // With all its bits set, a float of any width is NaN.
        std::array<char, chunkBytes> bytes;
        bytes.fill(copy.map.fillsWithNan ? -1 : 0);
        if (count > 0)
          std::memcpy(bytes.data(),
                      issue.findGlobal(address, count, 1, false, thread),
                      count);
        issue.block.shared.write(place, chunkBytes, bytes.data());
      });
      ordering.update(barrier, thread / 32, -static_cast<int64_t>(copy.bytes),
                      0);
    });
  });
}

void storeTensor(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef name = statement.name[1];
  if (name.empty() == statement.has("reduce"))
    refuse("");
  if (!name.empty())
    emitter.noteBlockOrderMatters();
  Regs inputs = inputsOf(statement, 1, 0, emitter.constant(i32, 0));
  emitter.act({}, inputs, [name](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      BoxCopy copy(issue, thread);
      AtomicOp op = name.empty() ? AtomicOp::Exchange
                                 : atomicOpNamed(name, copy.element.isSigned);
      issue.beginShared(AccessKind::Read, issue.block.ordering.start(
                                              Queue::BulkCopies, thread / 32));
      copy.forEachChunk([&](uint32_t place, uint64_t address, size_t count) {
        const char *source = issue.block.shared.touch(place, chunkBytes);
        char *target = count > 0
                           ? issue.findGlobal(address, count, 1, true, thread)
                           : nullptr;
        for (size_t at = 0; at < count; at += copy.size) {
          uint64_t old = 0, value = 0;
          std::memcpy(&old, target + at, copy.size);
          std::memcpy(&value, source + at, copy.size);
          value = combine(op, copy.element.type, old, value);
          std::memcpy(target + at, &value, copy.size);
        }
      });
    });
  });
}

} // namespace trireduce::simt::ptx
