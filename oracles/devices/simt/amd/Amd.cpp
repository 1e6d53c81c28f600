/// The tables for AMD's GPUs. Anything that no row matches in full is refused.
/// tests/tools/simt_rows/ has a case for each row.

#include "oracles/devices/simt/amd/Amd.h"

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Intrinsics.h"
#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/emulator/Synchronization.h"
#include "oracles/devices/simt/emulator/Warps.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::simt {
namespace {

using namespace gcn;

#define AMDGCN R"(llvm\.amdgcn\.)"
#define SCALAR R"(\.(?:i16|i32|i64|b?f16|f32|f64|p[0135]))"
#define VALUE R"(\.(?:v\d+)?(?:i8|i16|i32|i64|i128|b?f16|f32|f64))"

const CallTable intrinsics = {
    {AMDGCN R"(workitem\.id\.([xyz]))",
     [](const Call &call) -> Regs {
       return {call.name[1] == "x" ? call.emitter.threadId()
                                   : call.emitter.constant(i32, 0)};
     }},
    {AMDGCN R"(workgroup\.id\.([xyz]))",
     [](const Call &call) -> Regs {
       return {call.emitter.blockId(call.name[1][0] - 'x')};
     }},
    {R"(__ockl_get_num_groups)",
     [](const Call &call) -> Regs {
       uint64_t axis = call.immediate(0);
       return {call.emitter.constant(
           i64, axis < 3 ? call.emitter.request.grid[axis] : 1)};
     }},
    {AMDGCN R"((implicitarg|dispatch)\.ptr)", pointToLaunch},
    {AMDGCN R"(s\.barrier)",
     [](const Call &call) {
       barrier(call.emitter, call.emitter.constant(i32, 0));
       return Regs();
     }},
    {AMDGCN R"((?:wave\.barrier|sched\.barrier|sched\.group\.barrier|iglp\.opt)"
            R"(|s\.setprio|s\.sleep|s\.nop))",
     ignoreCall},

    {AMDGCN R"(update\.dpp)" SCALAR, updateDpp},
    {AMDGCN R"(ds\.swizzle)", swizzle},
    {AMDGCN R"(ds\.bpermute)", pullFromLanes},
    {AMDGCN R"(ds\.permute)", pushToLanes},
    {AMDGCN R"(permlane(x?)16)" SCALAR, permuteRows},
    {AMDGCN R"(permlane(16|32)\.swap)", swapRows},
    {AMDGCN R"(read(first)?lane)" SCALAR, readLane},
    {AMDGCN R"(ballot\.i(?:32|64))",
     [](const Call &call) -> Regs { return {ballot(call.emitter, call[0])}; }},
    {AMDGCN R"(mbcnt\.(lo|hi))", countLowerLanes},

    {AMDGCN R"(make\.buffer\.rsrc(?:\.p8)?\.p[01])", makeResource},
    {AMDGCN R"(raw\.ptr\.buffer\.load)" VALUE, loadFromBuffer},
    {AMDGCN R"(raw\.ptr\.buffer\.store)" VALUE, storeToBuffer},
    {AMDGCN R"(raw\.ptr\.buffer\.atomic)"
            R"(\.(swap|cmpswap|f?add|sub|[suf]min|[suf]max|and|or|xor))" VALUE,
     atomicOnBuffer},
    {AMDGCN R"(raw\.ptr\.buffer\.load(\.async)?\.lds)", copyBufferToLds},
    {AMDGCN R"(global\.load(\.async)?\.lds)", copyGlobalToLds},
    {AMDGCN R"(s\.waitcnt)", waitForCounters},
    {AMDGCN R"(asyncmark)",
     [](const Call &call) {
       commitGroup(call.emitter, Queue::Copies);
       return Regs();
     }},
    {AMDGCN R"(wait\.asyncmark)",
     [](const Call &call) {
       waitForGroups(call.emitter, Queue::Copies, call.immediate(0));
       return Regs();
     }},
    {AMDGCN R"(ds\.read\.tr(4|8|16)\.b64\.v(?:2i32|4i16|4b?f16))",
     readTransposed},

    {AMDGCN R"(s\.setreg)",
     [](const Call &call) {
       setMode(call.emitter, call.immediate(0), call[1]);
       return Regs();
     }},
    {AMDGCN R"(cvt\.pkrtz)",
     [](const Call &call) -> Regs {
       return {convertFloat(call.emitter, call[0], f16, Rounding::TowardZero),
               convertFloat(call.emitter, call[1], f16, Rounding::TowardZero)};
     }},
    {AMDGCN R"(cvt\.pk\.(fp8|bf8)\.f32)", packNarrow},
    {AMDGCN R"(cvt\.pk\.f32\.(fp8|bf8))",
     [](const Call &call) {
       return widen(call.emitter, call[0], call.immediate(1), call.name[1]);
     }},
    {AMDGCN R"(cvt\.scalef32\.pk\.(fp8|bf8)\.(?:f32|b?f16))", packScaled},
    {AMDGCN R"(cvt\.scalef32\.pk\.(?:f32|b?f16)\.(fp8|bf8|fp4))", unpackScaled},
    {AMDGCN R"(fmed3\.f(?:16|32))", median},
    {AMDGCN R"(perm)", permuteBytes},
    {AMDGCN R"(fdot2(?:\.f32\.bf16|\.bf16\.bf16|\.f16\.f16)?)", dotOfFloats},
    {AMDGCN R"(([su])dot4)", dotOfBytes},
    {AMDGCN R"((log|exp2|sin|cos|rcp|sqrt|rsq)\.f(?:16|32|64))", approximate},
    {R"(__ocml_\w+)", decodeLibraryCall},
    {R"(__ockl_(?:clz|popcount)_u(?:32|64))", decodeLibraryCall},
    {R"(__ockl_mul_hi_([iu])(?:32|64))",
     [](const Call &call) -> Regs {
       return {integerOp(call.emitter,
                         call.name[1] == "i" ? IntegerOp::SMulHigh
                                             : IntegerOp::UMulHigh,
                         call[0], call[1])};
     }},

    {AMDGCN R"(mfma\.(?:f32|f64|i32)\.(4x4|16x16|32x32)x(\d+))"
            R"(\.?(f64|x?f32|f16|bf16|i8|[bf][fp]8)(?:\.([bf][fp]8)|\.1k)?)",
     multiplyMfma},
    {AMDGCN
     R"(mfma\.scale\.f32\.(?:16x16x128|32x32x64)\.f8f6f4\.v[48]i32\.v[48]i32)",
     multiplyScaledMfma},
    {AMDGCN R"(wmma\.(f32|b?f16|i32)\.16x16x16\.(b?f16|iu8))"
            R"(\.v(?:8f32|8i32|16[fi]16)\.v(?:16[fi]16|4i32))",
     multiplyWmma},

    // The value that stands for a message says which stream it is for.
    {R"(__ockl_(printf|fprintf_stderr)_begin)",
     [](const Call &call) -> Regs {
       return {call.emitter.constant(i64, call.name[1] != "printf")};
     }},
    {R"(__ockl_printf_append_(string_n|args))", appendToMessage},
};

const std::vector<Availability> availability = [] {
  std::vector<Availability> entries;
  auto add = [&](ArrayRef<StringRef> parts,
                 const SmallVector<StringRef, 2> &targets) {
    for (StringRef part : parts)
      entries.push_back({part, targets});
  };
  add({"permlane16.swap", "permlane32.swap", "ds.read.tr", "cvt.scalef32",
       "mfma.scale", "16x16x32.f16", "16x16x32.bf16", "32x32x16.f16",
       "32x32x16.bf16", "16x16x64.i8", "32x32x32.i8"},
      {"hip:gfx950"});
  add({"xf32"}, {"hip:gfx942"});
  add({"fp8", "bf8", "16x16x32.i8", "32x32x16.i8"},
      {"hip:gfx942", "hip:gfx950"});
  add({"16x16x16i8", "32x32x8i8"}, {"hip:gfx90a"});
  add({"mfma", ".lds"}, {"hip:gfx9"});
  add({"permlane", "wmma", "fdot2.f16", "fdot2.bf16"}, {"hip:gfx11"});
  add({"fdot2.f32.bf16"}, {"hip:gfx950", "hip:gfx11"});
  return entries;
}();

/// An instruction of inline assembly, whose operands are `$N` or numbers.
struct Instruction {
  Reg &variable(size_t index) const {
    used = std::max(used, index + 1);
    if (Reg *found = index < operands.size()
                         ? assembly.operandNamed(operands[index].trim())
                         : nullptr)
      return *found;
    refuse("these operands");
  }
  uint64_t immediate(size_t index) const {
    used = std::max(used, index + 1);
    uint64_t number = 0;
    if (index >= operands.size() ||
        operands[index].trim().getAsInteger(0, number))
      refuse("these operands");
    return number;
  }
  Reg read(size_t index, ScalarType type) const {
    return resize(emitter, variable(index), type);
  }
  void write(ArrayRef<Reg> parts) const {
    variable(0) = repack(emitter, parts, variable(0).type)[0];
  }

