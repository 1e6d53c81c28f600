#include "pipeline/input/logs/Extractor.h"

#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Damage.h"
#include "support/Files.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace trireduce::logs {
namespace {

/// Most lines of a log start nothing, and this is the only look that they get.
const Regex mayStart =
    R"(^\s*(?:[#!][\w.$]+ *=|(?:builtin\.)?module|"builtin|"?[a-z_]+\.(?:func|module|global|mlir)|\{-#|// -----// IR Dump |##b|#blocked#|mmoo|\{\{--))";

/// Returns a hash that is equal for copies that differ only in their spacing.
uint64_t hashOf(const Reproducer &reproducer) {
  std::string text = reproducer.ir + reproducer.pipeline.str();
  std::erase_if(text, llvm::isSpace);
  return llvm::xxh3_64bits(text);
}

/// Returns the block up to its pipeline, closed again.
std::string withoutLostFlags(StringRef block) {
  static const Regex pipeline = R"(pipeline: ".*")";
  Regex::Match line = pipeline.find(block);
  return line ? "{-# external_resources: { mlir_reproducer: { " +
                    line[0].str() + " } } #-}"
              : "";
}

ExtractedReproducer reproducerIn(Excerpt excerpt) {
  ExtractedReproducer found{.origin = "line " + std::to_string(excerpt.line),
                            .losses = std::move(excerpt.losses)};
  found.logLines = std::move(excerpt.lineNumbers);
  if (!excerpt.block.empty() && !StringRef(excerpt.block).contains("#-}")) {
    excerpt.block = withoutLostFlags(excerpt.block);
    if (!excerpt.block.empty())
      found.notes.emplace_back("it is cut off after the pipeline, so its flags "
                               "have MLIR's defaults");
    else if (found.losses.empty())
      found.losses.emplace_back("it is cut off before the pipeline");
  }
  if (auto parsed = Reproducer::parse(excerpt.ir + excerpt.block + "\n"))
    found.reproducer = std::move(*parsed);
  else
    found.losses.push_back(takeReport(parsed.takeError()).message);
  if (excerpt.rejoined)
    found.notes.emplace_back("lines that had been wrapped were joined again");
  if (excerpt.foreignLines > 0)
    found.notes.push_back("left out " + countOf(excerpt.foreignLines, "line") +
                          " of other output within the IR");
  if (excerpt.deduplicated)
    found.notes.emplace_back("Ray merged similar lines, so IR may be missing; "
                             "run again with RAY_DEDUP_LOGS=0");
  return found;
}

/// Looks for damage. That is slower than collecting, so it is done only for
/// what is kept.
void inspect(ExtractedReproducer &found) {
  llvm::append_range(found.losses, findDamage(found.reproducer.ir));
  dropLostLocations(found);
}

/// Returns whether Triton's last stage can start from this IR.
bool isBeforeLowering(StringRef ir) {
  return ir.contains("tt.func") && ir.contains("ttg.num-warps") &&
         !ir.contains("ttg.shared =");
}

} // namespace

