/// When two problems are one bug.

#include "oracles/diagnosis/Diagnosis.h"

#include "oracles/failure/Masking.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// A pass's flag, its class and its source file all come out alike:
/// `tritongpu-coalesce`, `TritonGPUCoalescePass`, `Coalesce.cpp`.
std::string plainName(StringRef pass) {
  static const Regex
      around = R"(^.*(?:::|[/\\])|\.\w+$|[^a-z0-9])",
      family = R"(^(?:triton(?:amd|nvidia|intel)?(?:gpu)?|nvgpu)|pass$)";
  return family.replace(around.replace(pass.lower(), ""), "");
}

/// Compilers space and split an expression differently, and people retype it.
std::string plainExpression(StringRef expression) {
  static const Regex spelling = R"([\s"'`\\()])";
  return spelling.replace(expression, "");
}

/// Without what differs between machines and runs. Digits within a name stay.
std::string plainMessage(StringRef message) {
  static const Regex
      path =
          R"((?:\b[A-Za-z]:)?(?:[\\/][\w.~+$-]+(?: [\w.~+$-]+)?)+[\\/][\w.~+$-]+)",
      number =
          R"(\b(?:0x[[:xdigit:]]+|\d[\d.e+-]*|(?:tmp|t|arg|in_ptr|out_ptr|r)\d+)\b)",
      filler = R"([^\w#]+(?:#[^\w#]*)*|#)";
  return StringRef(filler.replace(
                       number.replace(path.replace(message, "#"), "#"), " "))
      .trim()
      .str();
}

/// A header's assertion fires for many bugs, and the pass tells them apart. A
/// log that lacks the pass may name it through a stack, or through the file.
std::string placeOf(const Failure &failure) {
  static const Regex runs = R"((\w+)::runOnOperation)";
  if (!failure.pass.empty())
    return plainName(failure.pass);
  for (const std::string &frame : failure.frames)
    if (Regex::Match pass = runs.find(frame))
      return plainName(pass[1]);
  if (std::string frame = distinguishingFrame(failure); !frame.empty())
    return frame;
  return failure.kind == Kind::Assertion ? plainName(failure.file) : "";
}

std::string messageOf(const Failure &failure) {
  switch (failure.kind) {
  case Kind::Assertion:
    return plainExpression(failure.message);
  case Kind::Signal:
    return distinguishingFrame(failure);
  case Kind::Unreachable:
  case Kind::FatalError:
    return maskDiagnostic(failure.message, /*keepScalars=*/true);
  default:
    return maskDiagnostic(failure.message);
  }
}

/// A log does not tell a pass's own error from the verifier's.
StringRef kindOf(const Failure &failure) {
  return nameOf(failure.kind == Kind::Verifier || failure.kind == Kind::Codegen
                    ? Kind::PassFailure
                    : failure.kind);
}

} // namespace

std::string distinguishingFrame(const Failure &failure) {
  static const Regex generic =
      R"(^(?:llvm::|std::|_|mlir::(?:detail::|OpTrait::|Op<|(?:Op|OpState|Operation|Value|Type|Attribute|Block|Region|OpOperand|OpResult)::))|\+0x)";
  static const Regex anonymous =
      R"((?:\(anonymous namespace\)|\{anonymous\}|`anonymous namespace')::)";
  for (const std::string &frame : failure.frames)
    if (!generic.matches(frame))
      return anonymous.replace(withoutTemplates(frame), "");
  return "";
}

StringRef nameOf(Stage stage) {
  constexpr std::array<StringRef, 8> names = {
      "none",    "environment", "frontend", "pass",
      "codegen", "launch",      "device",   "wrong-result"};
  return names[static_cast<size_t>(stage)];
}

StringRef nameOf(Agreement agreement) {
  constexpr std::array<StringRef, 4> names = {"same", "probably-same",
                                              "different", "passes"};
  return names[static_cast<size_t>(agreement)];
}

std::string Problem::bucket() const {
  std::string text = rule.str() + "|" + plainMessage(key.empty() ? cause : key);
  if (failure) {
    // A fatal error says what it is, and its log often lacks the pass.
    bool needsPlace =
        (stage == Stage::Pass || stage == Stage::WrongResult) &&
        failure.kind != Kind::FatalError &&
        (failure.kind != Kind::Signal || messageOf(failure).empty());
    text = kindOf(failure).str() + "|" + messageOf(failure) + "|" +
           (needsPlace ? placeOf(failure) : "");
  }
  if (stage == Stage::None)
    return "none";
  return nameOf(stage).str() + "-" + shortHash(text, 12);
}

const Problem &Diagnosis::lead() const {
  static const Problem none;
  return problems.empty() ? none : problems[0];
}

Agreement compare(const Problem &logged, const Failure &replayed) {
  if (!replayed)
    return Agreement::Passes;
  Problem seen = Problem::of(replayed);
  if (seen.bucket() == logged.bucket())
    return Agreement::Same;
  const Failure &said = logged.failure;
  // A subprocess's log may say no more than that some pass failed.
  if (!said && logged.rule == "pass" && seen.stage == Stage::Pass)
    return Agreement::ProbablySame;
  if (!said || seen.stage != logged.stage)
    return Agreement::Different;
  // A class's name may have a word more or less than the pass's flag.
  std::string named = plainName(said.pass);
  bool samePass = !named.empty() &&
                  llvm::any_of(std::array{replayed.pass, replayed.outerPass},
                               [&](StringRef pass) {
                                 std::string plain = plainName(pass);
                                 return !plain.empty() &&
                                        (StringRef(plain).contains(named) ||
                                         StringRef(named).contains(plain));
                               });
  if (kindOf(said) == kindOf(replayed) && !messageOf(said).empty() &&
      messageOf(said) == messageOf(replayed))
    return samePass ? Agreement::Same : Agreement::ProbablySame;
  // One bug is an assertion on one build, and on another a segfault of which
  // Triton says nothing.
  bool isSilent = said.kind == Kind::Signal ||
                  (said.kind == Kind::PassFailure && said.message.empty());
  return samePass && (isSilent || replayed.kind == Kind::Signal)
             ? Agreement::ProbablySame
             : Agreement::Different;
}

} // namespace trireduce