  Emitter &emitter;
  ArrayRef<StringRef> name, operands;
  const InlineAssembly &assembly;
  /// The number of operands that its row has looked at.
  mutable size_t used = 0;
};

const Table<void(const Instruction &)> instructions = {
    {R"(s_setreg_imm32_b32)",
     [](const Instruction &at) {
       setMode(at.emitter, at.immediate(0),
               at.emitter.constant(i32, at.immediate(1)));
     }},
    {R"(s_waitcnt)",
     [](const Instruction &at) {
       // Accesses to LDS complete at once here.
       if (at.operands.size() != 1 || at.operands[0].trim() != "lgkmcnt(0)")
         refuse("these counters");
     }},
    {R"(s_trap)", [](const Instruction &at) { trap(at.emitter); }},
    {R"(v_cvt_f16_f32)",
     [](const Instruction &at) {
       at.write(convertByMode(at.emitter, at.read(1, f32)));
     }},
    {R"(v_cvt_f32_i32)",
     [](const Instruction &at) {
       at.write(integerToFloat(at.emitter, at.read(1, i32), true, f32));
     }},
    {R"(v_cvt_pk_(fp8|bf8)_f32)",
     [](const Instruction &at) {
       at.write(
           narrow(at.emitter, {at.read(1, f32), at.read(2, f32)}, at.name[1]));
     }},
    {R"(v_cvt_pk_f32_(fp8|bf8))",
     [](const Instruction &at) {
       at.write(widen(at.emitter, at.read(1, i32), 0, at.name[1]));
     }},
};

void decodeAssembly(const InlineAssembly &assembly) {
  for (StringRef line : llvm::split(assembly.text, '\n')) {
    auto [mnemonic, rest] = llvm::getToken(line.split(';').first);
    if (mnemonic.empty())
      continue;
    const auto &row = instructions.find(mnemonic);
    try {
      if (!row.decode)
        refuse("");
      checkAvailability(availability, mnemonic, assembly.emitter.machine);
      auto operands = llvm::to_vector(llvm::split(rest, ','));
      Instruction instruction{assembly.emitter, row.groups, operands, assembly};
      row.decode(instruction);
      if (operands.size() > std::max<size_t>(instruction.used, 1))
        refuse("so many operands");
    } catch (const Refusal &refusal) {
      refuse("the instruction " + mnemonic +
             (refusal.what.empty() ? "" : " with ") + refusal.what);
    }
  }
}

} // namespace

const Vendor &amd() {
  static const Vendor vendor = {
      .intrinsics = intrinsics,
      .availability = availability,
      // Every f16 result follows the MODE register, once a kernel may set it.
      .prepare =
          [](Emitter &emitter, StringRef text) {
            if (text.contains("setreg"))
              emitter.roundToHalf = convertByMode;
          },
      .decodeAssembly = decodeAssembly,
      .instructions = instructions.patterns(),
      .needsAlignment = false,
      // The back end waits there for the copies to LDS that it keeps track of.
      .decodeRelease =
          [](Emitter &emitter) {
            waitForGroups(emitter, Queue::VectorMemory, 0);
          }};
  return vendor;
}

} // namespace trireduce::simt
