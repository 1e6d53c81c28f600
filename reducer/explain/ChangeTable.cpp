#include "reducer/explain/ChangeTable.h"

#include "pipeline/Symbolizer.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using enum Change::Kind;

struct ChangeRule {
  Change::Kind kind;
  StringRef name, value;
  /// It is tried if this matches the target, then " after-passes" if that is
  /// where the failure is, and then the kernel's source and its IR.
  Regex when;
  StringRef cost;
};

// These are the costs that several changes have.
constexpr StringRef shallowerPipeline =
    "a shallower software pipeline, which hides less of the loads' latency";
constexpr StringRef noPipeline = "no software pipelining, so a loop that waits "
                                 "for its loads can be much slower";
constexpr StringRef moreRegisters =
    "more registers for each thread, which may spill";

// An option's value is a literal, or "half" or "twice" the present one. A
// setting or an option that a release lacks changes nothing, and so is never
// offered. docs/explain.md lists these.
// clang-format off
const ChangeRule rules[] = {
  {Option, "kpack", "1", R"((?s)^hip.*\bdot)", "narrower reads of shared memory for each dot"},
  {Option, "matrix_instr_nonkdim", "16", R"((?s)^hip.*\bdot)", "another size of matrix instruction, which may be slower or faster"},
  {Option, "matrix_instr_nonkdim", "32", R"((?s)^hip.*\bdot)", "another size of matrix instruction, which may be slower or faster"},
  {Option, "num_ctas", "1", "", "each program runs on one block, and not on a cluster"},
  {Option, "num_stages", "2", R"(\bfor\b)", shallowerPipeline},
  {Option, "num_stages", "1", R"(\bfor\b)", noPipeline},
  {Option, "num_warps", "twice", "", "another split of each tile, which may be slower or faster"},
  {Option, "num_warps", "half", "", moreRegisters},
  {Option, "maxnreg", "None", "^cuda:\\w+ after-passes", "fewer programs may fit on a multiprocessor"},
  {Option, "waves_per_eu", "0", "^hip:\\w+ after-passes", "LLVM chooses the occupancy, which may be lower"},
  {Option, "enable_fp_fusion", "False", "^\\S* after-passes", "no fused multiply-add, which is slower and rounds differently"},

  {Setting, "TRITON_HIP_USE_BLOCK_PINGPONG", "0", R"((?s)^hip.*\bdot)", "warps no longer take turns at loads and dots, which slows large matmuls"},
  {Setting, "TRITON_HIP_USE_IN_THREAD_TRANSPOSE", "0", R"((?s)^hip.*\bdot)", "slower stores to shared memory for transposed operands"},
  {Setting, "TRITON_HIP_USE_ASYNC_COPY", "0", R"((?s)^hip.*\bdot)", "pipelined loads go through registers"},
  {Setting, "AMDGCN_USE_BUFFER_ATOMICS", "0", R"((?s)^hip.*atomic)", "global atomics in place of buffer ones, which need more registers"},
  {Setting, "AMDGCN_USE_BUFFER_OPS", "0", "^hip", "global loads and stores in place of buffer ones, which need more registers"},
  {Setting, "DISABLE_MMA_V5", "1", R"((?s)^cuda:1[01]\d.*\bdot)", "dots use older tensor core instructions, which are much slower"},
  {Setting, "DISABLE_MMA_V3", "1", R"((?s)^cuda:9.*\bdot)", "dots use older tensor core instructions, which are much slower"},
  {Setting, "DISABLE_LLVM_OPT", "1", "^\\S* after-passes", "LLVM does not optimize the kernel, which can be much slower"},
  {Setting, "DISABLE_PTXAS_OPT", "1", "^cuda:\\w+ after-passes", "ptxas does not optimize the kernel, which is much slower"},

  {LoopAttribute, "loop_unroll_factor", "None", R"(range\(.*\bloop_unroll_factor=|tt\.loop_unroll_factor)", "its loops are not unrolled"},
  {LoopAttribute, "flatten", "False", R"(range\(.*\bflatten=|tt\.flatten)", "nested loops are not fused, so the pipeline drains in each outer iteration"},
  {LoopAttribute, "warp_specialize", "False", R"(range\(.*\bwarp_specialize=|tt\.warp_specialize)", "no warps of their own for loads and dots, so those overlap less"},
  {LoopAttribute, "num_stages", "1", R"(range\(.*\bnum_stages=|tt\.num_stages)", noPipeline},
};
// clang-format on

uint64_t numberIn(const Config &config, StringRef name) {
  uint64_t number = 0;
  auto entry = config.find(name.str());
  return entry == config.end() ||
                 StringRef(entry->second).getAsInteger(10, number)
             ? 0
             : number;
}

/// Returns the value that `rule` gives its option, or "" if that is no change.
std::string valueOfOption(const ChangeRule &rule, const Config &options) {
  uint64_t now = numberIn(options, rule.name);
  if (rule.value == "half" || rule.value == "twice") {
    constexpr uint64_t mostWarps = 16;
    uint64_t warps = rule.value == "half" ? now / 2 : now * 2;
    return warps >= 1 && warps <= mostWarps ? std::to_string(warps) : "";
  }
  auto entry = options.find(rule.name.str());
  if (entry == options.end())
    return rule.name == "num_stages" || rule.value == "False" ? rule.value.str()
                                                              : "";
  return entry->second == rule.value || (rule.name == "num_stages" && now == 1)
             ? ""
             : rule.value.str();
}

