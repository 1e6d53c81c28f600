/// Implements `tri-reduce completion`. The scripts come from the table of
/// commands, so they cannot fall behind it.

#include "support/Strings.h"
#include "tools/Subcommands.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

std::vector<FlagInfo> flagsOf(const SubcommandInfo &info) {
  Console unused;
  std::unique_ptr<Subcommand> command = info.create();
  std::unique_ptr<Flags> flags = info.createFlags();
  command->addFlags(*flags, unused);
  return flags->list();
}

/// Returns the names of all but the default command.
std::string commandNames() {
  std::vector<StringRef> names;
  for (const SubcommandInfo &command : subcommands().drop_front())
    names.emplace_back(command.name);
  return llvm::join(names, " ");
}

/// Returns a `case` over the command, with the default one last.
std::string cases(StringRef word,
                  llvm::function_ref<std::string(ArrayRef<FlagInfo>)> body) {
  std::string text = "  case " + word.str() + " in\n";
  for (const SubcommandInfo &command : subcommands().drop_front())
    text += "  " + command.name + ")\n" + body(flagsOf(command)) + "    ;;\n";
  return text + "  *)\n" + body(flagsOf(subcommands()[0])) + "    ;;\n  esac\n";
}

std::string forBash() {
  return "_tri_reduce() {\n  local words=\n" +
         cases("${COMP_WORDS[1]}",
               [](ArrayRef<FlagInfo> flags) {
                 std::string names, choices;
                 for (const FlagInfo &flag : flags) {
                   names += " --" + flag.name;
                   if (!flag.choices.empty())
                     choices += "    [[ $3 != --" + flag.name +
                                " ]] || words='" + flag.choices + "'\n";
                 }
                 return "    [[ $2 != -* ]] || words='" + names + "'\n" +
                        choices;
               }) +
         "  ((COMP_CWORD > 1)) || words+=' " + commandNames() + R"('
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$2"
    ((COMP_CWORD > 1)) || compgen -f -- "$2"
  )
}
complete -o default -o filenames -F _tri_reduce tri-reduce
)";
}

std::string forZsh() {
  return "#compdef tri-reduce\n_tri_reduce() {\n  ((CURRENT > 2)) || compadd " +
         commandNames() + "\n" +
         cases("$words[2]",
               [](ArrayRef<FlagInfo> flags) {
                 std::vector<std::string> words = {"_arguments",
                                                   "*:file:_files"};
                 for (const FlagInfo &flag : flags)
                   words.push_back("*--" + flag.name + "[" + flag.help + "]" +
                                   (!flag.takesValue ? ""
                                    : flag.choices.empty()
                                        ? ":value:_files"
                                        : ":value:(" + flag.choices + ")"));
                 return "    " + shellJoin(words) + "\n";
               }) +
         R"(}
if [[ $funcstack[1] == _tri-reduce ]]; then
  _tri_reduce
else
  compdef _tri_reduce tri-reduce
fi
)";
}

std::string forFish() {
  std::string text;
  auto complete = [&](const std::string &condition,
                      std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"complete", "-c", "tri-reduce", "-n", condition});
    text += shellJoin(words) + "\n";
  };
  for (const SubcommandInfo &command : subcommands()) {
    if (!command.isDefault())
      complete("__fish_use_subcommand",
               {"-a", command.name, "-d", command.summary});
    for (const FlagInfo &flag : flagsOf(command)) {
      std::vector<std::string> words = {"-l", flag.name, "-d", flag.help};
      if (!flag.choices.empty())
        words.insert(words.end(), {"-x", "-a", flag.choices});
      else if (flag.takesValue)
        words.emplace_back("-r");
      complete(command.isDefault()
                   ? "not __fish_seen_subcommand_from " + commandNames()
                   : "__fish_seen_subcommand_from " + command.name,
               words);
    }
  }
  return text;
}

class CompletionSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console & /*console*/) override {
    flags.add("SHELL", shell, "The shell to complete in")
        .oneOf({"bash", "zsh", "fish"})
        .required();
  }

  Expected<ExitCode> run(Console & /*console*/) override {
    Console::printLines(shell == "bash"  ? forBash()
                        : shell == "zsh" ? forZsh()
                                         : forFish());
    return ExitCode::Success;
  }

private:
  std::string shell;
};

} // namespace

std::unique_ptr<Subcommand> createCompletionSubcommand() {
  return std::make_unique<CompletionSubcommand>();
}

} // namespace trireduce
