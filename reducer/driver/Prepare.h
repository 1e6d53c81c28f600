#ifndef TRI_REDUCE_REDUCER_DRIVER_PREPARE_H
#define TRI_REDUCE_REDUCER_DRIVER_PREPARE_H

#include "pipeline/backends/CompilerCache.h"
#include "reducer/driver/Load.h"

namespace trireduce {

/// A test case, fitted to the compiler and the oracle that will take it.
struct PreparedCase {
  /// Warns of each way in which it differs from what was given.
  void warnOfDifferences(Observer &observer) const;

  const ExtractedReproducer *source = nullptr;
  Compiler *compiler = nullptr;
  const OracleKind *oracle = nullptr;
  TestCase testCase;
  ResolvedPipeline resolved;
  /// Its passes may act outside the IR, so replaying it needs consent.
  bool hasSideEffect = false;
  /// The launch file beside the input, if the oracle does not run it.
  std::string skippedLaunch;
};

/// Turns the reproducers of one input into test cases. Each reproducer gets the
/// compiler, the oracle and the settings that it came with, where the request
/// does not say otherwise. The arguments have to outlive it.
class Preparer {
public:
  Preparer(const LoadedInput &loaded, const CompilerChoice &choice,
           const Setup &setup, CompilerCache &compilers, Observer &observer)
      : loaded(loaded), choice(choice), setup(setup), compilers(compilers),
        observer(observer) {}

  /// Prepares the first of the input's choices that fails, or else one that
  /// passes. It is an error if none fails and some cannot be replayed.
  Expected<PreparedCase> prepareFailing();
  /// Prepares the first choice for a script of the user's, which may run passes
  /// that our compiler lacks.
  Expected<PreparedCase> prepareForScript();
  /// Prepares the first choice to be run as it is, without its passes.
  Expected<PreparedCase> prepareToRun();

  /// Returns `extracted` with the requested pipeline and settings. Where passes
  /// are still lacking, it gets the compiler's own stages; only then is the
  /// compiler started.
  Expected<Reproducer> withWholePipeline(const ExtractedReproducer &extracted);
  Expected<Compiler &> compilerFor(const ExtractedReproducer &extracted);
  /// Returns the compiler that was started last, or null.
  const Compiler *latestCompiler() const { return latest; }

  /// Gives a case the launch that is requested, or else the one that it came
  /// with, if any. A case that is run has it already.
  Error addLaunch(PreparedCase &prepared) const;

  DetectorContext contextFor(const PreparedCase &prepared) const;
  /// Runs a prepared case once under its oracle.
  Expected<Failure> detect(const PreparedCase &prepared) const;

private:
  Expected<PreparedCase> prepare(const ExtractedReproducer &extracted);
  Expected<PreparedCase> announced(Expected<PreparedCase> prepared) const;
  const OracleKind &oracleOf(const ExtractedReproducer &extracted) const;
  CompileSettings settingsOf(const ExtractedReproducer &extracted) const;
  Expected<Reproducer> asRequested(const ExtractedReproducer &extracted) const;
  /// Returns the path of the launch file beside the input, or an empty string.
  std::string findLaunchFile(const TestCase &testCase) const;
  bool trustsPipelineOf(const ExtractedReproducer &extracted) const;
  Error checkWritten(const ExtractedReproducer &extracted) const;
  Error checkParsed(PreparedCase &prepared) const;
  Error noTarget(const Reproducer &reproducer) const;

  const LoadedInput &loaded;
  const CompilerChoice &choice;
  const Setup &setup;
  CompilerCache &compilers;
  Observer &observer;
  Compiler *latest = nullptr;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_PREPARE_H
