/// Implements `tri-reduce doctor`.

#include "reducer/driver/Doctor.h"

#include "tools/CommonFlags.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

class DoctorSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    addJson(flags, console);
    compiler.add(flags, unused);
  }

  Expected<ExitCode> run(Console &console) override {
    json::Array array;
    std::vector<Row> rows;
    for (const Component &one : inspectMachine(compiler.each())) {
      array.push_back(json::Object{{"kind", one.kind},
                                   {"name", jsonText(one.name)},
                                   {"path", jsonText(one.path)},
                                   {"found", one.found},
                                   {"detail", jsonText(one.detail)}});
      bool showsPath = one.found && !one.path.empty();
      rows.push_back({one.found ? "found" : "missing", one.name,
                      (showsPath ? one.path + ": " : "") + one.detail});
    }
    if (console.printsJson)
      console.printJson(json::Object{{"findings", std::move(array)}});
    else
      console.printTable(rows);
    return ExitCode::Success;
  }

private:
  CompilerFlags compiler;
  /// The command takes `--trust-pass-options`, though it runs no pass.
  Setup unused;
};

} // namespace

std::unique_ptr<Subcommand> createDoctorSubcommand() {
  return std::make_unique<DoctorSubcommand>();
}

} // namespace trireduce
