#include "pipeline/ir/Dialects.h"

#include "support/Regex.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace trireduce::ir {
namespace {

using Table = std::initializer_list<std::pair<StringRef, OpInfo>>;

const OpInfo cast = {.isCast = true};
const OpInfo container = {.isolated = true, .noTerminator = true};
const OpInfo call = {.callArguments = -1};

const Flow carried = {
    .operands = true, .results = true, .arguments = 1, .yields = 1};
const OpInfo loop = {.flows = {carried}};
const OpInfo choice = {
    .flows = {{.results = true, .yields = Flow::allRegions}}};
const Flow reduction = {.operands = true,
                        .results = true,
                        .arguments = 1,
                        .yields = 1,
                        .doubledArguments = true};
const OpInfo byElements = {.selects = Selects::ByElements};
const OpInfo byTypes = {.selects = Selects::ByTypes};
const OpInfo plainDot = {.shapeRule = ShapeRule::Dot,
                         .minExtent = 16,
                         .selects = Selects::ByElements};
const OpInfo fixedDot = {
    .shapeRule = ShapeRule::Dot, .minExtent = 16, .selects = Selects::ByTypes};

const Table builtinOps = {
    {"builtin.module", container},
    {"builtin.unrealized_conversion_cast", cast},
};

const Table ttOps = {
    {"tt.func", {.returnOp = "tt.return"}},
    {"tt.call", call},
    {"tt.splat", cast},
    {"tt.unsplat", cast},
    {"tt.broadcast", cast},
    {"tt.reshape", cast},
    {"tt.bitcast", cast},
    {"tt.fp_to_fp", {.isCast = true, .selects = Selects::ByElements}},
    {"tt.expand_dims", {.isCast = true, .shapeRule = ShapeRule::Axis}},
    {"tt.trans", {.shapeRule = ShapeRule::Transpose}},
    {"tt.load", {.requiredOperands = 1}},
    {"tt.store", {.requiredOperands = 2}},
    {"tt.atomic_rmw", {.requiredOperands = 2, .selects = Selects::ByElements}},
    {"tt.histogram", {.requiredOperands = 1}},
    {"tt.print", {.requiredOperands = 0}},
    {"tt.reduce", {.flows = {reduction}, .shapeRule = ShapeRule::Axis}},
    {"tt.scan", {.flows = {reduction}}},
    {"tt.dot", plainDot},
    {"tt.cat", byTypes},
    {"tt.atomic_cas", byElements},
    {"tt.extern_elementwise", byElements},
    {"tt.elementwise_inline_asm", byElements},
    {"tt.make_tensor_descriptor", {.firstOffset = 1}},
    {"tt.descriptor_load", byTypes},
    {"tt.descriptor_store", byTypes},
    {"tt.descriptor_reduce", byTypes},
    {"tt.descriptor_gather", byTypes},
    {"tt.descriptor_scatter", byTypes},
    {"tt.dot_scaled", fixedDot},
};

const Table ttgOps = {
    {"ttg.convert_layout", cast},
    {"ttg.local_alloc", {.requiredOperands = 0}},
    {"ttg.local_load", {.requiredOperands = 1}},
    {"ttg.async_copy_global_to_local", byTypes},
    {"ttg.fp4_to_fp", byTypes},
    {"ttg.memdesc_reinterpret", byTypes},
    {"ttg.memdesc_subslice", byTypes},
    {"ttg.memdesc_subview", {.selects = Selects::ByTypes, .firstOffset = 2}},
    {"ttg.async_wait", {.requiredOperands = 0}},
    {"ttg.async_commit_group", {.requiredOperands = 0}},
    {"ttg.memdesc_trans", {.shapeRule = ShapeRule::Transpose}},
    {"ttg.warp_specialize", {.flows = {{.results = true, .yields = 1}}}},
    {"ttg.warp_specialize.partitions", {.isolated = true}},
    {"ttng.warp_group_dot", fixedDot},
    {"ttng.tc_gen5_mma", fixedDot},
};

const Table funcOps = {
    {"func.func", {.returnOp = "func.return"}},
    {"func.call", call},
};

const Table scfOps = {
    {"scf.for", loop},
    {"scf.while",
     {.flows = {{.operands = true, .arguments = 1, .yields = 2},
                {.results = true, .arguments = 2, .yields = 1}}}},
    {"scf.if", choice},
    {"scf.index_switch", choice},
    {"scf.execute_region", choice},
    {"scf.forall",
     {.flows = {{.operands = true, .results = true, .arguments = 1}}}},
    {"scf.forall.in_parallel", {.noTerminator = true}},
    {"scf.parallel",
     {.flows = {{.operands = true,
                 .results = true,
                 .yields = 1,
                 .yieldHasRegions = true}}}},
};

const Table cfOps = {
    {"cf.cond_br", {.plainBranch = "cf.br"}},
    {"cf.switch", {.plainBranch = "cf.br"}},
};

const Table affineOps = {
    {"affine.for", loop},
    {"affine.if", choice},
};

const Table linalgOps = {
    {"linalg.generic",
     {.flows = {{.operands = true,
                 .arguments = 1,
                 .fromStart = true,
                 .operandAttribute = "indexing_maps"},
                {.operands = true,
                 .results = true,
                 .arguments = 1,
                 .yields = 1,
                 .operandAttribute = "indexing_maps"}}}},
    {"linalg.matmul", {.shapeRule = ShapeRule::Dot}},
    {"linalg.batch_matmul", {.shapeRule = ShapeRule::Dot}},
    {"linalg.transpose", {.shapeRule = ShapeRule::Transpose}},
};

const Table gpuOps = {
    {"gpu.module", container},
    {"gpu.func", {.returnOp = "gpu.return"}},
    {"gpu.launch_func", {.callArguments = 11}},
    {"gpu.printf", {.requiredOperands = 0}},
    {"gpu.wait", {.requiredOperands = 0}},
};

const Table llvmOps = {
    {"llvm.func", {.returnOp = "llvm.return"}},
    {"llvm.call", {.callArguments = 0}},
    {"llvm.mlir.global", {.isolated = true}},
    {"llvm.comdat", container},
    {"llvm.cond_br", {.plainBranch = "llvm.br"}},
    {"llvm.switch", {.plainBranch = "llvm.br"}},
    {"llvm.bitcast", cast},
    {"llvm.sext", cast},
    {"llvm.zext", cast},
    {"llvm.trunc", cast},
    {"llvm.fpext", cast},
    {"llvm.fptrunc", cast},
};

const Table arithOps = {
    {"arith.extf", cast},       {"arith.truncf", cast},
    {"arith.extsi", cast},      {"arith.extui", cast},
    {"arith.trunci", cast},     {"arith.bitcast", cast},
    {"arith.sitofp", cast},     {"arith.uitofp", cast},
    {"arith.fptosi", cast},     {"arith.fptoui", cast},
    {"arith.index_cast", cast}, {"arith.index_castui", cast},
};

const Table shapedOps = {
    {"tensor.cast", cast},
    {"tensor.extract_slice", {.shapeAttribute = "static_sizes"}},
    {"tensor.insert_slice",
     {.shapeAttribute = "static_sizes", .shapeAttributeOf = 0}},
    {"tensor.parallel_insert_slice",
     {.shapeAttribute = "static_sizes", .shapeAttributeOf = 0}},
    {"tensor.expand_shape", {.shapeAttribute = "static_output_shape"}},
    {"memref.cast", cast},
    {"memref.subview", {.shapeAttribute = "static_sizes"}},
    {"memref.expand_shape", {.shapeAttribute = "static_output_shape"}},
    {"vector.broadcast", cast},
    {"vector.shape_cast", cast},
    {"vector.transpose", {.shapeRule = ShapeRule::Transpose}},
};

} // namespace

