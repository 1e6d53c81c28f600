#include "oracles/diagnosis/Rules.h"

#include "oracles/failure/Symptoms.h"

namespace trireduce {
namespace diagnosis {
namespace {

using enum Stage;
using enum Weight;

// The first row that matches a line wins.
// clang-format off
const Rule rules[] = {
  // Device-side assertions look like the compiler's, so their rules come first.
  {"device-assert", Device, R"(Assertion `(?P<key>.*)` failed)"},
  {"device-assert", Device, R"(Device-side assertion `(?P<key>.*)' failed)"},
  {"device-assert", Device, R"(device assertion failed: '(?P<key>.*?)'.*)"},
  {"device-assert", Device, R"((?:(?:CUDA|HIP) error|Triton Error \[\w+\]): (?P<key>device-side assert triggered))", Likely},
  {"hsa", Device, R"((?:aborting with error ?: )?(?P<key>HSA_STATUS_ERROR_\w+)(?::[^`]*)?)"},
  {"amd-fault", Device, R"((?P<key>Memory access fault by GPU).*)"},
  {"amd-fault", Device, R"((?P<key>HW Exception by GPU).*)"},
  {"device-fault", Device, R"((?:(?:CUDA|HIP) error|Triton Error \[\w+\]):.*?(?P<key>illegal memory access|illegal instruction|misaligned address|unspecified launch failure|invalid program counter|hardware stack error|launch timed out|uncorrectable ECC error)[\w ]*)"},
  {"device-fault", Device, R"(an (?P<key>illegal memory access|illegal instruction) was encountered)"},
  {"device-fault", Device, R"((?P<key>Invalid __\w+__ \S+) of size.*)"},
  {"device-fault", Device, R"((?P<key>Uninitialized __\w+__ memory read) of size.*)"},
  {"device-fault", Device, R"((?P<key>Barrier error detected).*)"},
  {"device-fault", Device, R"((?P<key>Race reported between \w+ access))"},
  {"device-fault", Device, R"((?P<key>(?:ZE|UR)_RESULT_ERROR_DEVICE_LOST))"},
  {"amd-fault", Device, R"((?P<key>GPU core dump) (?:created|failed).*)", Vague},

  {"resources", Launch, R"(out of resource: (?P<key>shared memory|tensor memory|threads).*)"},
  {"resources", Launch, R"(out of resource: \w+,? Required: \d+,? Hardware limit.*(?P<key>))"},
  {"resources", Launch, R"((?P<key>too many resources requested for launch))"},
  {"pointer-argument", Launch, R"(Pointer argument (?:\(at \d+\) )?cannot be accessed from Triton(?P<key>)(?: \(cpu tensor\?\))?)"},
  {"pointer-argument", Launch, R"((?P<key>Pointer argument (?:must be either uint64|doesn't reference \w+ device memory))[^"]*)"},
  {"allocator", Launch, R"((?P<key>Kernel requires a runtime memory allocation)[^"]*)"},
  {"device-memory", Launch, R"((?:CUDA|HIP|XPU)(?: error:)? out of memory(?P<key>)[^.]*)"},