Error Extractor::add(const Line &line) {
  StringRef text = line.text();
  tests.add(line);
  if (!continued.empty() || text.ends_with("\\")) {
    StringRef part = continued.empty() || !text.contains("RUN:")
                         ? text
                         : text.split("RUN:").second;
    continued += part.rtrim('\\');
    if (!text.ends_with("\\") || continued.size() > maxLineBytes)
      if (auto joined = OptCommand::find(std::exchange(continued, {}))) {
        command = std::move(joined);
        commandLine = line.number;
      }
  } else if (auto found = OptCommand::find(text);
             found && (!command || text.contains("Program arguments:"))) {
    command = std::move(found);
    commandLine = line.number;
  } else if (std::string why = explainIreeCompile(text); !why.empty()) {
    ireeCompileAdvice = std::move(why);
  }

  uint64_t previous = std::exchange(lastStream, line.stream);
  auto entry = collectors.find(line.stream);
  if (entry == collectors.end()) {
    // Some loggers put their prefix on the first line of a record only.
    auto begun = collectors.find(previous);
    if (line.stream == 0 && begun != collectors.end() &&
        begun->second.hasJustBegun() && Collector::isIr(text.ltrim())) {
      auto node = collectors.extract(begun);
      node.key() = 0;
      entry = collectors.insert(std::move(node)).position;
    } else if (!mayStart.matches(text)) {
      return Error::success();
    } else {
      if (collectors.size() == maxStreams)
        finishStalest();
      entry = collectors.try_emplace(line.stream).first;
    }
  }
  Collector &collector = entry->second;
  collectedBytes -= collector.bytes();
  if (std::optional<Excerpt> excerpt = collector.add(line))
    take(std::move(*excerpt));
  collectedBytes += collector.bytes();
  if (collectedBytes > maxIrBytes)
    return badInput("the IR at line " + Twine(line.number) +
                    " is larger than " + Twine(maxIrBytes >> 20) +
                    " MB, which is the limit within a log. Give the reproducer "
                    "in a file of its own, which may have " +
                    Twine(maxFileBytes >> 20) + " MB.");
  if (collector.nesting() > maxNesting)
    return tooDeep(line.number);
  if (collector.isIdle())
    collectors.erase(entry);
  return Error::success();
}

/// Makes room for another writer. If this one has more to say, the IR shows as
/// cut off.
void Extractor::finishStalest() {
  auto stalest =
      std::ranges::min_element(collectors, {}, [](const auto &entry) {
        return entry.second.lastLine();
      });
  collectedBytes -= stalest->second.bytes();
  if (std::optional<Excerpt> excerpt = stalest->second.finish()) {
    if (!excerpt->losses.empty() && !std::exchange(hadTooManyWriters, true))
      input.noteLostPart("more than " + std::to_string(maxStreams) +
                         " writers print IR at once, which is the limit. Give "
                         "the log of each job on its own");
    take(std::move(*excerpt));
  }
  collectors.erase(stalest);
}

void Extractor::take(Excerpt excerpt) {
  StringRef block = excerpt.block, header = excerpt.dumpHeader;
  if (block.contains("external_resources") ||
      (!block.empty() && !block.contains("dialect_resources"))) {
    bool namesReproducer = block.contains("mlir_reproducer");
    ExtractedReproducer found = reproducerIn(std::move(excerpt));
    found.tellsOfFailure = namesReproducer;
    keep(std::move(found));
  } else if (header.contains(" IR Dump Before ") && !dumpFailed) {
    if (isBeforeLowering(excerpt.ir))
      beforeLowering = excerpt;
    if (isTtir(excerpt.ir) && !(lastDump && isTtir(lastDump->ir)))
      input.earliestIr = excerpt.ir;
    lastDump = std::move(excerpt);
  } else if (!header.empty()) {
    dumpFailed |= header.contains(" Failed");
  } else if (!bare || std::pair(excerpt.losses.empty(), excerpt.ir.size()) >
                          std::pair(bare->losses.empty(), bare->ir.size())) {
    bare = std::move(excerpt);
  }
}

void Extractor::keep(ExtractedReproducer found) {
  uint64_t hash = hashOf(found.reproducer);
  if (auto place = places.find(hash); place != places.end()) {
    if (place->second)
      ++input.reproducers[*place->second].copies;
    return;
  }
  size_t size = found.reproducer.ir.size();
  if (input.reproducers.size() == maxReproducers ||
      (keptBytes > 0 && keptBytes + size > maxIrBytes)) {
    ++input.omitted;
    places[hash] = std::nullopt;
    return;
  }
  keptBytes += size;
  places[hash] = input.reproducers.size();
  inspect(found);
  input.reproducers.push_back(std::move(found));
}

