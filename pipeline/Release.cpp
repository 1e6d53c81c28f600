#include "pipeline/Release.h"

#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr unsigned open = 99;

/// A piece of syntax or a pass that only the releases 3.`first` to 3.`last`
/// have.
struct Mark {
  Regex pattern;
  StringRef shown;
  unsigned first, last;
};

// Each range was checked on the wheels from 3.1.0 to 3.9.0.
// clang-format off
const Mark marks[] = {
  {R"(\btriton_(?:nvidia_)?gpu\.[a-z])", "triton_gpu.", 0, 2},
  {R"(\btriton_nvidia_gpu\.dot_(?:async|wait)\b)", "triton_nvidia_gpu.dot_async", 0, 1},
  {R"(#triton_gpu\.shared_memory\b)", "#triton_gpu.shared_memory", 2, 2},
  {R"(\bttn?g\.[a-z])", "ttg.", 3, open},
  {R"(\btt\.experimental_descriptor_(?:load|store)\b)", "tt.experimental_descriptor_*", 0, 3},
  {R"(\btt\.descriptor_(?:load|store)\b)", "tt.descriptor_*", 4, open},
  {R"(\bttg\.memdesc_subview\b)", "ttg.memdesc_subview", 3, 4},
  {R"(\bttg\.memdesc_(?:index|subslice)\b)", "ttg.memdesc_index or subslice", 5, open},
  {R"(\bamd_mfma<\{versionMajor\b)", "amd_mfma with versionMajor", 0, 4},
  {R"(\bamd_mfma<\{version = [^}\n]*instrShape = \[\d+, \d+\])", "amd_mfma with a version and an instrShape of two", 5, 5},
  {R"(\bamd_mfma<\{[^}\n]*instrShape = \[\d+, \d+, \d+\])", "amd_mfma with an instrShape of three", 6, open},
  {R"(\bamd_wmma<\{[^\n]*\bctaLayout = )", "amd_wmma with ctaLayout", 7, open},
  {R"(\btensor_memory_encoding<[^>\n]*\bunpacked = )", "tensor_memory_encoding with unpacked", 3, 5},
  {R"(\btensor_memory_encoding<[^>\n]*\bcolStride = )", "tensor_memory_encoding with colStride", 6, open},
  {R"(\bCTAsPerCGA = )", "CTAsPerCGA", 0, 5},
  {R"(\bCGALayout = )", "CGALayout", 6, open},
  {R"(\bamdgpu\.(?:buffer_(?:load|store|atomic)|instruction_sched_hint))", "amdgpu.", 2, 5},
  {R"(\bamdg\.[a-z])", "amdg.", 6, open},
  {R"(\btt\.(?:make_tensor_ptr|advance)\b)", "a block pointer", 0, 7},
  {R"(!tt\.tensordesc<tensor<)", "!tt.tensordesc<tensor<...>>", 3, 7},
  {R"(!tt\.tensordesc<\d)", "!tt.tensordesc<MxN...>", 8, open},
  {R"(\bamdg\.buffer_(?:load|store) [^\n]* : tensor<)", "a buffer op without a pointer type", 6, 8},
  {R"(\bamdg\.buffer_(?:load|store) [^\n]* : !tt\.ptr<\w+> -> tensor<)", "a buffer op with a pointer type", 9, open},

  {R"(\btritongpu-warp-spec-(?:task|data|code)-partition\b)", "tritongpu-warp-spec-*-partition", 2, 3},
  {R"(\bdecompose-unsupported-amd-conversions\b)", "decompose-unsupported-amd-conversions", 0, 3},
  {R"(\btriton-licm\b)", "triton-licm", 4, open},
  {R"(\ballocate-shared-memory-nv\b)", "allocate-shared-memory-nv", 5, open},
  {R"(\ballocate-amdgpu-shared-memory\b)", "allocate-amdgpu-shared-memory", 5, open},
  {R"(\btritonamdgpu-stream-pipeline\b)", "tritonamdgpu-stream-pipeline", 0, 5},
  {R"(\btriton-nvidia-check-matmul-two-cta\b)", "triton-nvidia-check-matmul-two-cta", 6, open},
  {R"(\btritonamdgpu-schedule-loops\b)", "tritonamdgpu-schedule-loops", 6, open},
  {R"(\btritonamdgpu-reorder-instructions\b)", "tritonamdgpu-reorder-instructions", 0, 6},
  {R"(\bconvert-scf-to-cf\{\s*allow-pattern-rollback)", "convert-scf-to-cf{allow-pattern-rollback}", 7, open},
  {R"(\btriton-rewrite-tensor-pointer\b)", "triton-rewrite-tensor-pointer", 0, 7},
  {R"(\bcse-between-iterations=)", "canonicalize{cse-between-iterations}", 8, open},
  {R"(\btriton-nvidia-gpu-plan-cta\b)", "triton-nvidia-gpu-plan-cta", 0, 8},
  {R"(\btriton-(?:amdgpu|nvidia-gpu)-membar\b)", "triton-*-membar", 9, open},
  {R"(\btriton-nvidia-gpu-assign-cga-layouts\b)", "triton-nvidia-gpu-assign-cga-layouts", 9, open},
};
// clang-format on

} // namespace

