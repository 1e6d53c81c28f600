#ifndef TRI_REDUCE_CORPUS_FUZZ_FUZZER_H
#define TRI_REDUCE_CORPUS_FUZZ_FUZZER_H

#include "oracles/Detector.h"

#include <mutex>

namespace trireduce {

class Random;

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
    uint64_t seed = 0;
    Limits limits;
    /// If it is set, it runs each mutant that compiles.
    Detector *detector = nullptr;
    /// The detector runs lowered code, so the default targets are only those
    /// that the emulator knows.
    bool isEmulated = false;
  };

  struct Round {
    uint64_t number = 0;
    /// Mutants, and those of them that verify.
    size_t made = 0, valid = 0;
    std::vector<std::pair<Reproducer, Failure>> failures;
    /// For each mutant that compiles but cannot be run and compared, why not.
    std::vector<std::string> uncompared;
    /// Why it could not run at all.
    std::optional<ErrorReport> error;
  };

  Fuzzer(Compiler &compiler, Settings settings)
      : compiler(compiler), settings(std::move(settings)) {}

  /// Adds a seed whose pipeline, if it has one, the compiler can run. Fails
  /// unless the compiler reads its IR.
  Error addSeed(const Reproducer &seed);

  /// Takes one seed through a series of mutations, each on top of the last one
  /// that passed, and was compared if there is a detector. It depends only on
  /// the seeds, the settings and `number`.
  Round run(uint64_t number);

private:
  CompileSettings settingsFor(const Reproducer &seed, Random &random) const;
  Expected<Pipeline> pipelineFor(const Reproducer &seed,
                                 const CompileSettings &chosen);
  Error mutate(Random &random, Round &round);
  /// `asRun` is the form of the mutant that the detector gets.
  Expected<Failure> test(const Reproducer &mutant, const Reproducer &asRun,
                         Round &round);

  Compiler &compiler;
  const Settings settings;
  /// Their IR is in generic form.
  std::vector<Reproducer> seeds;
  std::mutex mutex;
  std::map<std::string, Pipeline> stages;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_FUZZER_H
