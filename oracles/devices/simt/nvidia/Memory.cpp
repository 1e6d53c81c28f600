/// Instructions with which threads access memory.

#include "oracles/devices/simt/emulator/Integers.h"
#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt::ptx {
namespace {

/// Returns the address of an access of `bits` bits, whose values are the
/// operand `list`. Every access has to be aligned to its whole size.
Address addressOf(const Statement &statement, size_t index, size_t list,
                  size_t bits) {
  size_t length = statement.has("v2")   ? 2
                  : statement.has("v4") ? 4
                  : statement.has("v8") ? 8
                                        : 1;
  if (statement.lengthOf(list) != length || bits > 128)
    refuse("a list of that length");
  return {statement.address(index, statement.space()), statement.space(),
          static_cast<unsigned>(bits / 8)};
}

/// A row of a matrix of `ldmatrix` has 8 halves, and a lane holds two elements.
using Matrix = std::array<std::array<uint16_t, 8>, 8>;
constexpr unsigned rowBytes = sizeof(Matrix::value_type);

uint16_t &elementOf(Matrix &matrix, unsigned lane, unsigned half,
                    bool transposes) {
  unsigned row = lane / 4, column = lane % 4 * 2 + half;
  return transposes ? matrix[column][row] : matrix[row][column];
}

/// Visits each matrix of each warp, with the warp's first thread and a function
/// that returns the address of a row. Lane 8m + r gives that of row r of matrix
/// m.
void forEachMatrix(Issue &issue, AccessKind kind, size_t count, auto visit) {
  issue.requireWholeWarps("a matrix instruction");
  issue.active.forEachWarp([&](unsigned warp) {
    issue.beginShared(kind, issue.block.ordering.now(warp));
    for (unsigned matrix = 0; matrix < count; ++matrix)
      visit(matrix, 32 * warp, [&](unsigned row) {
        unsigned thread = 32 * warp + 8 * matrix + row;
        return issue.checkShared(issue.inputLanes(0)[thread], rowBytes,
                                 rowBytes, thread);
      });
  });
}

} // namespace

void loadValues(const Statement &statement) {
  ScalarType type = ptxType(statement.name[1]);
  SmallVector<ScalarType, 4> types(statement.lengthOf(0), type);
  bool polls = statement.has("volatile") || statement.has("relaxed") ||
               statement.has("acquire") || statement.has("cv");
  statement.write(0,
                  load(statement.emitter,
                       addressOf(statement, 1, 0, types.size() * type.bits),
                       types, polls),
                  statement.name[1].starts_with("s"));
}

void storeValues(const Statement &statement) {
  Regs values = statement.readList(1, ptxType(statement.name[1]));
  store(statement.emitter, addressOf(statement, 0, 1, countBits(values)),
        values);
}

void atomicOnValues(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  StringRef name = statement.name[3];
  AtomicOp op = atomicOpNamed(statement.name[2], !name.starts_with("u"));
  if (op == AtomicOp::Add && name == "f32" &&
      statement.space() != Space::Shared)
    op = AtomicOp::FlushingAdd;
  // `red` has no destination.
  size_t first = statement.name[1] == "atom";
  ScalarType element = ptxType(name),
             operand = name.ends_with("x2") ? i32 : element;
  Regs values =
           repack(emitter, statement.readList(first + 1, operand), element),
       old = atomic(emitter,
                    addressOf(statement, first, first + 1, countBits(values)),
                    op, values,
                    op == AtomicOp::CompareAndSwap
                        ? std::optional(statement.read(first + 2, element))
                        : std::nullopt);
  if (first != 0)
    statement.write(0, repack(emitter, old, operand));
}

void copyAsync(const Statement &statement) {
  auto size = static_cast<unsigned>(statement.immediate(2));
  if (size != 4 && size != 8 && size != 16)
    refuse("a size of " + Twine(size));
  bool hasSourceSize =
      statement.count() > (statement.name[0].contains("cache_hint") ? 4 : 3);
  if (hasSourceSize && statement.isPredicate(3))
    refuse("a predicate that ignores the source");
  // It reads only so many bytes, and fills the rest with zeros.
  Reg sourceSize = statement.read(hasSourceSize ? 3 : 2, i32);
  statement.emitter.act(
      {},
      {statement.address(0, Space::Shared), statement.address(1, Space::Global),
       sourceSize},
      [size](Issue &issue) {
        issue.active.forEachWarp([&](unsigned warp) {
          issue.beginShared(AccessKind::Write,
                            issue.block.ordering.start(Queue::Copies, warp));
          issue.active.forEachThreadOf(warp, [&](unsigned thread) {
            std::array<char, 16> bytes = {};
            if (unsigned count = std::min(issue.inputLanes(2)[thread], size))
              std::memcpy(bytes.data(),
                          issue.findGlobal(issue.input(1, thread), count, size,
                                           /*forWriting=*/false, thread),
                          count);
            issue.block.shared.write(
                issue.checkShared(issue.input(0, thread), size, size, thread),
                size, bytes.data());
          });
        });
      });
}

Regs loadMatrices(Emitter &emitter, Reg address, size_t count,
                  bool transposes) {
  return emitter.act(
      SmallVector<ScalarType, 4>(count, i32), address, [=](Issue &issue) {
        forEachMatrix(issue, AccessKind::Read, count,
                      [&](unsigned index, unsigned first, auto addressOfRow) {
                        Matrix matrix;
                        for (unsigned row = 0; row < 8; ++row)
                          std::memcpy(matrix[row].data(),
                                      issue.block.shared.touch(
                                          addressOfRow(row), rowBytes),
                                      rowBytes);
                        uint32_t *results = issue.resultLanes(index) + first;
                        for (unsigned lane = 0; lane < 32; ++lane)
                          results[lane] =
                              elementOf(matrix, lane, 0, transposes) |
                              uint32_t{elementOf(matrix, lane, 1, transposes)}
                                  << 16;
                      });
      });
}

void storeMatrices(Emitter &emitter, Reg address, ArrayRef<Reg> values,
                   bool transposes) {
  if (values.size() > 4)
    refuse("a list of that length");
  Regs inputs = {address};
  llvm::append_range(inputs, values);
  emitter.act({}, inputs, [count = values.size(), transposes](Issue &issue) {
    forEachMatrix(issue, AccessKind::Write, count,
                  [&](unsigned index, unsigned first, auto addressOfRow) {
                    Matrix matrix;
                    const uint32_t *lanes = issue.inputLanes(1 + index) + first;
                    for (unsigned lane = 0; lane < 32; ++lane)
                      for (unsigned half = 0; half < 2; ++half)
                        elementOf(matrix, lane, half, transposes) =
                            lanes[lane] >> 16 * half;
                    for (unsigned row = 0; row < 8; ++row)
                      issue.block.shared.write(
                          addressOfRow(row), rowBytes,
                          reinterpret_cast<const char *>(matrix[row].data()));
                  });
  });
}

} // namespace trireduce::simt::ptx
