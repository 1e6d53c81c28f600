#include "tools/Subcommands.h"

namespace trireduce {
namespace {

const Subcommand commands[] = {
    {"reduce", "Reduce the passes and the IR of a failing reproducer",
     "  tri-reduce crash.mlir\n"
     "  tri-reduce ci.log --report issue.md\n"
     "  tri-reduce -- python kernel.py\n"
     "  tri-reduce wrong.mlir --oracle miscompile --launch launch.json\n"
     "  tri-reduce crash.mlir --python .venv/bin/python -o small.mlir\n"
     "  tri-reduce input.mlir --pipeline 'cse,canonicalize' --opt iree-opt",
     reduceCommand, addReduce},
    {"replay", "Run the pipeline once, and name the failure",
     "  tri-reduce replay crash.mlir\n"
     "  tri-reduce replay crash.mlir --python old/bin/python --python "
     "new/bin/python",
     replayCommand, addReplay},
    {"bisect", "Find the fewest passes that fail, and leave the IR alone",
     "  tri-reduce bisect crash.mlir", bisectCommand, addBisect},
    {"extract", "Write the clean reproducer that a log holds",
     "  tri-reduce extract ci.log -o crash.mlir\n"
     "  tri-reduce extract kernel.ttir --target cuda:90",
     extractCommand, addExtract},
    {"triage", "Name the stage and the root cause of each failure",
     "  tri-reduce triage ci.log\n"
     "  tri-reduce triage logs/ --no-replay --json\n"
     "  tri-reduce triage crashes/ --store bugs --html bugs.html --fail-on-new",
     triageCommand, addTriage},
    {"run", "Execute a kernel, and report its faults",
     "  tri-reduce run kernel.ttir --launch launch.json --save out\n"
     "  tri-reduce run kernel.ttir --device cuda",
     runCommand, addRun},
    {"fuzz", "Mutate seeds, and store the new failures, reduced",
     "  tri-reduce fuzz kernels/ --store bugs --max-time 600\n"
     "  tri-reduce fuzz kernels/ --store bugs --oracle miscompile --seed 7",
     fuzzCommand, addFuzz},
    {"recheck", "Replay a store's buckets, to see which are fixed or back",
     "  tri-reduce recheck --store bugs --python nightly/bin/python",
     recheckCommand, addRecheck},
    {"status", "Show a store's buckets",
     "  tri-reduce status --store bugs --html bugs.html", statusCommand,
     addStatus},
    {"mark", "Mark a bucket as known",
     "  tri-reduce mark --store bugs pass-7b6b28254b38 "
     "https://example.org/issues/7",
     markCommand, addMark},
    {"merge", "Add other stores to a store",
     "  tri-reduce merge --store bugs shard-1 shard-2", mergeCommand, addMerge},
    {"doctor", "List the compilers found, and how to get the missing ones",
     "  tri-reduce doctor", doctorCommand, addDoctor},
    {"completion",
     "Print the script that completes the command line in a shell",
     "  source <(tri-reduce completion bash)\n"
     "  tri-reduce completion fish | source",
     completionCommand, addCompletion},
};

} // namespace

ArrayRef<Subcommand> subcommands() { return commands; }

std::string footerOf(const Subcommand &command) {
  std::string text;
  if (&command == commands) {
    text = "Commands (each has its own --help):\n";
    for (const Subcommand &other : ArrayRef(commands).drop_front())
      text += "  " + other.name + std::string(12 - other.name.size(), ' ') +
              other.summary + "\n";
    text += "\n";
  }
  return text + "Examples:\n" + command.examples;
}

} // namespace trireduce
