/// A command line, declared and parsed. Only Flags.cpp includes CLI11, which is
/// slow to compile.

#ifndef TRI_REDUCE_TOOLS_FLAGS_H
#define TRI_REDUCE_TOOLS_FLAGS_H

#include "support/Error.h"

#include <functional>
#include <memory>
#include <optional>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace trireduce {

/// One option or positional argument. Each method returns it, for chaining.
class Flag {
public:
  explicit Flag(CLI::Option *option) : option(option) {}

  /// Sets what the help calls its value.
  Flag &valueName(const std::string &name);
  /// Sets the heading that the help lists it under.
  Flag &group(const std::string &heading);
  Flag &required();
  Flag &needs(const Flag &other);
  Flag &excludes(const Flag &other);
  /// Takes its value from this variable, if it is not given.
  Flag &fromEnvironment(const std::string &variable);
  Flag &commaSeparated();
  /// Lets an option with a callback be given several times.
  Flag &repeatable();

  /// `complain` returns what is wrong with a value, or an empty string.
  Flag &check(std::function<std::string(const std::string &)> complain);
  Flag &positive();
  Flag &atMost(int limit);
  Flag &oneOf(const std::vector<std::string> &choices);

  /// The command line has to have been parsed.
  bool wasGiven() const;

private:
  CLI::Option *option;
};

/// A long option, as shell completion needs to know it.
struct FlagInfo {
  /// Its name, without the dashes.
  std::string name, help;
  bool takesValue = false;
  /// Its values, separated by spaces. It is empty if any value will do.
  std::string choices;
};

/// The flags of one command. Each is bound to a variable, which `parse` sets.
class Flags {
public:
  Flags(const std::string &program, const std::string &summary,
        const std::string &footer);
  Flags(const Flags &) = delete;
  Flags &operator=(const Flags &) = delete;
  ~Flags();

  /// `names` is as in "-o,--output", or in capitals for a positional argument.
  /// A list takes one value each time that it is given, unless it is
  /// positional.
  template <typename T>
  Flag add(const std::string &names, T &value, const std::string &help);
  /// Adds an option that takes no value, and sets `value` to `ifGiven`.
  Flag addSwitch(const std::string &names, bool &value, const std::string &help,
                 bool ifGiven = true);
  /// Adds an option whose value goes to `take`, once it has passed its checks.
  Flag addCallback(const std::string &names,
                   const std::function<void(const std::string &)> &take,
                   const std::string &help);
  /// Makes all that follows `--` go to `words`. Otherwise that only ends the
  /// options.
  void addProgram(std::vector<std::string> &words) { program = &words; }
  void addVersion(const std::string &text);

  /// Returns false if it has answered `--help` or `--version`, and nothing is
  /// left to do.
  Expected<bool> parse(std::vector<std::string> arguments);

  std::vector<FlagInfo> list() const;

private:
  std::unique_ptr<CLI::App> app;
  std::vector<std::string> *program = nullptr;
};

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_FLAGS_H
