#ifndef TRI_REDUCE_TOOLS_SUBCOMMANDS_H
#define TRI_REDUCE_TOOLS_SUBCOMMANDS_H

#include "tools/Console.h"
#include "tools/Flags.h"

namespace trireduce {

/// One command. It binds its flags to a request, makes one call, and prints.
class Subcommand {
public:
  virtual ~Subcommand() = default;

  virtual void addFlags(Flags &flags, Console &console) = 0;
  virtual Expected<ExitCode> run(Console &console) = 0;
};

using SubcommandFactory = std::unique_ptr<Subcommand>();

struct SubcommandInfo {
  bool isDefault() const;
  /// Returns an empty set of flags that has its name and its help.
  std::unique_ptr<Flags> createFlags() const;

  std::string name, summary, examples;
  SubcommandFactory *create;
};

/// Returns the table of commands. The first is the default.
ArrayRef<SubcommandInfo> subcommands();

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_SUBCOMMANDS_H