  {"driver", Environment, R"((?P<key>device kernel image is invalid|no kernel image is available|(?:CUDA )?driver version is insufficient|unsupported toolchain|Found no NVIDIA driver|No (?:CUDA|HIP) GPUs are available)[\w ]*)"},
  {"intel-build", Codegen, R"((?:L0 build module failed|(?P<key>IGC: Internal Compiler Error)).*)"},
  {"intel-build", Codegen, R"(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE|Internal Triton ZEBIN codegen error|Triton Error \[ZE\]: 0x7(?:8000011|0000004))", Likely},
  {"launch", Launch, R"(Triton Error \[\w+\]: +(?P<key>[^"`]*))"},
  {"launch", Launch, R"((?:CUDA|HIP) error: (?P<key>invalid (?:configuration )?argument))"},

  {"old-ptxas", Codegen, R"(ptxas .*?(?:error|fatal) *: (?P<key>Value 'sm_\w+' is not defined for option 'gpu-name'|Unsupported \.version).*)"},
  {"ptxas", Codegen, R"(ptxas fatal *: Ptx assembly aborted.*|Internal Triton PTX codegen error|`ptxas` failed with error code \d+)", Vague},
  {"ptxas", Codegen, R"(ptxas(?:-\w+|\.exe)? (?:.*?; )?(?:error|fatal) *: (?P<key>.*))"},
  {"ptxas", Codegen, R"(`ptxas` raised (?P<key>SIG\w+))"},
  {"host-link", Environment, R"((?:cannot find|unable to find library) (?P<key>-l\w+).*)"},
  {"lld", Codegen, R"(ld\.lld(?:\.exe)?: error: (?P<key>[^'"]*).*)"},
  {"lld-silent", Codegen, R"(LLD failed to link hsaco source(?P<key>).*)", Likely},
  {"translation", Codegen, R"(failed to translate module to LLVM IR|Failed to translate TritonGPU to LLVM IR)", Vague},
  {"llvm", Codegen, R"(error: .*?(?P<key>(?:local memory|stack frame size|scalar registers) \(\d+\) exceeds limit|ran out of registers|couldn't allocate \w+ register|invalid operand for instruction|instruction not supported on this GPU).*)"},

  {"headers", Environment, R"(fatal error: '?(?P<key>[\w./]+\.h(?:pp)?)(?:: No such file or directory|' file not found))"},
  {"headers", Environment, R"(fatal error C1083: .*?(?P<key>\w+\.h(?:pp)?)\b.*)"},
  {"host-link", Environment, R"((?:fatal )?error (?P<key>(?:LNK|C)\d{4}).*)"},
  {"compiler", Environment, R"((?P<key>Failed to find C(?:\+\+)? compiler)[^"]*)"},
  {"library", Environment, R"((?P<key>libcuda\.so cannot found|cannot locate libamdhip64)[^"]*)"},
  {"library", Environment, R"((?P<key>[\w.+-]+): cannot open shared object file.*)"},
  {"library", Environment, R"(version `(?P<key>GLIBC(?:XX)?)_[\d.]+' not found.*)"},
  {"drivers", Environment, R"(\d+ active drivers \(.*(?P<key>There should only be one)\.?)"},
  {"tool", Environment, R"((?P<key>Cannot find (?:ptxas|cuobjdump|nvdisasm)[\w-]*|ROCm linker).*)"},
  {"no-triton", Environment, R"(Cannot find a working triton installation(?P<key>)[^.]*)"},
  {"cache", Environment, R"((?:\[Errno \d+\] )?(?P<key>Stale file handle|No space left on device|Disk quota exceeded).*)"},
  {"cache", Environment, R"((?P<key>FileNotFoundError|PermissionError): .*(?:\.triton|triton_?cache|torchinductor_).*)"},
  {"compiler", Environment, R"(\S+\.(?:c|cc|cpp|h|hpp):\d+:\d+: (?:fatal )?error: (?P<key>.*))", Tentative},

  {"wrong-result", WrongResult, R"((?:Tensor-likes|Scalars) are not (?:close|equal)!?(?P<key>))"},
  {"wrong-result", WrongResult, R"((?:Not equal to tolerance|Arrays are not (?:almost )?equal)(?P<key>))"},
  {"wrong-result", WrongResult, R"(Triton and Torch differ)"},
  {"wrong-result", WrongResult, R"(Mismatched elements: [1-9].*(?P<key>))", Likely},

  {"wrong-result", WrongResult, R"((?i)\b(?:wrong|incorrect|garbage) (?:results?|outputs?|values?|answers?)\b|\b(?:results?|outputs?) (?:is|are) (?:wrong|incorrect)\b)", Hearsay},
  {"wrong-result", WrongResult, R"((?i)\b(?:results?|outputs?) (?:of \S+ (?:is |are )?(?:wrong|incorrect)|differs? from|do(?:es)? not match)\b)", Hearsay},
  {"wrong-result", WrongResult, R"((?i)\bmiscompil(?:es|ed|ing|ation)\b|^\W*miscompile\b|\b(?:NaNs?|zeros) instead of\b|\bsilent(?:ly)? (?:data )?corrupt\w+)", Hearsay},
  {"compile-hang", Pass, R"((?i)(?:\b(?:compil(?:e|er|ation|ing)|\w+-opt|pass|JIT)\b\S*(?: \S+){0,4}? (?:hangs|hung|freezes|(?:is|gets) stuck|(?:takes|runs|loops) forever|never (?:finishes|ends|returns|completes|terminates))\b|\b(?:hangs?|stuck|infinite loop) (?:in|during|at|while|when) (?:\S+ ){0,2}(?:compil\w+|pass\b)|\bcompil\w+(?:-time)? hang\b)(?P<key>))", Hearsay},
  {"device-hang", Device, R"((?i)\b(?:kernel|launch|GPU)\b(?: \S+){0,3}? (?:hangs|hung|deadlocks|never (?:finishes|ends|returns|completes|terminates))\b(?P<key>)|\bGPU hang\b)", Hearsay},

  {"test", Environment, R"(Failed: Timeout \(?>[\d.]+s.*(?P<key>))", Vague},
  {"test", Environment, R"(worker '\w+' crashed while running(?P<key>))", Vague},

  // People quote these exceptions without their tracebacks. Each key is the
  // whole message, as it is for an exception that has one.
  {"exception", Frontend, R"(error encountered during parsing)", Vague},
  {"exception", Frontend, R"(fp8e4nv data type is not supported on CUDA arch < 89)", Likely},
  {"exception", Frontend, R"(Cannot access global variable \w+ from within @jit'ed function[^"]*)", Likely},
  {"exception", Environment, R"(module 'triton[\w.]*' has no attribute '\w+'|No module named 'triton[\w.]*'|cannot import name '\w+' from 'triton[\w.]*')", Likely},
  {"exception", Environment, R"(Command '\[.*(?:cuda_utils|hip_utils|__triton_launcher)\.c.*\]' returned non-zero exit status \d+)", Vague},
  {"exception", Frontend, R"(type fp\w+ not supported in this architecture(?:\. The supported fp8 dtypes are \([^)]*\))?)", Likely},
  {"exception", Frontend, R"(arange's (?:range must be a power of 2|arguments must be of type tl\.constexpr))", Likely},

