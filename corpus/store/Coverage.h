/// What a store keeps for the fuzzer: the inputs that reached new lines of the
/// compiler, and those lines. docs/nightly.md describes the keys, so none of
/// them may change.

#ifndef TRI_REDUCE_CORPUS_STORE_COVERAGE_H
#define TRI_REDUCE_CORPUS_STORE_COVERAGE_H

#include "support/Json.h"

namespace trireduce {

/// An input that later rounds start from. It holds nothing that is executed:
/// no Python, no pipeline and no option.
struct KeptInput {
  void mapJson(auto &map) {
    map.required("target", target);
    map.optional("tuning", tuning);
    map.optional("features", features);
    map.optional("steps", steps);
    map.optional("ir", ir);
    map.optional("ancestor", ancestor);
  }

  std::string target;
  /// For a generated kernel, these are the parts of its recipe.
  uint64_t tuning = 0;
  std::vector<std::string> features, steps;
  /// For a mutant, these are its text and a hash of the seed that it came from.
  std::string ir, ancestor;
};

/// Lines of one file that were first reached while one pass ran.
struct ReachedLines {
  void mapJson(auto &map) {
    map.required("file", file);
    map.required("pass", pass);
    map.required("lines", lines);
  }

  /// The pass is empty for the front end.
  std::string file, pass;
  std::vector<uint64_t> lines;
};

/// What a part of one run has added to the coverage of one build.
struct CoverageRecord {
  void mapJson(auto &map) {
    map.required("time", time);
    map.required("started", started);
    map.required("seed", seed);
    map.required("compiler", compiler);
    map.required("generated", isGenerated);
    map.required("reached", reached);
    map.required("kept", kept);
    map.required("dropped", dropped);
    map.optional("files", files);
  }

  /// When it was written, and when its run began, in microseconds since 1970.
  int64_t time = 0, started = 0;
  uint64_t seed = 0;
  std::string compiler;
  /// Otherwise it is of mutants. Each kind is guided by its own lines alone.
  bool isGenerated = false;
  std::vector<ReachedLines> reached;
  /// The names of the inputs that reached those lines, and of the inputs of
  /// another build that reach nothing new on this one.
  std::vector<std::string> kept, dropped;
  /// How many lines with code each file has. A build's first record has them.
  std::map<std::string, uint64_t> files;
};

struct BuildCoverage {
  std::string build;
  /// There is at least one, and the earliest comes first.
  std::vector<CoverageRecord> records;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_COVERAGE_H