const OpInfo &infoOf(const Op &op) {
  static const llvm::StringMap<OpInfo> all = [] {
    llvm::StringMap<OpInfo> map;
    for (const Table &table :
         {builtinOps, ttOps, ttgOps, funcOps, scfOps, cfOps, affineOps,
          linalgOps, gpuOps, llvmOps, arithOps, shapedOps})
      map.insert(table);
    return map;
  }();
  static const OpInfo nothing;
  auto found = all.find(op.name());
  if (found != all.end())
    return found->second;
  // Each op of a vendor's dialect stands for an instruction.
  bool isVendors = llvm::is_contained(
      {"amdg", "amdgpu", "nvg", "nvgpu", "nvws", "ttng"}, op.dialect());
  return isVendors ? byTypes : nothing;
}

bool isKnownDialect(const Op &op) {
  static const llvm::StringSet<> known = {
      "affine", "arith",  "builtin", "cf",     "func", "gpu", "linalg", "llvm",
      "math",   "memref", "scf",     "tensor", "tt",   "ttg", "vector"};
  return known.contains(op.dialect());
}

bool isStructuralAttribute(StringRef name) {
  static const llvm::StringSet<> structural = {
      "axis", "callee", "case_operand_segments", "end", "function_type",
      "indexing_maps", "iterator_types", "lowerBoundMap", "operandSegmentSizes",
      "predicate", "res_attrs", "resultSegmentSizes", "start", "step",
      "upperBoundMap", "value", "arg_attrs",
      // Triton's passes assume that these are present.
      "ttg.num-ctas", "ttg.num-warps", "ttg.target", "ttg.threads-per-warp",
      // Its lowering assumes that these are, once memory has been allocated.
      "allocation.offset", "tensor_memory_col_offset",
      "tensor_memory_row_offset", "ttg.global_scratch_memory_offset",
      "ttg.shared", "ttg.total-num-warps",
      // This marks a module that carries its launch configuration.
      "tri.grid"};
  return structural.contains(name.trim('"'));
}

bool isScheduleAttribute(StringRef name) {
  static const Regex schedule =
      R"(^(?:loop\.(?:stage|cluster)|tt\.(?:scheduled_max_stage|(?:self_)?latency)|ttg\.partition.*|async_task_id)$)";
  return schedule.matches(name.trim('"'));
}

bool hasRigidLayout(StringRef type) {
  static const Regex rigid =
      R"(#ttg\.(?:nvidia_mma|nvmma_shared|amd_\w+|padded_shared|partitioned_shared|shared_linear|linear)|#ttng\.|CGALayout|CTAsPerCGA)";
  return rigid.matches(type);
}

bool reliesOn(StringRef later, StringRef earlier) {
  static const Regex preparesLowering =
      R"(^(?:allocate-.*shared-memory.*|triton-tensor-memory-allocation|tritongpu-global-scratch-memory-allocation|tritongpu-allocate-warp-groups|convert-scf-to-cf)$)";
  return later.starts_with("convert-triton") &&
         later.ends_with("gpu-to-llvm") && preparesLowering.matches(earlier);
}

bool takesTensorArguments(StringRef pass) {
  // These choose a layout for every tensor, and cannot change a signature.
  return !llvm::is_contained({"triton-nvidia-gpu-plan-cta",
                              "gluon-resolve-auto-encodings",
                              "gluon-infer-coalesced-encodings"},
                             pass);
}

} // namespace trireduce::ir
