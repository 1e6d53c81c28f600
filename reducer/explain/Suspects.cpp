#include "reducer/explain/Suspects.h"

#include "oracles/failure/Masking.h"
#include "pipeline/Symbolizer.h"
#include "pipeline/backends/Discovery.h"
#include "pipeline/probe/BreakpointPlan.h"
#include "pipeline/probe/InlinedCalls.h"
#include "support/Regex.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <cmath>
#include <set>

namespace trireduce {
namespace {

/// What each kind of evidence adds to the score of a file. docs/explain.md has
/// how well they rank.
constexpr double ofStack = 1, ofPattern = 1, ofOrigin = 0.8, ofCoverage = 0.5,
                 ofPass = 0.3, ofHelper = 0.2;
/// A frame counts for less with each other file that is further in.
constexpr double outwardFactor = 0.6;
/// Evidence counts for less in code that mostly notices the bugs of others: a
/// verifier, an accessor in a header, or the algebra of layouts.
constexpr double bystanderFactor = 0.3;

double weightOfFile(StringRef file) {
  static const Regex shared = R"(\.h(?:pp)?$|^lib/Tools/|/IR/)";
  return shared.matches(file) ? bystanderFactor : 1;
}

struct Evidence {
  SourcePlace place;
  double weight;
  std::string why;
};

class SuspectFinder {
public:
  SuspectFinder(Compiler &compiler, LineTable table, InlinedCalls calls,
                const Failure &failure, const Limits &limits)
      : compiler(compiler), table(std::move(table)), calls(std::move(calls)),
        failure(failure), limits(limits) {}

  Error collect(const Reduction &reduction,
                const std::optional<Rewrite> &rewrite) {
    const Reproducer &failing = reduction.result.reproducer;
    auto plan = BreakpointPlan::create(
        table, failure.outerPass,
        table.statements([](const SourceLine &) { return true; }));
    auto outcome = plan ? run({.input = failing,
                               .isolation = Isolation::Forked,
                               .breakpoints = &plan->forJob()})
                        : plan.takeError();
    if (!outcome)
      return outcome.takeError();
    if (!outcome->wasProbed && outcome->frames.empty())
      return cannotExplain("breakpoints can be set only on x86-64");
    bool isInvalid = failure.kind == Failure::Kind::Verifier;
    if (!outcome->frames.empty())
      addStack(outcome->frames, ofStack,
               "it is Triton's innermost line at the crash",
               "it is on the stack of the crash");
    else if (failure.isDiagnostic())
      addStack(outcome->diagnosticFrames,
               isInvalid ? ofStack * bystanderFactor : ofStack,
               "it raises the error", "it is on the stack of the error");
    bool knowsOrigin = false;
    if (!outcome->diagnosticFrames.empty()) {
      RewriteWatch watch{.pass = failure.outerPass, .tracesOrigins = true};
      auto traced = run({.input = failing,
                         .isolation = Isolation::Forked,
                         .rewrites = &watch});
      if (!traced)
        return traced.takeError();
      knowsOrigin = traced->originRewrite > 0;
      addStack(traced->originFrames,
               isInvalid ? ofOrigin : ofOrigin * bystanderFactor,
               "it makes the op of the error",
               "it calls the code that makes the op of the error");
    }
    if (Error error = countPassing(reduction, *plan))
      return error;
    addCoverage(outcome->statements);
    if (rewrite && !knowsOrigin)
      addPattern(outcome->statements, *rewrite);
    addPass(outcome->statements);
    addHelpers(outcome->statements);
    return Error::success();
  }

  std::vector<Suspect> rank() {
    constexpr size_t mostSuspects = 3;
    std::ranges::stable_sort(evidence, std::greater(), &Evidence::weight);
    // A file's line is that of its strongest evidence.
    llvm::MapVector<StringRef, std::pair<double, Suspect>> files;
    for (const auto &[place, weight, why] : evidence) {
      auto &[score, suspect] = files[place.file];
      score += weight * weightOfFile(place.file);
      if (suspect.file.empty())
        suspect = {place.file, place.line, withoutTemplates(place.function),
                   why};
      else if (place.line == suspect.line || weight == ofPass)
        suspect.why += "; " + why;
      else
        suspect.why += "; at line " + std::to_string(place.line) + ", " + why;
    }
    auto ranked = files.takeVector();
    std::ranges::stable_sort(ranked, std::greater(), [](const auto &file) {
      return file.second.first;
    });
    std::vector<Suspect> suspects;
    for (const auto &file : ArrayRef(ranked).take_front(mostSuspects))
      suspects.push_back(file.second.second);
    return suspects;
  }

private:
  Expected<Outcome> run(const Job &job) {
    auto outcome = compiler.run(job, limits);
    if (outcome && outcome->end == Outcome::End::Cancelled)
      return interrupted();
    return outcome;
  }

