#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_EMITTER_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_EMITTER_H

#include "oracles/devices/simt/emulator/Issue.h"
#include "oracles/devices/simt/emulator/Vectors.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace trireduce::simt {
namespace lanewise {

template <size_t Bytes>
using Unsigned = std::conditional_t<Bytes == 8, uint64_t, uint32_t>;

template <typename T>
[[gnu::always_inline]] inline T read(const void *lanes, size_t index) {
  return std::bit_cast<T>(
      static_cast<const Unsigned<sizeof(T)> *>(lanes)[index]);
}

template <typename Function, typename... Inputs>
struct Loop {
  using Result = std::invoke_result_t<Function, Inputs...>;
  using Lane = Unsigned<sizeof(Result)>;

  template <size_t... I>
  [[gnu::always_inline]] static void
  apply(Lane *__restrict result, std::array<const void *, 3> inputs,
        size_t count, std::index_sequence<I...>) {
    for (size_t start = 0; start < count; start += 32)
      for (size_t lane = 0; lane < 32; ++lane) {
        Result value = Function()(read<Inputs>(inputs[I], start + lane)...);
        if constexpr (std::is_same_v<Result, bool>)
          result[start + lane] = value;
        else
          result[start + lane] = std::bit_cast<Lane>(value);
      }
  }

  static void portable(void *__restrict result, const void *a, const void *b,
                       const void *c, size_t count) {
    apply(static_cast<Lane *>(result), {a, b, c}, count,
          std::index_sequence_for<Inputs...>());
  }

  TRI_REDUCE_WIDE_VECTORS static void wide(void *__restrict result,
                                           const void *a, const void *b,
                                           const void *c, size_t count) {
    apply(static_cast<Lane *>(result), {a, b, c}, count,
          std::index_sequence_for<Inputs...>());
  }
};

} // namespace lanewise

/// Writes the steps of a kernel. It folds constants, computes each expression
/// only once in a basic block, and moves out of the body what depends on
/// nothing but the thread's id and the kernel's arguments.
class Emitter {
public:
  using Label = uint32_t;

  explicit Emitter(const Request &request)
      : request(request), machine(request.machine) {}

  Reg constant(ScalarType type, uint64_t bits);
  std::optional<uint64_t> constantOf(Reg reg) const;
  /// Returns a register whose lanes are the same in every block. Calls with the
  /// same `name` must give the same function of the thread's id.
  Reg perThread(const Twine &name, std::function<uint32_t(unsigned)> function);
  Reg threadId();
  Reg laneId();
  Reg blockId(unsigned axis);

  /// Applies a lambda with no captures to each lane, in a loop that the host
  /// vectorizes. It must not trap, whatever inactive lanes hold.
  template <typename... Inputs, typename Function>
  Reg map(ScalarType type, Function /*function*/,
          std::conditional_t<true, Reg, Inputs>... inputs) {
    using Loop = lanewise::Loop<Function, Inputs...>;
    if (type.isWide() != (sizeof(typename Loop::Lane) == 8) ||
        ((inputs.type.isWide() != (sizeof(Inputs) == 8)) || ...))
      refuse("an operand of that width");
    return apply(hasWideVectors() ? Loop::wide : Loop::portable, type,
                 {inputs...});
  }

  /// Does the same for any function of bit patterns, a thread at a time.
  template <typename Function, std::same_as<Reg>... Inputs>
  Reg compute(ScalarType type, Function function, Inputs... inputs) {
    return derive({type}, {inputs...}, [=](Issue &issue) {
      [&]<size_t... I>(std::index_sequence<I...>) {
        issue.active.forEachThread([&](unsigned thread) {
          issue.setResult(0, thread,
                          function(issue.input(I, thread)...) &
                              llvm::maxUIntN(type.bits));
        });
      }(std::index_sequence_for<Inputs...>());
    })[0];
  }

  /// Adds an action with no effect but its results.
  Regs derive(ArrayRef<ScalarType> results, ArrayRef<Reg> inputs,
              Action action);
  /// Adds an action with effects, for the threads that `guard` lets through.
  /// The other threads' lanes of its results are unspecified.
  Regs act(ArrayRef<ScalarType> results, ArrayRef<Reg> inputs, Action action);
  /// Returns `ifTrue` in the lanes where `condition` is 1.
  Reg select(Reg condition, Reg ifTrue, Reg ifFalse);

  /// Returns a register that only `assign` writes.
  Reg variable(ScalarType type);
  Reg copy(Reg source);
  void assign(Reg variable, Reg source);

  Label createLabel();
  /// Starts a basic block.
  void place(Label label);
  void jump(Label target);
  /// Ends no basic block: the threads that do not branch go on.
  void branchIf(Reg condition, Label target);
  void exit();

  /// These return the address of new memory.
  uint32_t allocateLocal(size_t size, size_t alignment);
  uint64_t addConstants(StringRef bytes);
  /// Returns the C string at `address`, which has to be a constant.
  StringRef stringAt(Reg address) const;
  void noteBlockOrderMatters() { code.dependsOnBlockOrder = true; }

  /// Returns the code, with its registers still unallocated: an operand is
  /// twice a register's id, plus 1 if it is wide.
  Code finish();

  /// Says that the register `part` holds the bits of `whole` from `shift` up.
  struct Slice {
    Reg whole;
    unsigned shift = 0, bits = 0;
  };
  llvm::DenseMap<uint32_t, Slice> slices;

  const Request &request;
  const Machine &machine;
  /// These apply to the steps that are added.
  uint32_t site = 0;
  std::optional<Reg> guard;
  /// Whether libdevice is to flush subnormal numbers.
  bool libraryFlushes = false;
  /// If it is set, it rounds to f16 in place of rounding to the nearest.
  Reg (*roundToHalf)(Emitter &, Reg) = nullptr;

private:
  struct Register {
    bool isInvariant = false;
    std::optional<uint64_t> constant;
  };
  struct Known {
    uint32_t id = 0, basicBlock = 0;
  };

  Reg createRegister(ScalarType type, bool isInvariant);
  Reg apply(LaneFunction function, ScalarType type, ArrayRef<Reg> inputs);
  Regs addAction(Step step, ArrayRef<ScalarType> results, ArrayRef<Reg> inputs,
                 Action action, bool isInvariant);
  void add(Step step, ArrayRef<Reg> results, ArrayRef<Reg> inputs,
           bool isInvariant = false);

  Code code;
  std::vector<Step> body;
  std::vector<Register> registers;
  /// For each label, its place in `body`.
  std::vector<size_t> labels;
  uint32_t basicBlock = 0;
  llvm::DenseMap<std::pair<uint64_t, unsigned>, uint32_t> constants;
  llvm::DenseMap<std::tuple<uintptr_t, uint32_t, uint32_t, uint32_t>, Known>
      expressions;
  llvm::StringMap<Reg> named;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_EMITTER_H