  {"pass", Pass, R"(PassManager::run failed|Failures have been detected while processing an MLIR pass pipeline)", Vague},
};
// clang-format on

/// The first row that matches a diagnostic gives its weight. Any other is
/// tentative, since Triton prints some errors and still compiles the kernel.
const std::pair<Regex, Weight> diagnosticWeights[] = {
    {"scheduled before its operands", Harmless},
    {R"(^'[\w.]+' op |does not dominate|failed to legalize|could not find LLVM intrinsic|LLVM Translation failed)",
     Certain},
};

/// A line with one of these says that the error before it was handled.
constexpr StringRef dismissals[] = {"Ignoring this choice"};

/// A line with one of these may start a message that goes on in the next.
constexpr StringRef wrappedStarts[] = {"Assertion", "Pipeline failed"};

bool containsAny(StringRef line, ArrayRef<StringRef> phrases) {
  return std::ranges::any_of(
      phrases, [&](StringRef phrase) { return lineContains(line, phrase); });
}

/// Matches messages that report a fatal signal without giving a reason.
const Regex fatalSignal =
    R"(Segmentation fault|segmentation fault |SIGSEGV|Exception Code: 0xC0000005|Windows fatal exception: access violation|exit code (?:139|-11)\b|(SIGABRT|Fatal Python error: Aborted|Aborted(?: +\(core dumped\)|$)|IOT instruction|exit code (?:134|-6)\b)|(SIGBUS|Bus error)|(SIGFPE|Floating point exception)|(SIGILL|Illegal instruction)|(^Stack dump(?::| without)|^PLEASE submit a bug report|^Please report issues to|A signal was caught while processing))";
const Regex fatalMessage =
    R"([Aa]ssertion |UNREACHABLE executed|LLVM ERROR: |terminate called)";
const Regex diagnostic =
    R"re((?:(\.(?:mlir|ttir|ttgir)|<stdin>)|\.\w+|>)"?:\d+:\d+\)*: error: |loc\(.*\): error: |^error: '\w+\.[\w.]+' op )re";

