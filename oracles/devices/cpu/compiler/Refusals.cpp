/// Lists the ops of Triton's releases that the CPU compiler refuses, and why.

#include "oracles/devices/cpu/compiler/Refusals.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::compiler {
namespace {

struct Refusal {
  /// The names are separated by spaces.
  StringRef ops, reason;
};

constexpr Refusal refusals[] = {
    {"arith.addui_extended arith.subui_extended arith.convertf "
     "arith.flush_denormals arith.scaling_extf arith.scaling_truncf cf.switch "
     "math.clampf math.ipowi math.sincos scf.forall scf.forall.in_parallel "
     "scf.index_switch scf.parallel scf.reduce scf.reduce.return",
     "Triton's front end does not write it"},
    {"nvws.* ttg.mask ttg.mask.return ttg.predicate_stage",
     "it exists only in the middle of pipelining or warp specialization"},
    {"amdg.masked_load amdg.masked_store",
     "it exists only in the middle of the lowering to LLVM"},
    {"tti.*", "it belongs to Triton's own sanitizers"},
    {"ttg.inline_asm", "it runs once for each thread, and the CPU has none"},
    {"ttng.async_shared_store ttng.clc_*",
     "it works on clusters of CTAs, which the CPU does not model"},
    {"amdg.async_tdm_* amdg.tdm_prefetch amdg.update_tensor_descriptor "
     "amdg.async_copy_local_to_global amdg.async_copy_mbarrier_arrive "
     "amdg.init_barrier amdg.arrive_barrier amdg.wait_barrier",
     "the CPU does not model the copy engines and barriers of gfx1250"},
    {"amdg.scaled_downcast_fp4 amdg.scaled_downcast_fp8 ttng.packed_arith",
     "the CPU does not model how its instructions round and saturate"},
    {"ttng.bar_arrive ttng.bar_wait ttng.consumer_release ttng.consumer_wait "
     "ttng.create_token ttng.get_async_task_id ttng.get_canonical_warp_id "
     "ttng.mbarrier_arrive ttng.producer_acquire ttng.producer_commit "
     "ttng.reg_alloc ttng.reg_dealloc",
     "it belongs to the warp specialization of 3.3, which branches on warps"}};

} // namespace

const std::map<std::string, std::string> &refusedOps() {
  static const auto all = [] {
    std::map<std::string, std::string> reasons;
    for (const Refusal &refusal : refusals)
      for (StringRef op : llvm::split(refusal.ops, ' '))
        reasons[op.str()] = refusal.reason;
    return reasons;
  }();
  return all;
}

std::string explainRefusal(StringRef op) {
  for (const auto &[name, reason] : refusedOps())
    if (StringRef start = name;
        start.consume_back("*") ? op.starts_with(start) : op == name)
      return " (" + reason + ")";
  return "";
}

} // namespace trireduce::compiler