/// Only a constexpr that sizes a tile may shrink. Others, such as the size of a
/// head, are facts of the data.
bool sizesTile(const std::string &name, const Tuning &tuning) {
  static const Regex tile = "(?i)block|tile|^B_?[A-Z]$";
  return tile.matches(name) ||
         llvm::any_of(tuning.configs, [&](const Config &config) {
           return config.contains(name);
         });
}

Changes stepsToFit(const Subject &subject) {
  constexpr uint64_t smallestTile = 16, mostHalvings = 3;
  const Tuning &tuning = subject.tuning;
  Changes steps;
  if (subject.resource->name == "threads") {
    for (uint64_t warps = numberIn(tuning.options, "num_warps") / 2; warps > 0;
         warps /= 2)
      steps.push_back(
          {Option, "num_warps", std::to_string(warps), moreRegisters.str()});
    return steps;
  }
  for (uint64_t stages = numberIn(tuning.options, "num_stages"); stages-- > 1;)
    steps.push_back({Option, "num_stages", std::to_string(stages),
                     shallowerPipeline.str()});
  for (uint64_t halvings = 1; halvings <= mostHalvings; ++halvings)
    for (const auto &[name, text] : tuning.constexprs)
      if (uint64_t size = numberIn(tuning.constexprs, name);
          llvm::isPowerOf2_64(size) && size >> halvings >= smallestTile &&
          sizesTile(name, tuning))
        steps.push_back(
            {Constexpr, name, std::to_string(size >> halvings),
             "smaller tiles reuse less of what they load. The grid has to "
             "follow, and the kernel must not rely on the old size"});
  return steps;
}

std::string shortPlace(StringRef place) {
  return llvm::sys::path::filename(place).str();
}

/// Returns ", at FILE:LINE" for the program's loops that have this attribute.
std::string placesOfLoops(const Change &change, const Subject &subject) {
  const std::optional<Kernel> &kernel = subject.forms[0].testCase.kernel;
  // Inductor's copy of a kernel is not the file to change.
  if (!kernel || subject.isUnderInductor())
    return "";
  std::vector<std::string> places;
  for (auto [index, line] : llvm::enumerate(linesOf(kernel->script)))
    if (auto origin = subject.origins.find(index + 1);
        origin != subject.origins.end() &&
        line.split("range(").second.contains(change.name + "="))
      places.push_back(shortPlace(origin->second.file) + ":" +
                       std::to_string(origin->second.line));
  return places.empty() ? "" : ", at " + llvm::join(places, " and ");
}

std::string placeOfLaunch(const Subject &subject) {
  const Tuning &tuning = subject.tuning;
  if (!tuning.configs.empty())
    return " in each config of the autotuner";
  return " where the kernel is launched or compiled" +
         (tuning.caller.empty() ? "" : ", at " + shortPlace(tuning.caller));
}

} // namespace

Changes changesFor(const Subject &subject) {
  if (subject.resource)
    return stepsToFit(subject);
  const Failure &failure = subject.failure;
  std::string facts = subject.forms[0].testCase.reproducer.settings.target;
  if (isCodegenStage(failure.pass) || subject.device != DeviceKind::Cpu)
    facts += " after-passes";
  const TestCase &whole = subject.forms[0].testCase;
  facts += "\n" + (whole.kernel ? whole.kernel->script : whole.reproducer.ir);
  // Passes that are given take no notice of options and settings.
  bool buildsPipeline = subject.forms[0].kind < KernelForm::Kind::AsGiven;
  Changes changes;
  for (const ChangeRule &rule : rules) {
    std::string value = rule.kind == Option
                            ? valueOfOption(rule, subject.tuning.options)
                            : rule.value.str();
    if (!value.empty() && (buildsPipeline || rule.kind == LoopAttribute) &&
        rule.when.matches(facts))
      changes.push_back({rule.kind, rule.name.str(), value, rule.cost.str()});
  }
  return changes;
}

bool isOptionalPass(StringRef pass) {
  // Without one of these a kernel may still compile, and then race or compute
  // something else, which no run on the CPU would show.
  static const Regex needed =
      "^$|^make_|to-llvm|to-tritongpu|to-cf|allocat|"
      "fence|membar|barrier|wait-count|lower|inline|F32Dot";
  return !needed.matches(pass);
}

bool isPlainLiteral(StringRef text) {
  static const Regex literal =
      R"(^(?:-?\d+(?:\.\d+)?|True|False|None|'[\w-]*')$)";
  return literal.matches(text);
}

std::string describe(const Change &change, const Subject &subject) {
  std::string assignment = change.name + "=" + change.value;
  switch (change.kind) {
  case Option:
  case Constexpr:
    return "set " + assignment + placeOfLaunch(subject);
  case Setting: {
    const auto &now = subject.forms[0].testCase.reproducer.settings.environment;
    auto entry = now.find(change.name);
    return "set " + assignment + " in the environment" +
           (entry == now.end()
                ? ""
                : ", where the program or its shell now has " + entry->second);
  }
  case LoopAttribute:
    return "set " + assignment + " in tl.range" +
           placesOfLoops(change, subject);
  case Configs: {
    std::vector<std::string> kept;
    kept.reserve(change.keptConfigs.size());
    for (const Config &config : change.keptConfigs)
      kept.push_back("(" + llvm::join(spelled(config), ", ") + ")");
    return "let the autotuner try only " + llvm::join(kept, " and ");
  }
  case Pattern:
    return "leave out the pattern " + withoutAnonymousNamespaces(change.name);
  case Change::Kind::Pass:
    break;
  }
  return "leave out the pass " + change.name +
         (change.value.empty() ? ""
                               : ": " + change.value + " = lambda *_: None");
}

} // namespace trireduce