/// Matches a diagnostic that can be told without its location.
const Regex bareDiagnostic =
    R"re((?:^|[`"]|\berror: )('\w+\.[\w.]+' op [a-z].*|operand #\d+ does not dominate this use|failed to legalize operation '[\w.]+'(?: that was explicitly marked illegal)?))re";

Weight weightOfDiagnostic(StringRef message) {
  for (const auto &[pattern, weight] : diagnosticWeights)
    if (pattern.matches(message))
      return weight;
  return Tentative;
}

/// Returns true if an abort comes from LLVM's back end rather than from an MLIR
/// pass.
bool isInBackEnd(const Failure &failure) {
  static const Regex backEnd =
      R"(llvm[/\\]lib[/\\](?:CodeGen|Target|MC|Transforms|Analysis)|llvm[/\\]CodeGen[/\\]|Cannot select|ran out of registers|Do not know how to|Broken (?:module|function) found|Cannot scavenge|in function \S+:|unsupported (?:libcall|call to)|NVPTX|while trying to spill|Undefined external symbol)";
  return backEnd.matches(failure.file + " " + failure.message);
}

std::optional<Evidence> compilerEvidence(StringRef before, StringRef line) {
  if (Regex::Match marker = fatalMessage.find(line))
    if (std::optional<Failure> failure = readFatalMessage(before, line, "")) {
      // For an uncaught exception, the `what():` line that follows gives the
      // reason.
      bool isBare = line.contains("terminate called");
      size_t start =
          failure->file.empty() ? StringRef::npos : line.find(failure->file);
      return Evidence{Problem::of(*failure), isBare ? Likely : Certain,
                      std::min(start, textBefore(line, marker[0]).size())};
    }
  if (Regex::Match place = diagnostic.find(line);
      place && !line.contains("A signal was caught"))
    if (std::optional<Failure> failure = readDiagnostic(line.ltrim())) {
      // A tool that reads IR from a file stops at any error.
      Weight weight =
          place[1].empty() ? weightOfDiagnostic(failure->message) : Certain;
      return Evidence{Problem::of(*failure), weight,
                      textBefore(line, place[0]).size()};
    }
  if (Regex::Match bare = bareDiagnostic.find(line))
    return Evidence{Problem::of({.kind = Failure::Kind::PassFailure,
                                 .message = bare[1].str()}),
                    Certain, textBefore(line, bare[0].ltrim("`\"")).size()};
  if (Regex::Match match = fatalSignal.find(line)) {
    constexpr std::array<StringRef, 6> signals = {
        "SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", ""};
    size_t group = match.size() - 1;
    while (match[group].empty())
      --group;
    Evidence evidence{Problem::of({.kind = Failure::Kind::Signal,
                                   .message = signals[group].str()}),
                      Vague, textBefore(line, match[0]).size()};
    if (!signals[group].empty())
      evidence.problem.cause = line.substr(evidence.offset).trim();
    return evidence;
  }
  return std::nullopt;
}

std::vector<const char *> evidencePatterns() {
  std::vector<const char *> patterns;
  for (const Rule &rule : rules)
    patterns.push_back(rule.pattern.pattern);
  patterns.insert(patterns.end(),
                  {fatalMessage.pattern, diagnostic.pattern,
                   bareDiagnostic.pattern, fatalSignal.pattern});
  return patterns;
}

} // namespace

std::optional<Evidence> evidenceIn(StringRef before, StringRef line) {
  static const RegexSet all(evidencePatterns());
  std::vector<int> matching = all.find(line);
  if (matching.empty())
    return std::nullopt;
  if (static_cast<size_t>(matching[0]) >= std::size(rules))
    return compilerEvidence(before, line);
  const Rule &rule = rules[matching[0]];
  Regex::Match match = rule.pattern.find(line);
  StringRef key = rule.pattern.group(match, "key");
  // A group that matched the empty string has a non-null pointer, unlike one
  // that did not take part.
  return Evidence{{.stage = rule.stage,
                   .cause = match[0].trim().str(),
                   .key = "=" + (key.data() ? key : match[0]).str(),
                   .rule = rule.name},
                  rule.weight,
                  textBefore(line, match[0]).size()};
}

