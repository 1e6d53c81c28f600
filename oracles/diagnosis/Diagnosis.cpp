/// Decides whether two problems are the same bug.

#include "oracles/diagnosis/Diagnosis.h"

#include "oracles/diagnosis/Rewordings.h"
#include "oracles/diagnosis/TestNames.h"
#include "oracles/failure/Masking.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// Normalizes a pass name so that its flag, class and source file compare
/// equal, as in `tritongpu-coalesce`, `TritonGPUCoalescePass` and
/// `Coalesce.cpp`.
std::string normalizePassName(StringRef pass) {
  static const Regex
      around = R"(^.*(?:::|[/\\])|\.\w+$|[^a-z0-9])",
      family = R"(^(?:triton(?:amd|nvidia|intel)?(?:gpu)?|nvgpu)|pass$)";
  return family.replace(around.replace(pass.lower(), ""), "");
}

/// A log names a pass by its class, and a replay by its flag. One of them
/// mostly abbreviates the other, as `convert-scf-to-cf` does
/// `SCFToControlFlowPass`.
bool maySpellOnePass(StringRef a, StringRef b) {
  static const Regex filler = "convert|conversion|triton|nvidia|amd|gpu";
  std::string first = filler.replace(normalizePassName(a), ""),
              second = filler.replace(normalizePassName(b), "");
  size_t common =
      (first.size() + second.size() -
       StringRef(first).edit_distance(second, /*AllowReplacements=*/false)) /
      2;
  return common > 0 && 4 * common >= 3 * std::min(first.size(), second.size());
}

/// Removes whitespace, quotes, backslashes and parentheses from an asserted
/// expression, because compilers format it differently and people retype it.
std::string normalizeExpression(StringRef expression) {
  static const Regex spelling = R"([\s"'`\\()])";
  return spelling.replace(expression, "");
}

/// Removes the paths, numbers and punctuation that differ between machines and
/// runs. Digits within a name are kept.
std::string normalizeMessage(StringRef message) {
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

/// Returns the pass, or failing that the function or file, in which `failure`
/// occurred. An assertion in a header fires for many bugs, and the pass tells
/// them apart. A log that does not name the pass may reveal it through the
/// stack or the file name.
std::string placeOf(const Failure &failure) {
  static const Regex runs = R"((\w+)::runOnOperation)";
  if (!failure.pass.empty())
    return normalizePassName(failure.pass);
  for (const std::string &frame : failure.frames)
    if (Regex::Match pass = runs.find(frame))
      return normalizePassName(pass[1]);
  if (std::string frame = distinguishingFrame(failure); !frame.empty())
    return frame;
  return failure.kind == Kind::Assertion ? normalizePassName(failure.file) : "";
}

std::string messageOf(const Failure &failure) {
  switch (failure.kind) {
  case Kind::Assertion:
    return normalizeExpression(failure.message);
  case Kind::Signal:
    return distinguishingFrame(failure);
  case Kind::Unreachable:
  case Kind::FatalError:
  case Kind::FrontendAbort:
    return maskDiagnostic(failure.message, /*keepScalars=*/true);
  default:
    return maskDiagnostic(inUsualWords(failure.message));
  }
}

/// Returns the kind of `failure` as far as a log can show it. A log does not
/// distinguish a pass's own error from a verifier or codegen error.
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
  std::string text =
      rule.str() + "|" + normalizeMessage(key.empty() ? cause : key);
  if (failure && failure.kind != Kind::FrontendException) {
    // A fatal error's message identifies it, and its log often lacks the pass.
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

std::string Problem::distinction() const {
  if (failure)
    return "";
  return stage == Stage::WrongResult || rule == "test"
             ? diagnosis::TestName::parse(test).str()
         : stage == Stage::Device ? kernel
                                  : "";
}

std::string rewordedBucket(StringRef pass, StringRef diagnostic) {
  if (inUsualWords(diagnostic) == diagnostic)
    return "";
  return Problem{.stage = Stage::Pass,
                 .failure = {.kind = Kind::PassFailure,
                             .pass = pass.str(),
                             .message = diagnostic.str()}}
      .bucket();
}

const Problem &Diagnosis::closestTo(const Failure &replayed) const {
  auto closest =
      std::ranges::min_element(problems, {}, [&](const Problem &logged) {
        return compare(logged, replayed);
      });
  return problems.empty() ? lead() : *closest;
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
  const Failure &loggedFailure = logged.failure;
  // The log of a subprocess may only say that some pass failed.
  if (!loggedFailure && logged.rule == "pass" && seen.stage == Stage::Pass)
    return Agreement::ProbablySame;
  if (!loggedFailure || seen.stage != logged.stage)
    return Agreement::Different;
  StringRef named = loggedFailure.pass;
  bool samePass = maySpellOnePass(named, replayed.pass) ||
                  maySpellOnePass(named, replayed.outerPass);
  if (kindOf(loggedFailure) == kindOf(replayed) &&
      !messageOf(loggedFailure).empty() &&
      messageOf(loggedFailure) == messageOf(replayed))
    return samePass || named.empty() ? Agreement::Same
                                     : Agreement::ProbablySame;
  // A log may show no more of a signal than its pass, or than that it came.
  bool isSilent = loggedFailure.kind == Kind::Signal ||
                  (loggedFailure.kind == Kind::PassFailure &&
                   loggedFailure.message.empty());
  if (isSilent && messageOf(loggedFailure).empty() &&
      (samePass || named.empty()) && replayed.kind == Kind::Signal)
    return Agreement::Same;
  // The same bug can be an assertion in one build, and in another a segfault
  // for which Triton prints no message.
  return samePass && (isSilent || replayed.kind == Kind::Signal)
             ? Agreement::ProbablySame
             : Agreement::Different;
}

std::string explainDifference(const Problem &logged, const Failure &replayed) {
  if (logged.stage == Stage::None || !replayed)
    return "";
  std::string said = printable(replaceAll(logged.cause, "\n", " / "), 300);
  switch (compare(logged, replayed)) {
  case Agreement::ProbablySame:
    return "this is probably the logged failure, which showed as: " + said;
  case Agreement::Different:
    return "this is not the logged failure, which was: " + said;
  default:
    return "";
  }
}

std::vector<Row> Problem::describe() const {
  if (stage == Stage::None)
    return {{"stage", "none: no failure was found"}};
  std::vector<Row> rows = {{"stage", nameOf(stage).str()},
                           {"cause", replaceAll(cause, "\n", " / ")}};
  if (!failure.pass.empty())
    rows.push_back({"pass", failure.pass});
  if (!location.empty())
    rows.push_back({"location", location});
  if (!source.empty())
    rows.push_back({"source", source});
  if (!test.empty())
    rows.push_back({"test", test});
  rows.push_back({"bucket", bucket()});
  for (const std::string &next : advice())
    rows.push_back({"next", next});
  return rows;
}

} // namespace trireduce
