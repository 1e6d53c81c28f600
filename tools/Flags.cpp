#include "tools/Flags.h"

#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

#include <CLI/CLI.hpp>

namespace trireduce {

Flag &Flag::valueName(const std::string &name) {
  option->type_name(name);
  return *this;
}

Flag &Flag::group(const std::string &heading) {
  option->group(heading);
  return *this;
}

Flag &Flag::required() {
  option->required();
  return *this;
}

bool Flag::wasGiven() const { return option->count() > 0; }

Flag &Flag::needs(const Flag &other) {
  option->needs(other.option);
  return *this;
}

Flag &Flag::excludes(const Flag &other) {
  option->excludes(other.option);
  return *this;
}

Flag &Flag::fromEnvironment(const std::string &variable) {
  option->envname(variable);
  return *this;
}

Flag &Flag::commaSeparated() {
  option->delimiter(',');
  return *this;
}

Flag &Flag::repeatable() {
  option->trigger_on_parse();
  return *this;
}

Flag &Flag::check(std::function<std::string(const std::string &)> complain) {
  option->check(std::move(complain));
  return *this;
}

Flag &Flag::positive() {
  return check([](const std::string &text) {
    double number = 0;
    return StringRef(text).getAsDouble(number) || !(number > 0)
               ? text + " is not a number above 0"
               : "";
  });
}

Flag &Flag::atMost(int limit) {
  option->check(CLI::Range(1, limit).description(""));
  return *this;
}

Flag &Flag::oneOf(const std::vector<std::string> &choices) {
  option->check(CLI::IsMember(choices))->type_name("");
  return *this;
}

Flags::Flags(const std::string &program, const std::string &summary,
             const std::string &footer)
    : app(std::make_unique<CLI::App>(summary, program)) {
  app->footer(footer);
}

Flags::~Flags() = default;

template <typename T>
Flag Flags::add(const std::string &names, T &value, const std::string &help) {
  CLI::Option *option = app->add_option(names, value, help)->type_name("");
  if (option->nonpositional())
    option->allow_extra_args(false);
  return Flag(option);
}

using Text = std::string;
template Flag Flags::add(const Text &, Text &, const Text &);
template Flag Flags::add(const Text &, std::optional<Text> &, const Text &);
template Flag Flags::add(const Text &, std::vector<Text> &, const Text &);
template Flag Flags::add(const Text &, double &, const Text &);
template Flag Flags::add(const Text &, std::optional<double> &, const Text &);
template Flag Flags::add(const Text &, unsigned &, const Text &);
template Flag Flags::add(const Text &, uint64_t &, const Text &);
template Flag Flags::add(const Text &, std::optional<uint64_t> &, const Text &);

Flag Flags::addSwitch(const std::string &names, bool &value,
                      const std::string &help, bool ifGiven) {
  // CLI11 also takes `--flag=false`.
  return Flag(app->add_flag_function(
      names,
      [&value, ifGiven](int64_t count) { value = (count > 0) == ifGiven; },
      help));
}

Flag Flags::addCallback(const std::string &names,
                        const std::function<void(const std::string &)> &take,
                        const std::string &help) {
  return Flag(app->add_option_function<std::string>(names, take, help));
}

void Flags::addVersion(const std::string &text) {
  app->set_version_flag("--version", text);
}

Expected<bool> Flags::parse(std::vector<std::string> arguments) {
  if (auto dashes = llvm::find(arguments, "--");
      program && dashes != arguments.end()) {
    program->assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  std::ranges::reverse(arguments);
  try {
    app->parse(arguments);
  } catch (const CLI::ParseError &error) {
    if (error.get_exit_code() != 0)
      return badInput(Twine(error.what()) + ". See `" + app->get_name() +
                      " --help`.");
    app->exit(error);
    return false;
  }
  return true;
}

std::vector<FlagInfo> Flags::list() const {
  static const Regex choices = R"(\{(.*)\})";
  std::vector<FlagInfo> flags;
  for (const CLI::Option *option : app->get_options()) {
    std::string type = option->get_type_name();
    Regex::Match match = choices.find(type);
    for (const std::string &name : option->get_lnames())
      flags.push_back({name, option->get_description(),
                       option->get_expected_min() > 0,
                       match ? replaceAll(match[1], ",", " ") : ""});
  }
  return flags;
}

} // namespace trireduce
