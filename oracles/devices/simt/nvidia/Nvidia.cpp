/// The tables for NVIDIA's GPUs. Anything that no row matches in full is
/// refused. tests/tools/simt_rows/ has a case for each row.

#include "oracles/devices/simt/nvidia/Nvidia.h"

#include "oracles/devices/simt/emulator/Intrinsics.h"
#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/emulator/Synchronization.h"
#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt {
namespace {

using namespace ptx;

Regs readSpecialRegister(const Call &call) {
  Emitter &emitter = call.emitter;
  StringRef name = call.name[1];
  unsigned axis = call.name[2][0] - 'x';
  if (name == "ctaid")
    return {emitter.blockId(axis)};
  if (name == "tid" && axis == 0)
    return {emitter.threadId()};
  return {emitter.constant(i32, name == "nctaid" ? emitter.request.grid[axis]
                                : name == "tid"  ? 0
                                : axis == 0      ? emitter.machine.threads()
                                                 : 1)};
}

/// libdevice asks this for the settings of the compilation.
Regs reflect(const Call &call) {
  StringRef question = call.emitter.stringAt(call[0]);
  uint64_t capability = 0;
  StringRef(call.emitter.machine.target)
      .split(':')
      .second.getAsInteger(10, capability);
  return {call.emitter.constant(i32, question == "__CUDA_ARCH" ? 10 * capability
                                     : question == "__CUDA_FTZ"
                                         ? call.emitter.libraryFlushes
                                         : 0)};
}

Queue queueNamed(StringRef name) {
  return name.starts_with("wgmma") ? Queue::Products
         : name.ends_with("bulk")  ? Queue::BulkCopies
                                   : Queue::Copies;
}

void ignore(const Statement &statement) { statement.skipOperands(); }

#define NVVM R"(llvm\.nvvm\.)"
#define ASYNC_QUEUE R"((cp\.async|cp\.async\.bulk|wgmma))"

const CallTable intrinsics = {
    {NVVM R"(read\.ptx\.sreg\.(n?tid|n?ctaid)\.([xyz]))", readSpecialRegister},
    {NVVM R"(read\.ptx\.sreg\.laneid)",
     [](const Call &call) -> Regs { return {call.emitter.laneId()}; }},
    {NVVM R"(barrier0)",
     [](const Call &call) {
       barrier(call.emitter, call.emitter.constant(i32, 0));
       return Regs();
     }},
    {NVVM R"(barrier\.cta\.(sync|arrive)(?:\.aligned)?\.(all|count))",
     [](const Call &call) {
       barrier(call.emitter, call[0],
               call.name[2] == "all" ? std::nullopt : std::optional(call[1]),
               call.name[1] == "sync");
       return Regs();
     }},
    {NVVM R"(bar\.warp\.sync)",
     [](const Call &call) {
       synchronizeWarp(call.emitter, call[0]);
       return Regs();
     }},
    {NVVM R"(shfl\.sync\.(bfly|up|down|idx)\.[if]32)", shuffle},
    {NVVM R"(vote\.(ballot|any|all)\.sync)", vote},
    {NVVM R"(redux\.sync\.(add|u?min|u?max|and|or|xor))", reduceInWarp},
    {NVVM R"(elect\.sync)", elect},
    {NVVM R"(ldmatrix\.sync\.aligned\.m8n8\.x([124])(\.trans)?\.b16\.p3)",
     [](const Call &call) {
       return loadMatrices(call.emitter, call[0], call.name[1][0] - '0',
                           !call.name[2].empty());
     }},
    {NVVM R"(stmatrix\.sync\.aligned\.m8n8\.x([124])(\.trans)?\.b16\.p3)",
     [](const Call &call) {
       Regs values;
       for (int index = 1; index <= call.name[1][0] - '0'; ++index)
         values.push_back(call[index]);
       storeMatrices(call.emitter, call[0], values, !call.name[2].empty());
       return Regs();
     }},
    {NVVM ASYNC_QUEUE R"(\.commit[._]group(?:\.sync\.aligned)?)",
     [](const Call &call) {
       commitGroup(call.emitter, queueNamed(call.name[1]));
       return Regs();
     }},
    {NVVM ASYNC_QUEUE R"(\.wait[._]group(?:\.read|\.sync\.aligned)?)",
     [](const Call &call) {
       waitForGroups(call.emitter, queueNamed(call.name[1]), call.immediate(0));
       return Regs();
     }},
    {NVVM R"(cp\.async\.mbarrier\.arrive(\.noinc)?\.shared)",
     [](const Call &call) {
       arriveAfterCopies(call.emitter, call[0], !call.name[1].empty());
       return Regs();
     }},
    {NVVM R"((?:wgmma\.fence\.sync\.aligned|membar\.(?:cta|gl|sys))"
          R"(|fence\.proxy\.async(?:\.global|\.shared_cta|\.shared_cluster)?)"
          R"(|setmaxnreg\.(?:inc|dec)\.sync\.aligned\.u32)"
          R"(|griddepcontrol\.(?:wait|launch\.dependents)))",
     ignoreCall},
    {NVVM R"((add|mul|div|fma|sqrt|rcp)\.(r[nzmp])(\.ftz)?\.([fd]))",
     roundedArithmetic},
    {NVVM R"(((?:ex2|lg2|sin|cos|sqrt|rsqrt|rcp|div)\.approx|div\.full))"
          R"((\.ftz)?(?:\.(?:f|f32|d))?)",
     approximate},
    {NVVM R"((fabs|floor|ceil|trunc|round|saturate)(\.ftz)?\.(?:f|d|f32|f64))",
     unaryFloat},
    {NVVM R"(f(min|max)(\.ftz)?(\.nan)?(\.xorsign\.abs)?\.(?:f|d|b?f16))",
     extremeWithSign},
    {NVVM R"([fd]2(u?)(?:i|ll)\.(r[nzmp])(\.ftz)?)", convertToInteger},
    {NVVM R"((u?)(?:i|ll)2[fd]\.(r[nzmp]))", convertFromInteger},
    {NVVM R"((?:f2bf16|d2f)\.(r[nzmp]))",
     [](const Call &call) -> Regs {
       return {convertFloat(call.emitter, call[0], call.resultType(),
                            roundingNamed(call.name[1]))};
     }},
    {NVVM R"(d2i\.(hi|lo))",
     [](const Call &call) -> Regs {
       return {repack(call.emitter, call[0], i32)[call.name[1] == "hi"]};
     }},
    {NVVM R"(lohi\.i2d)",
     [](const Call &call) { return Regs{call[0], call[1]}; }},
    {NVVM R"(mulhi\.(u?)(?:i|ll))",
     [](const Call &call) -> Regs {
       return {integerOp(call.emitter,
                         call.name[1].empty() ? IntegerOp::SMulHigh
                                              : IntegerOp::UMulHigh,
                         call[0], call[1])};
     }},
    {NVVM R"(prmt)",
     [](const Call &call) -> Regs {
       return decodeLibraryCall(
           {call.emitter, {"prmt.b32"}, call.operands, call.results});
     }},
    {R"(__nv_\w+)", decodeLibraryCall},
    {R"(__nvvm_reflect)", reflect},
    {R"(vprintf)", callPrintf},
    {R"(__assertfail)", failAssertion},
};

#define INTEGER R"(\.([bsu](?:16|32|64)))"
#define ANY_TYPE R"(\.([bsu](?:8|16|32|64)|f32|f64))"
#define FLOAT R"(\.(b?f16(?:x2)?|f32|f64))"
#define SHARED R"(\.shared(?:::cta)?)"
#define SPACE R"(global|shared(?:::cta)?)"
#define ORDER                                                                  \
  R"(weak|volatile|relaxed|acquire|release|acq_rel|cta|cluster|gpu|sys)"
#define CACHE R"(c[agsv]|lu|nc|w[bt]|L1::\w+|L2::\w+)"
#define BARRIER_ORDER R"((?:\.(?:release|acquire|cta))*)"

const PtxTable instructions = {
    {R"(mov\.([bsu](?:16|32|64)|f32|f64|pred))", move},
    {R"((add|sub|min|max|div|rem|and|or|xor|shl|shr))"
     R"(\.([bsu](?:16|32|64)|pred))",
     integerArithmetic},
    {R"((not|neg|abs)\.([bs](?:16|32|64)|pred))", integerUnary},
    {R"((mul|mad)\.(lo|hi|wide))" INTEGER, multiplyIntegers},
    {R"((add|sub|mad)(c?)(\.lo|\.hi)?(\.cc)?\.u32)", addWithCarry},
    {R"(lop3\.b32)", lookUpLogic},
    {R"(bfe\.([su])32)", extractField},
    {R"((add|sub|mul|div|fma|min|max|neg|abs)(?:\.rn)?(\.ftz)?(\.NaN)?)" FLOAT,
     floatArithmetic},
    {R"((?:(?:ex2|lg2|sin|cos|tanh|rcp|r?sqrt|div)\.approx|div\.full))"
     R"((?:\.ftz)?(\.f32))",
     callInstruction},
    {R"((?:prmt|shf\.[lr]\.wrap)(\.b32))", callInstruction},
    {R"(setp\.(eq|ne|l[teos]|g[te]|h[is]|(?:eq|ne|l[te]|g[te])u|num|nan)())"
     R"(\.([bsu](?:16|32|64)|b?f16|f32|f64))",
     compare},
    {R"(set\.((?:eq|ne|l[te]|g[te])u?|num|nan)\.(b?f16x2|f32|[su]32))"
     R"(\.(b?f16x2|[su]32|f32))",
     compare},
    {R"(selp)" ANY_TYPE, selectByPredicate},
    {R"(cvt(?:\.(r[nzmp]i?|rna))?(\.ftz)?)"
     R"(\.([su](?:8|16|32|64)|b?f16|t?f32|f64)\.([su](?:8|16|32|64)|b?f16|f32|f64))",
     convert},
    {R"(cvt\.(r[nz])(\.satfinite)?\.(b?f16|e4m3|e5m2)x2\.(f32|(?:f16|e4m3|e5m2)x2))",
     convertPair},

    {R"(ld(?:\.(?:)" SPACE "|" ORDER "|" CACHE R"())*(?:\.v[24])?)" ANY_TYPE,
     loadValues},
    {R"(st(?:\.(?:)" SPACE "|" ORDER "|" CACHE R"())*(?:\.v[24])?)" ANY_TYPE,
     storeValues},
    {R"((atom|red)(?:\.(?:)" SPACE "|" ORDER R"())*)"
     R"(\.(add|min|max|and|or|xor|exch|cas)(?:\.(?:noftz|v[248]))*)"
     R"(\.([bsu](?:16|32|64)|b?f16(?:x2)?|f32|f64))",
     atomicOnValues},
    {R"(createpolicy\.fractional\.L2::evict_(?:first|last|normal)\.b64)",
     [](const Statement &statement) {
       statement.skipOperands();
       statement.write(0, statement.emitter.constant(i64, 0));
     }},
    {R"(ldmatrix\.sync\.aligned\.m8n8\.x([124])(\.trans)?)" SHARED R"(\.b16)",
     [](const Statement &statement) {
       statement.write(0, loadMatrices(statement.emitter,
                                       statement.address(1, Space::Shared),
                                       statement.name[1][0] - '0',
                                       statement.has("trans")));
     }},
    {R"(stmatrix\.sync\.aligned\.m8n8\.x[124](?:\.trans)?)" SHARED R"(\.b16)",
     [](const Statement &statement) {
       storeMatrices(statement.emitter, statement.address(0, Space::Shared),
                     statement.readList(1, i32), statement.has("trans"));
     }},
    {R"(cp\.async\.c[ag])" SHARED
     R"(\.global(?:\.L2::cache_hint)?(?:\.L2::\d+B)?)",
     copyAsync},
    {ASYNC_QUEUE R"(\.commit_group(?:\.sync\.aligned)?)",
     [](const Statement &statement) {
       commitGroup(statement.emitter, queueNamed(statement.name[1]));
     }},
    {ASYNC_QUEUE R"(\.wait_group(?:\.read|\.sync\.aligned)?)",
     [](const Statement &statement) {
       waitForGroups(statement.emitter, queueNamed(statement.name[1]),
                     statement.immediate(0));
     }},
    {R"(bar(?:rier)?(?:\.cta)?\.(sync|arrive)(?:\.aligned)?)",
     [](const Statement &statement) {
       barrier(statement.emitter, statement.read(0, i32),
               statement.count() > 1 ? std::optional(statement.read(1, i32))
                                     : std::nullopt,
               statement.name[1] == "sync");
     }},
    {R"((?:wgmma\.fence\.sync\.aligned|membar\.(?:cta|gl|sys))"
     R"(|fence\.(?:sc|acq_rel|acquire|release)\.(?:cta|gpu|sys))"
     R"(|fence\.proxy\.(?:async(?:\.global|\.shared::(?:cta|cluster))?)"
     R"(|tensormap::generic\.(?:acquire|release)\.(?:cta|gpu|sys)))"
     R"(|griddepcontrol\.(?:wait|launch_dependents)))",
     ignore},
    {R"(trap)", [](const Statement &statement) { trap(statement.emitter); }},

    {R"(mma\.sync\.aligned\.m(8|16)n8k(4|8|16|32)\.row\.col(\.satfinite)?)"
     R"(\.(f16|f32|f64|s32)\.(b?f16|tf32|f64|e4m3|e5m2|[su]8))"
     R"(\.(b?f16|tf32|f64|e4m3|e5m2|[su]8)\.(f16|f32|f64|s32))",
     multiplyInWarp},
    {R"(wgmma\.mma_async\.sync\.aligned\.m64n(\d+)k(8|16|32)\.(f16|f32|s32))"
     R"(\.(b?f16|tf32|e4m3|e5m2|[su]8)\.(b?f16|tf32|e4m3|e5m2|[su]8))",
     multiplyInWarpGroup},

    {R"(mbarrier\.init)" SHARED R"(\.b64)", initializeBarrier},
    {R"(mbarrier\.inval)" SHARED R"(\.b64)", invalidateBarrier},
    {R"(mbarrier\.(arrive|arrive\.expect_tx|expect_tx))" BARRIER_ORDER SHARED
     R"(\.b64)",
     arriveAtBarrier},
    {R"(mbarrier\.try_wait\.parity)" BARRIER_ORDER SHARED R"(\.b64)",
     waitForBarrier},
    {R"(tensormap\.replace\.tile\.(global_address|rank|box_dim|global_dim)"
     R"(|global_stride|element_stride|elemtype|interleave_layout|swizzle_mode)"
     R"(|fill_mode)\.(?:)" SPACE R"()\.b1024\.b(?:32|64))",
     replaceInTensorMap},
    {R"(tensormap\.cp_fenceproxy\.global\.shared::cta\.tensormap::generic)"
     R"(\.release\.(?:cta|gpu|sys)\.sync\.aligned)",
     copyTensorMap},
    {R"(cp\.async\.bulk\.tensor\.[1-5]d\.shared::(?:cta|cluster)\.global)"
     R"((?:\.tile)?\.mbarrier::complete_tx::bytes(?:\.L2::cache_hint)?)",
     loadTensor},
    {R"(cp(?:\.reduce)?\.async\.bulk\.tensor\.[1-5]d\.global\.shared::cta)"
     R"((?:\.(add|min|max|and|or|xor))?(?:\.tile)?\.bulk_group)"
     R"((?:\.L2::cache_hint)?)",
     storeTensor},
};

const SmallVector<StringRef, 2> fromAda = {"cuda:89", "cuda:90"},
                                fromHopper = {"cuda:90"};

const std::array<Availability, 11> availability = {
    {{"wgmma", fromHopper},
     {"async.bulk", fromHopper},
     {"tensormap", fromHopper},
     {"stmatrix", fromHopper},
     {"elect.", fromHopper},
     {"try_wait", fromHopper},
     {"expect_tx", fromHopper},
     {"setmaxnreg", fromHopper},
     {"griddepcontrol", fromHopper},
     {"e4m3", fromAda},
     {"e5m2", fromAda}}};

} // namespace

const Vendor &nvidia() {
  static const Vendor vendor = {
      .intrinsics = intrinsics,
      .availability = availability,
      .prepare =
          [](Emitter &emitter, StringRef text) {
            emitter.libraryFlushes =
                text.contains(R"(!"nvvm-reflect-ftz", i32 1})");
          },
      .decodeAssembly =
          [](const InlineAssembly &assembly) {
            decodePtx(assembly, instructions, availability);
          },
      .instructions = instructions.patterns(),
      .needsAlignment = true};
  return vendor;
}

} // namespace trireduce::simt