  /// Each file counts once, at its innermost line. The frames outside a pattern
  /// do not count, since they are the same for every pattern of the pass.
  void addStack(ArrayRef<Frame> frames, double weight, StringRef ofInnermost,
                StringRef ofOthers) {
    constexpr size_t mostFiles = 5;
    std::set<std::string> seen;
    for (const Frame &frame : frames) {
      if (frame.library != compiler.info().library ||
          !table.lineAt(frame.address) || seen.size() >= mostFiles)
        continue;
      for (const SourcePlace &place : calls.at(frame.address)) {
        if (seen.insert(place.file).second) {
          double factor = weightOfFile(place.file) < 1
                              ? std::sqrt(outwardFactor)
                              : outwardFactor;
          evidence.push_back(
              {place, weight,
               (seen.size() == 1 ? ofInnermost : ofOthers).str()});
          weight *= factor;
        }
        if (StringRef(place.function).ends_with("matchAndRewrite"))
          return;
      }
    }
  }

  void addStatement(uint32_t address, double weight, std::string why) {
    SourceLine line = table.lineAt(address).value();
    std::vector<SourcePlace> places = calls.at(address);
    auto place = std::ranges::find(places, line.file, &SourcePlace::file);
    evidence.push_back(
        {{line.file.str(), line.line,
          place != places.end()
              ? place->function
              : symbolize(Frame{compiler.info().library, address})[0]},
         weight,
         std::move(why)});
  }

  /// Counts for each line the passing neighbours that reach it.
  Error countPassing(const Reduction &reduction, const BreakpointPlan &plan) {
    for (const auto &neighbour : reduction.passingNeighbours) {
      // A warm worker would skip the code that runs only once in a process.
      auto outcome = run({.input = neighbour->reproducer,
                          .isolation = Isolation::Forked,
                          .breakpoints = &plan.forJob()});
      if (!outcome)
        return outcome.takeError();
      neighbours += outcome->wasProbed ? 1 : 0;
      std::set<std::string> lines;
      for (uint32_t address : outcome->statements)
        lines.insert(table.lineAt(address).value().str());
      for (const std::string &line : lines)
        ++passingCounts[line];
    }
    return Error::success();
  }

  size_t passingAt(uint32_t address) const {
    return passingCounts.lookup(table.lineAt(address).value().str());
  }

  bool isOnlyFailing(uint32_t address) const {
    return neighbours > 0 && passingAt(address) == 0;
  }

  /// A file counts by how many lines only the failing case reaches. The first
  /// of them is where that case takes another way.
  void addCoverage(ArrayRef<uint32_t> statements) {
    struct File {
      uint32_t first = 0;
      std::set<unsigned> lines;
    };
    llvm::MapVector<StringRef, File> files;
    for (uint32_t address : llvm::make_filter_range(
             statements, [&](uint32_t one) { return isOnlyFailing(one); })) {
      SourceLine line = table.lineAt(address).value();
      files.try_emplace(line.file, File{address})
          .first->second.lines.insert(line.line);
    }
    auto ranked = files.takeVector();
    auto sizeOf = [](const auto &file) {
      return std::sqrt(file.second.lines.size()) * weightOfFile(file.first);
    };
    std::ranges::stable_sort(ranked, std::greater(), sizeOf);
    constexpr size_t mostFiles = 4;
    for (const auto &entry : ArrayRef(ranked).take_front(mostFiles)) {
      const File &file = entry.second;
      size_t more = file.lines.size() - 1;
      addStatement(file.first, ofCoverage * sizeOf(entry) / sizeOf(ranked[0]),
                   "it " +
                       (more > 0 ? "and " + countOf(more, "more line") + " run"
                                 : "runs") +
                       " in the failing case, and in none of " +
                       countOf(neighbours, "passing neighbour"));
    }
  }