bool mayStartWrappedMessage(StringRef line) {
  return containsAny(line, wrappedStarts);
}

bool dismissesError(StringRef line) { return containsAny(line, dismissals); }

bool isComparison(StringRef type, StringRef text) {
  static const Regex compares =
      R"(allclose|assert_close|array_equal|\.equal\(|max_(?:abs_)?(?:diff|err)|(?i:mismatch))";
  return type == "AssertionError" && compares.matches(text);
}

bool countsWithoutFrames(StringRef type) {
  return type == "ModuleNotFoundError" || type == "ImportError";
}

bool followsItsReason(StringRef type) { return type == "CalledProcessError"; }

Stage stageOfFrame(StringRef path, StringRef function) {
  // clang-format off
  static const std::pair<Regex, Stage> frames[] = {
    {R"(triton/(?:experimental/gluon/)?language/|triton/compiler/code_generator|triton/.* (?:ast_to_ttir|make_ir)$)", Frontend},
    {R"(triton/backends/.* (?:make_ttir|make_ttgir|gluon_to_ttgir|make_llir)$)", Pass},
    {R"(triton/backends/.* make_(?:ptx|cubin|amdgcn|hsaco|spv|zebin)$)", Codegen},
    {R"(triton/backends/\w+/driver\.py __call__$|triton/.* _init_handles$|triton_heuristics\.py run$)", Launch},
    {R"(triton/(?:backends/\w+/driver|runtime/(?:build|cache|driver)|knobs|windows_utils)\.py|triton/.* <module>$)", Environment},
    {R"(triton/runtime/(?:jit|autotuner)\.py)", Launch},
  };
  // clang-format on
  std::string frame = replaceAll(path, "\\", "/") + " " +
                      function.rsplit('.').second.str() +
                      (function.contains('.') ? "" : function.str());
  for (const auto &[pattern, stage] : frames)
    if (pattern.matches(frame))
      return stage;
  return None;
}

} // namespace diagnosis

Problem Problem::of(const Failure &failure) {
  using Kind = Failure::Kind;
  if (!failure)
    return {};
  if (failure.kind == Kind::Fault || failure.isMiscompile())
    return {.stage = failure.kind == Kind::Fault ? Stage::Device
                                                 : Stage::WrongResult,
            .cause = failure.headline(),
            .rule = "run",
            .failure = failure};
  // A log has the message of an exception without its type.
  if (failure.isInFrontEnd())
    return {.stage = Stage::Frontend,
            .cause = failure.message,
            .key = StringRef(failure.message).split(": ").second.str(),
            .rule = failure.kind == Kind::FrontendException  ? "exception"
                    : failure.kind == Kind::FrontendVerifier ? "verifier"
                                                             : "abort",
            .failure = failure};
  // Messages from ptxas and the linker have rules of their own.
  if (failure.kind == Kind::Codegen)
    if (auto evidence = diagnosis::evidenceIn(
            "", (failure.pass == "make_hsaco" ? "ld.lld: error: " : "") +
                    failure.message);
        evidence && !evidence->problem.failure)
      return evidence->problem;
  bool afterPasses =
      isCodegenStage(failure.pass) || diagnosis::isInBackEnd(failure);
  Problem problem{.stage = afterPasses ? Stage::Codegen : Stage::Pass,
                  .cause = failure.message,
                  .rule = afterPasses ? "llvm" : "pass",
                  .failure = failure};
  if (failure.kind == Kind::Assertion)
    problem.cause = "Assertion `" + failure.message + "' failed.";
  else if (failure.kind == Kind::Unreachable)
    problem.cause += (problem.cause.empty() ? "" : "\n") +
                     std::string("UNREACHABLE executed") +
                     (failure.file.empty() ? ""
                                           : " at " + failure.file + ":" +
                                                 std::to_string(failure.line));
  else if (failure.message.empty())
    problem.cause = failure.headline();
  if ((failure.kind == Kind::PassFailure || failure.kind == Kind::Verifier) &&
      !failure.file.empty())
    problem.location = failure.file + ":" + std::to_string(failure.line);
  return problem;
}

} // namespace trireduce