llvm::VersionTuple parseRelease(StringRef version) {
  llvm::VersionTuple numbers;
  // A version that starts with no number comes before all others.
  (void)numbers.tryParse(
      version.take_front(version.find_first_not_of("0123456789.")).rtrim('.'));
  return numbers;
}

std::string releaseOf(const Compiler::Info &compiler) {
  StringRef name = compiler.name;
  return compiler.hasTritonStages && name.consume_front("Triton ") ? name.str()
                                                                   : "";
}

std::optional<std::string> hintAtRelease(const Reproducer &input,
                                         const Compiler::Info &compiler) {
  if (!input.needsTriton())
    return std::nullopt;
  std::string passes = input.pipeline.str();
  const Mark *lower = nullptr, *upper = nullptr;
  for (const Mark &mark : marks) {
    if (!mark.pattern.matches(input.ir) && !mark.pattern.matches(passes))
      continue;
    if (mark.first > (lower ? lower->first : 0))
      lower = &mark;
    if (mark.last < (upper ? upper->last : open))
      upper = &mark;
  }
  unsigned first = lower ? lower->first : 0, last = upper ? upper->last : open;
  std::optional<unsigned> own = parseRelease(releaseOf(compiler)).getMinor();
  if ((!lower && !upper) || (own && first <= *own && *own <= last))
    return std::nullopt;
  std::string evidence =
      lower && upper && lower != upper
          ? ("`" + lower->shown + "` and `" + upper->shown + "`").str()
          : ("`" + (lower ? lower : upper)->shown + "`").str();
  if (first > last)
    return "No release has both " + evidence +
           ", so a fork or a build between releases may have written it.";
  auto name = [](unsigned minor) { return "3." + std::to_string(minor); };
  std::string range = !lower          ? name(last) + " or older"
                      : !upper        ? name(first) + " or newer"
                      : first == last ? name(first)
                                      : name(first) + " to " + name(last);
  constexpr unsigned firstThatReplays = 3;
  return "It looks like the output of Triton " + range + ", since it has " +
         evidence + "." +
         (last < firstThatReplays ? " That cannot replay IR, so give the "
                                    "program, as in `-- python script.py`."
                                  : "");
}

Error withReleaseHint(Error error, const Reproducer &input,
                      const Compiler::Info &compiler) {
  ErrorReport report = takeReport(std::move(error));
  if (std::optional<std::string> hint = hintAtRelease(input, compiler))
    report.notes.insert(report.notes.begin(), std::move(*hint));
  return report.toError();
}

} // namespace trireduce
