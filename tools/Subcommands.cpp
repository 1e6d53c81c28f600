#include "tools/Subcommands.h"

namespace trireduce {

/// Each command's file defines its factory.
SubcommandFactory createReduceSubcommand, createCheckSubcommand,
    createExplainSubcommand, createReplaySubcommand, createBisectSubcommand,
    createExtractSubcommand, createTriageSubcommand, createRunSubcommand,
    createFuzzSubcommand, createRecheckSubcommand, createStatusSubcommand,
    createMarkSubcommand, createMergeSubcommand, createDoctorSubcommand,
    createCompletionSubcommand;

namespace {

const SubcommandInfo commands[] = {
    {"reduce", "Reduce the passes and the IR of a failing reproducer",
     "  tri-reduce crash.mlir\n"
     "  tri-reduce ci.log --report issue.md\n"
     "  tri-reduce -- python kernel.py\n"
     "  tri-reduce wrong.mlir --oracle miscompile --launch launch.json\n"
     "  tri-reduce crash.mlir --python .venv/bin/python -o small.mlir\n"
     "  tri-reduce input.mlir --pipeline 'cse,canonicalize' --opt iree-opt",
     createReduceSubcommand},
    {"check", "Check each launch of a program, and say whose bug it is",
     "  tri-reduce check -- pytest tests/test_attention.py\n"
     "  tri-reduce check --target hip:gfx942 -- python main.py",
     createCheckSubcommand},
    {"explain",
     "Find a workaround, the release that fixes it, and the suspects",
     "  tri-reduce explain --workaround workaround.py -- python main.py\n"
     "  tri-reduce explain ci.log --releases all --report issue.md\n"
     "  tri-reduce explain crash.mlir --python old/bin/python --python "
     "new/bin/python",
     createExplainSubcommand},
    {"replay", "Run the pipeline once, and name the failure",
     "  tri-reduce replay crash.mlir\n"
     "  tri-reduce replay crash.mlir --python old/bin/python --python "
     "new/bin/python",
     createReplaySubcommand},
    {"bisect", "Find the fewest passes that fail, and leave the IR alone",
     "  tri-reduce bisect crash.mlir", createBisectSubcommand},
    {"extract", "Write the clean reproducer that a log holds",
     "  tri-reduce extract ci.log -o crash.mlir\n"
     "  tri-reduce extract kernel.ttir --target cuda:90",
     createExtractSubcommand},
    {"triage", "Name the stage and the root cause of each failure",
     "  tri-reduce triage ci.log\n"
     "  tri-reduce triage logs/ --no-replay --json\n"
     "  tri-reduce triage crashes/ --store bugs --html bugs.html --fail-on-new",
     createTriageSubcommand},
    {"run", "Execute a kernel, and report its faults",
     "  tri-reduce run kernel.ttir --launch launch.json --save out\n"
     "  tri-reduce run kernel.ttir --device cuda",
     createRunSubcommand},
    {"fuzz", "Generate kernels or mutate seeds, and store the new failures",
     "  tri-reduce fuzz --generate --store bugs --max-time 600\n"
     "  tri-reduce fuzz kernels/ --store bugs --max-time 600\n"
     "  tri-reduce fuzz kernels/ --store bugs --oracle miscompile --seed 7",
     createFuzzSubcommand},
    {"recheck", "Replay a store's buckets, to see which are fixed or back",
     "  tri-reduce recheck --store bugs --python nightly/bin/python",
     createRecheckSubcommand},
    {"status", "Show a store's buckets",
     "  tri-reduce status --store bugs --html bugs.html",
     createStatusSubcommand},
    {"mark", "Mark a bucket as known",
     "  tri-reduce mark --store bugs pass-7b6b28254b38 "
     "https://example.org/issues/7",
     createMarkSubcommand},
    {"merge", "Add other stores to a store",
     "  tri-reduce merge --store bugs shard-1 shard-2", createMergeSubcommand},
    {"doctor", "List the compilers found, and how to get the missing ones",
     "  tri-reduce doctor", createDoctorSubcommand},
    {"completion",
     "Print the script that completes the command line in a shell",
     "  source <(tri-reduce completion bash)\n"
     "  tri-reduce completion fish | source",
     createCompletionSubcommand},
};

} // namespace

ArrayRef<SubcommandInfo> subcommands() { return commands; }

bool SubcommandInfo::isDefault() const { return this == commands; }

std::unique_ptr<Flags> SubcommandInfo::createFlags() const {
  std::string footer;
  if (isDefault()) {
    footer = "Commands (each has its own --help):\n";
    for (const SubcommandInfo &other : subcommands().drop_front())
      footer += "  " + other.name + std::string(12 - other.name.size(), ' ') +
                other.summary + "\n";
    footer += "\n";
  }
  return std::make_unique<Flags>(
      isDefault() ? "tri-reduce" : "tri-reduce " + name, summary + ".",
      footer + "Examples:\n" + examples);
}

} // namespace trireduce