/// The pass that was announced last is the one that failed.
void Extractor::addFromDump() {
  static const Regex header =
      R"(IR Dump Before \S.*?(?: \(|: )([\w.-]+(?:\{.*\})?)[) ])";
  Regex::Match match = header.find(lastDump->dumpHeader);
  auto pipeline = Pipeline::tryParse(match ? match[1] : "");
  static const Regex isWhole = R"((?m)^"?(?:builtin\.)?module)",
                     namesAnother = R"((?s)@\w+.*@\w+)";
  if (!isWhole.matches(lastDump->ir) && namesAnother.matches(lastDump->ir))
    lastDump->losses.emplace_back(
        "the dump holds one function, without the symbols that it names; dump "
        "with --mlir-print-ir-module-scope");
  ExtractedReproducer found = reproducerIn(std::move(*lastDump));
  if (pipeline && !pipeline->empty()) {
    Pass pass = pipeline->passes()[0];
    if (command)
      for (const Pass &logged : command->pipeline.passes())
        pass = logged.name == pass.name ? logged : pass;
    found.reproducer.pipeline = pipeline->withPasses(pass);
    found.isDump = pass.options.empty();
    found.notes.push_back("this is the last dump, before " + pass.name +
                          (pass.options.empty()
                               ? "; a dump does not tell the pass's options"
                               : ""));
  }
  keep(std::move(found));
}

void Extractor::addFromCommand(StringRef folder) {
  std::optional<ExtractedReproducer> found;
  if (bare)
    found = reproducerIn(std::move(*bare));
  if (!command && found)
    return keep(std::move(*found));
  if (!command)
    return;
  std::string beside =
      (folder + "/" + llvm::sys::path::filename(command->input)).str();
  for (const std::string &path : {beside, command->input}) {
    uint64_t size = 0;
    if ((found && found->losses.empty()) ||
        !llvm::sys::fs::is_regular_file(path) ||
        llvm::sys::fs::file_size(path, size))
      continue;
    auto text = size > maxFileBytes ? fileTooLarge() : readFile(path);
    if (!text)
      found = ExtractedReproducer{.origin = path,
                                  .losses = {toString(text.takeError())}};
    // A stranger's log can name any file of this machine.
    else if (isBytecode(*text) || startsLikeIr(*text))
      found =
          ExtractedReproducer{.reproducer = {std::move(*text)},
                              .origin = path,
                              .notes = {"the IR is from " + path +
                                        ", which the logged command names"}};
  }
  if (!found)
    found = ExtractedReproducer{
        .origin = "the logged command",
        .losses = {"it gives the passes, but not the IR" +
                   (command->input.empty() ? "" : " of " + command->input)}};
  found->reproducer.pipeline = command->pipeline;
  found->allowsUnregistered = command->allowsUnregistered;
  keep(std::move(*found));
}

void Extractor::addFromCommandOrTests(StringRef folder) {
  // Only a collector tells other output and left-out lines from the IR.
  if (!bare || !bare->losses.empty() || bare->foreignLines > 0)
    return addFromCommand(folder);
  // A command or IR from outside the tests is what the reporter ran.
  if (command && !(tests.cover(commandLine) && tests.cover(bare->line))) {
    addFromCommand(folder);
    return tests.appendTo(input);
  }
  size_t before = input.reproducers.size();
  tests.appendTo(input);
  if (input.reproducers.size() == before)
    addFromCommand(folder);
}

Input Extractor::finish(StringRef folder) {
  if (!ireeCompileAdvice.empty())
    input.unread.push_back(std::move(ireeCompileAdvice));
  for (auto &[stream, collector] : collectors)
    if (std::optional<Excerpt> excerpt = collector.finish())
      take(std::move(*excerpt));
  if (std::ranges::none_of(input.reproducers, &ExtractedReproducer::isWhole)) {
    if (lastDump)
      addFromDump();
    else
      addFromCommandOrTests(folder);
  }
  if (beforeLowering) {
    input.beforeLowering = reproducerIn(std::move(*beforeLowering));
    inspect(*input.beforeLowering);
  }
  std::ranges::stable_partition(input.reproducers,
                                &ExtractedReproducer::isWhole);
  return std::move(input);
}

} // namespace trireduce::logs
