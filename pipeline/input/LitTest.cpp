#include "pipeline/input/LitTest.h"

#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Shell.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace trireduce {
namespace {

using logs::OptCommand;
using logs::ShellCommand;

/// Substitutions can double a line's length each, so they stop at this size.
constexpr size_t maxExpandedBytes = 1 << 20;

class LitReader {
public:
  LitRuns read(StringRef text, ArrayRef<uint32_t> logLines) {
    static const Regex directive =
        R"(^\s*//.*?\b(?:(RUN|DEFINE|REDEFINE|configuration):(.*)|END\.$))";
    std::string joined;
    size_t index = 0;
    for (StringRef line : llvm::split(text, '\n')) {
      number = index < logLines.size() ? logLines[index] : index + 1;
      ++index;
      Regex::Match match =
          line.contains("//") ? directive.find(line.rtrim()) : Regex::Match();
      if (!match)
        continue;
      if (match[1].empty())
        break;
      joined += match[2].rtrim('\\');
      if (match[2].ends_with("\\"))
        continue;
      std::string whole = std::exchange(joined, {});
      if (match[1] == "RUN")
        runEachArm(expand(std::move(whole)));
      else if (match[1] != "configuration")
        define(whole, /*isNew=*/match[1] == "DEFINE");
      else if (line.ltrim("/ \t").starts_with(match[1]))
        run("mlir-opt %s " + whole);
    }
    return std::move(runs);
  }

private:
  /// Lit applies the newest definition first, so that it can use older ones.
  void define(StringRef text, bool isNew) {
    auto [name, value] = text.split('=');
    auto known = llvm::find_if(definitions, [&](const auto &definition) {
      return definition.first == name.trim();
    });
    if (!name.trim().starts_with("%{"))
      return;
    if (!isNew && known != definitions.end())
      known->second = value.trim();
    else
      definitions.emplace_front(name.trim(), value.trim());
  }

  std::string expand(std::string line) const {
    for (const auto &[name, value] : definitions)
      if (StringRef(line).count(name) * value.size() + line.size() <=
          maxExpandedBytes)
        line = replaceAll(line, name, value);
    return line;
  }

  /// No feature of the machine is known here, so a line is read once with each
  /// `%if` true, and once with each false.
  void runEachArm(const std::string &line) {
    static const Regex innermost =
        R"(%if [^%]*%\{((?:[^%]|%[^{}]|%\{[\w:-]+\})*)%\}(?: *%else *%\{((?:[^%]|%[^{}]|%\{[\w:-]+\})*)%\})?)";
    constexpr int maxDepth = 8;
    std::string taken = line, skipped = line;
    for (int depth = 0; depth < maxDepth && innermost.matches(taken); ++depth) {
      taken = innermost.replace(taken, R"(\1)");
      skipped = innermost.replace(skipped, R"(\2)");
    }
    run(taken);
    if (skipped != taken)
      run(skipped);
  }

  /// Returns the passes that have run on the test's file by the time that
  /// `shell` reads it, or nothing if that is not what it reads.
  std::optional<OptCommand>
  sourceOf(const ShellCommand &shell, StringRef output,
           const std::optional<OptCommand> &piped) const {
    auto reads = [&](StringRef file) {
      return shell.input == file ||
             (llvm::is_contained(shell.words, file) && output != file);
    };
    if (reads("%s") || reads("%/s"))
      return OptCommand();
    for (const auto &[file, made] : temporaries)
      if (reads(file))
        return made;
    return shell.isPiped ? piped : std::nullopt;
  }

  /// Returns the passes that have run on the test's file once `shell` is done.
  std::optional<OptCommand> follow(const ShellCommand &shell,
                                   const std::optional<OptCommand> &piped) {
    ArrayRef<std::string> words = shell.words;
    const auto *tool = llvm::find_if(words, logs::isOptTool);
    if (tool == words.end()) {
      if (!words.empty() && words[0] == "tee")
        return piped;
      return words.size() == 2 && words[0] == "cat" ? sourceOf(shell, "", piped)
                                                    : std::nullopt;
    }
    std::optional<OptCommand> command =
        OptCommand::parse({tool + 1, words.end()});
    if (!command) {
      noteUnread("its passes do not parse");
      return std::nullopt;
    }
    std::optional<OptCommand> both = sourceOf(shell, command->output, piped);
    if (!both && command->pipeline.empty())
      return std::nullopt;
    if (!both) {
      if (shell.isPiped || !shell.input.empty() || !command->input.empty() ||
          llvm::any_of(words,
                       [](StringRef word) { return word.starts_with("%t"); }))
        noteUnread("its passes may run on other IR, and are tried on this file "
                   "as it is");
      return command;
    }
    // The start of a chain may fail where the rest cannot even be built.
    if (shell.isPiped && !command->pipeline.empty())
      starts.push_back(*both);
    std::vector<Pass> passes = both->pipeline.passes();
    llvm::append_range(passes, command->pipeline.passes());
    both->pipeline = command->pipeline.withPasses(passes);
    both->allowsUnregistered |= command->allowsUnregistered;
    both->verifiesDiagnostics |= command->verifiesDiagnostics;
    both->output = command->output;
    if (both->splitMarker.empty())
      both->splitMarker = command->splitMarker;
    return both;
  }

  void run(StringRef line) {
    std::optional<OptCommand> chain;
    for (const ShellCommand &shell : logs::splitShellLine(line)) {
      std::optional<OptCommand> next = follow(shell, chain);
      if (!next || !shell.isPiped)
        keep(chain);
      chain = std::move(next);
      if (!chain)
        continue;
      StringRef file = shell.output.empty() ? chain->output : shell.output;
      if (shell.words.size() == 2 && shell.words[0] == "tee")
        file = shell.words[1];
      if (file.contains('%') && temporaries.size() < logs::maxReproducers)
        temporaries[file] = *chain;
    }
    keep(chain);
    for (const OptCommand &start : std::exchange(starts, {}))
      keep(start);
  }

  void keep(const std::optional<OptCommand> &command) {
    if (!command || command->pipeline.empty() ||
        llvm::any_of(runs.commands, [&](const OptCommand &kept) {
          return kept.pipeline.str() == command->pipeline.str() &&
                 kept.pipeline.verifyEach == command->pipeline.verifyEach &&
                 kept.splitMarker == command->splitMarker &&
                 kept.allowsUnregistered == command->allowsUnregistered;
        }))
      return;
    if (runs.commands.size() < logs::maxReproducers)
      runs.commands.push_back(*command);
    else {
      noteUnread("a test may have " + std::to_string(logs::maxReproducers) +
                 " of them, so split it up");
      runs.passesLimit = true;
    }
  }

  void noteUnread(StringRef why) {
    if (runs.unread.size() < logs::maxReproducers)
      runs.unread.push_back("the RUN line that ends on line " +
                            std::to_string(number) +
                            " cannot be followed: " + why.str());
  }

  LitRuns runs;
  size_t number = 0;
  std::vector<OptCommand> starts;
  std::deque<std::pair<std::string, std::string>> definitions;
  /// What each temporary file, such as `%t`, holds.
  llvm::StringMap<OptCommand> temporaries;
};

} // namespace

LitRuns readLitRuns(StringRef text, ArrayRef<uint32_t> logLines) {
  return LitReader().read(text, logLines);
}

} // namespace trireduce
