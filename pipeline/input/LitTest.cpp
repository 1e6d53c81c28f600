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
  LitRuns read(StringRef text) {
    static const Regex directive =
        R"(^\s*//.*?\b(?:(RUN|DEFINE|REDEFINE|configuration):(.*)|END\.$))";
    std::string joined;
    for (StringRef line : llvm::split(text, '\n')) {
      ++number;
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
        run(expand(std::move(whole)));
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
    // No feature of the machine is known here, so both arms of a %if are read.
    static const Regex condition = R"(%if [^%]*%\{ |%\} *%else *%\{ |%\})";
    return condition.replace(line, " ; ");
  }

  /// Returns what `shell` runs on the test's file, given what its pipe brings.
  std::optional<OptCommand> follow(const ShellCommand &shell,
                                   const std::optional<OptCommand> &piped) {
    const auto *tool = llvm::find_if(ArrayRef(shell.words), logs::isOptTool);
    if (tool == ArrayRef(shell.words).end()) {
      bool printsTest = shell.words == std::vector<std::string>{"cat", "%s"};
      return printsTest ? std::optional(OptCommand()) : std::nullopt;
    }
    ArrayRef<std::string> arguments(tool + 1, ArrayRef(shell.words).end());
    std::optional<OptCommand> command = OptCommand::parse(arguments);
    if (!command)
      return skip("its passes do not parse");
    auto names = [&](StringRef file) {
      return shell.input == file ||
             (llvm::is_contained(arguments, file) && command->output != file);
    };
    const OptCommand *earlier = shell.isPiped && piped ? &*piped : nullptr;
    for (const auto &[file, made] : temporaries)
      earlier = names(file) ? &made : earlier;
    if (names("%s"))
      return command;
    if (!earlier)
      return command->pipeline.empty()
                 ? std::nullopt
                 : skip("its passes run on other IR than this file's");
    OptCommand both = *earlier;
    std::vector<Pass> passes = both.pipeline.passes();
    llvm::append_range(passes, command->pipeline.passes());
    both.pipeline = command->pipeline.withPasses(passes);
    both.allowsUnregistered |= command->allowsUnregistered;
    both.output = command->output;
    if (both.splitMarker.empty())
      both.splitMarker = command->splitMarker;
    return both;
  }

  void run(StringRef line) {
    std::optional<OptCommand> chain;
    for (const ShellCommand &shell : logs::splitShellLine(line)) {
      std::optional<OptCommand> next = follow(shell, chain);
      // A longer chain fails wherever its start does.
      if (!next || !shell.isPiped)
        keep(chain);
      chain = std::move(next);
      if (!chain)
        continue;
      StringRef file = shell.output.empty() ? chain->output : shell.output;
      if (file.contains('%') && temporaries.size() < logs::maxReproducers)
        temporaries[file] = *chain;
    }
    keep(chain);
  }

  void keep(const std::optional<OptCommand> &command) {
    if (!command || command->pipeline.empty())
      return;
    if (runs.commands.size() < logs::maxReproducers)
      runs.commands.push_back(*command);
    else
      skip("there are too many before it");
  }

  std::nullopt_t skip(StringRef why) {
    if (runs.unread.size() < logs::maxReproducers)
      runs.unread.push_back("the RUN line that ends on line " +
                            std::to_string(number) +
                            " is not replayed: " + why.str());
    return std::nullopt;
  }

  LitRuns runs;
  size_t number = 0;
  std::deque<std::pair<std::string, std::string>> definitions;
  /// What each temporary file, such as `%t`, holds.
  llvm::StringMap<OptCommand> temporaries;
};

} // namespace

LitRuns readLitRuns(StringRef text) { return LitReader().read(text); }

} // namespace trireduce
