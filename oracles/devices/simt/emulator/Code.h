/// The decoded form of a kernel. Every value is split into scalars, and each
/// scalar is a register with one lane for each thread of a block.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_CODE_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_CODE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

#include <functional>
#include <string>
#include <vector>

namespace trireduce::simt {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

/// The address spaces, numbered as in LLVM for both vendors.
enum class Space : uint8_t { Generic = 0, Global = 1, Shared = 3, Local = 5 };

struct ScalarType {
  enum class Kind : uint8_t { Integer, Float, BFloat };

  static constexpr ScalarType integer(unsigned bits) {
    return {Kind::Integer, static_cast<uint8_t>(bits)};
  }
  /// A wide register has lanes of 64 bits, and any other has lanes of 32. The
  /// bits above the type's own are always zero.
  bool isWide() const { return bits > 32; }
  bool isFloat() const { return kind != Kind::Integer; }
  bool operator==(const ScalarType &) const = default;

  Kind kind = Kind::Integer;
  uint8_t bits = 32;
};

constexpr ScalarType i1 = ScalarType::integer(1), i8 = ScalarType::integer(8),
                     i16 = ScalarType::integer(16),
                     i32 = ScalarType::integer(32),
                     i64 = ScalarType::integer(64),
                     f16 = {ScalarType::Kind::Float, 16},
                     bf16 = {ScalarType::Kind::BFloat, 16},
                     f32 = {ScalarType::Kind::Float, 32},
                     f64 = {ScalarType::Kind::Float, 64};

struct Reg {
  /// Returns the same bits as `other`, which must have lanes of the same width.
  Reg as(ScalarType other) const { return {id, other}; }
  unsigned bits() const { return type.bits; }

  uint32_t id = 0;
  ScalarType type;
};

using Regs = SmallVector<Reg, 4>;

class Issue;

/// Computes `count` lanes of a result, which is a multiple of 32, from the same
/// lanes of up to three operands.
using LaneFunction = void (*)(void *result, const void *a, const void *b,
                              const void *c, size_t count);
using Action = std::function<void(Issue &)>;

/// What all threads that are at one place in the code do together.
struct Step {
  enum class Kind : uint8_t {
    /// Every lane of the result gets the constant `number`.
    Fill,
    /// Applies `function`.
    Lanewise,
    /// Calls `Code::actions[number]`.
    Act,
    /// Goes on at step `number`.
    Jump,
    /// The threads whose operand is true go on at step `number`.
    Branch,
    Exit,
  };

  Kind kind = Kind::Exit;
  /// It has no effect but its results, so it can go if those are unused.
  bool isPure = false;
  /// Only the threads for which its last operand is true take part.
  bool isGuarded = false;
  uint16_t results = 0, inputs = 0;
  /// Where its results, and then its inputs, start in `Code::operands`.
  uint32_t firstOperand = 0;
  uint32_t site = 0;
  uint64_t number = 0;
  LaneFunction function = nullptr;
};

struct Code {
  /// The steps before `bodyStart` compute what is the same in every block.
  /// After it, the blocks of the kernel stand in topological order, with each
  /// loop in one piece, and with a single jump back at its end.
  std::vector<Step> steps;
  size_t bodyStart = 0;
  /// Each is twice the slot of a register in the register file, plus 1 if it
  /// is wide. A slot holds 32 bits for each thread.
  std::vector<uint32_t> operands;
  std::vector<Action> actions;
  size_t slots = 0;
  /// The bytes of local memory that each thread has.
  size_t localBytes = 0;
  /// What lies at `constantsAddress`.
  std::string constants;
  /// It has atomics, polls or output, so the order of the blocks matters.
  bool dependsOnBlockOrder = false;
};

/// The generic addresses at which the module's constants, shared memory and a
/// thread's local memory appear.
constexpr uint64_t constantsAddress = 0xC0ULL << 48,
                   sharedWindow = 0xD0ULL << 48, localWindow = 0xD1ULL << 48;

/// This is thrown for code that the emulator does not know. Like a `Stop`, it
/// never passes through a frame of LLVM's.
struct Refusal {
  std::string what;
};

[[noreturn]] inline void refuse(const Twine &what) {
  throw Refusal{what.str()};
}

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_CODE_H
