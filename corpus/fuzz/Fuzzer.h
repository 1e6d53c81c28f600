#ifndef TRI_REDUCE_CORPUS_FUZZ_FUZZER_H
#define TRI_REDUCE_CORPUS_FUZZ_FUZZER_H

#include "corpus/fuzz/Strategy.h"

#include <mutex>

namespace trireduce {

/// Mutates seeds, and runs the mutants through real pipelines. Any thread may
/// call it.
class Fuzzer {
public:
  struct Settings {
    /// For TTIR with no pipeline. With none, a spread of AMD's and NVIDIA's is
    /// used.
    std::vector<std::string> targets;
    std::vector<std::string> compileOptions;
    /// This breaks what passes rely on, so what it finds may be no bug.
    bool shufflesPasses = false;
    Limits limits;
    /// If it is set, it runs each mutant that compiles.
    Detector *detector = nullptr;
    /// The detector runs lowered code, so the default targets are only those
    /// that the emulator knows.
    bool isEmulated = false;
  };

  using Failures = std::vector<std::pair<Reproducer, Failure>>;

  Fuzzer(Compiler &compiler, Settings settings)
      : compiler(compiler), settings(std::move(settings)) {}

  /// Adds a seed whose pipeline, if it has one, the compiler can run. Fails
  /// unless the compiler reads its IR.
  Error addSeed(const Reproducer &seed);

  /// Returns whether `input` descends from one of the seeds.
  bool canStartFrom(const KeptInput &input) const;

  /// Takes `start`, or else a seed, through a series of mutations, each on top
  /// of the last one that passed, and was compared if there is a detector. It
  /// depends only on the seeds, the settings, `start` and `random`.
  Round run(const Random &random, const std::optional<Reach> &start,
            const Breakpoints *breakpoints, Failures &failures);

private:
  struct Series;

  const Reproducer &pickSeed(Random &random) const;
  CompileSettings settingsFor(const Reproducer &seed, Random &random) const;
  Expected<Pipeline> pipelineFor(const Reproducer &seed,
                                 const CompileSettings &chosen);
  Error mutate(Series &series);
  /// Returns whether later mutations may build on `mutant`. `asRun` is the form
  /// of it that the detector gets.
  Expected<bool> test(const Reproducer &mutant, const Reproducer &asRun,
                      Reach reach, Series &series);

  Compiler &compiler;
  const Settings settings;
  /// Their IR is in generic form.
  std::vector<Reproducer> seeds;
  /// The index of each, by a hash of it.
  std::map<std::string, size_t> ancestors;
  std::mutex mutex;
  std::map<std::string, Pipeline> stages;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_FUZZER_H