  /// A pattern that crashes is on the stack already.
  void addPattern(ArrayRef<uint32_t> statements, const Rewrite &rewrite) {
    if (rewrite.after.empty() || rewrite.pattern.empty())
      return;
    std::string method =
        withoutTemplates(rewrite.patternName()) + "::matchAndRewrite";
    std::vector<Frame> frames;
    for (uint32_t address : statements)
      frames.push_back({compiler.info().library, address});
    std::vector<uint32_t> inPattern;
    for (auto [address, name] : llvm::zip(statements, symbolize(frames)))
      if (StringRef(withoutTemplates(withoutAnonymousNamespaces(name)))
              .ends_with(method) &&
          weightOfFile(table.lineAt(address).value().file) == 1)
        inPattern.push_back(address);
    if (inPattern.empty())
      return;
    auto own = llvm::find_if(inPattern,
                             [&](uint32_t one) { return isOnlyFailing(one); });
    addStatement(own == inPattern.end() ? inPattern.back() : *own, ofPattern,
                 "it is in the pattern that was named");
  }

  /// The first of Triton's own statements that a pass runs is in its own file.
  /// There, the line that the fewest neighbours reach is the likeliest.
  void addPass(ArrayRef<uint32_t> statements) {
    auto first = llvm::find_if(statements, [&](uint32_t address) {
      return weightOfFile(table.lineAt(address).value().file) == 1;
    });
    if (first == statements.end())
      return;
    uint32_t rarest = *first;
    for (uint32_t address : statements)
      if (table.lineAt(address).value().file ==
              table.lineAt(*first).value().file &&
          passingAt(address) < passingAt(rarest))
        rarest = address;
    addStatement(rarest, ofPass, "the file is that of the blamed pass");
  }

  /// A helper can go wrong on lines that passing cases run too. The files of
  /// which nothing else is known count by their lines, and by how rare those
  /// are.
  void addHelpers(ArrayRef<uint32_t> statements) {
    struct File {
      uint32_t rarest = 0;
      double rarity = 0;
    };
    llvm::MapVector<StringRef, File> files;
    double most = 0;
    for (uint32_t address : statements) {
      StringRef name = table.lineAt(address).value().file;
      if (weightOfFile(name) < 1 ||
          llvm::any_of(evidence, [&](const Evidence &one) {
            return one.place.file == name;
          }))
        continue;
      File &file = files.try_emplace(name, File{address}).first->second;
      if (passingAt(address) < passingAt(file.rarest))
        file.rarest = address;
      file.rarity += 1 / static_cast<double>(1 + passingAt(address));
      most = std::max(most, file.rarity);
    }
    for (const File &file : llvm::make_second_range(files))
      if (constexpr double leastShare = 0.5; file.rarity >= leastShare * most)
        addStatement(file.rarest, ofHelper * file.rarity / most,
                     neighbours == 0
                         ? "the pass runs it"
                         : "the pass runs it in the failing case, and in " +
                               std::to_string(passingAt(file.rarest)) + " of " +
                               countOf(neighbours, "passing neighbour"));
  }

  Compiler &compiler;
  const LineTable table;
  InlinedCalls calls;
  const Failure &failure;
  const Limits &limits;
  std::vector<Evidence> evidence;
  llvm::StringMap<size_t> passingCounts;
  size_t neighbours = 0;
};

} // namespace

Expected<std::vector<Suspect>>
findSuspects(Compiler &compiler, const Reduction &reduction,
             const Failure &failure, const std::optional<Rewrite> &rewrite,
             const Limits &limits) {
  const Compiler::Info &info = compiler.info();
  if (info.library.empty())
    return cannotExplain(
        "they come from the line tables of a Triton wheel, and " + info.name +
        " is none");
  auto table = LineTable::open(info.library, lineTableFolder());
  auto calls = table ? InlinedCalls::open(info.library) : table.takeError();
  if (!calls)
    return withContext("libtriton cannot be probed", calls.takeError());
  SuspectFinder finder(compiler, std::move(*table), std::move(*calls), failure,
                       limits);
  if (Error error = finder.collect(reduction, rewrite))
    return error;
  std::vector<Suspect> suspects = finder.rank();
  if (suspects.empty())
    return cannotExplain(
        failure.outerPass +
        " runs no code of Triton's own, so the bug may be MLIR's");
  return suspects;
}

} // namespace trireduce
