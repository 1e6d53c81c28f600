/// Stand-ins whose every answer a test chooses, for behaviour that no real
/// compiler shows on demand: flakiness, timing, and workers that cannot start.

#ifndef TRI_REDUCE_TESTS_SCRIPTED_H
#define TRI_REDUCE_TESTS_SCRIPTED_H

#include "oracles/Detector.h"
#include "tests/Testing.h"

#include <csignal>
#include <mutex>

namespace trireduce {

/// Returns the outcome of a run that dies in `pass`.
inline Outcome crashIn(const std::string &pass, int signal = SIGSEGV) {
  return {.end = Outcome::End::Died,
          .started = true,
          .passes = {pass},
          .signal = signal};
}

/// Returns the outcome of a run whose input does not verify.
inline Outcome invalidInput() {
  return {.end = Outcome::End::Failed, .messages = "error: it is malformed\n"};
}

inline Outcome printed(std::string text) {
  return {.started = true, .output = std::move(text)};
}

inline TestCase testCaseOf(std::string ir, StringRef pipeline = "p") {
  return {{std::move(ir), must(Pipeline::parse(pipeline))}};
}

class ScriptedCompiler : public Compiler {
public:
  using Script = std::function<Expected<Outcome>(const Job &, const Limits &)>;

  explicit ScriptedCompiler(Script script) : script(std::move(script)) {}

  const Info &info() const override { return about; }
  Expected<BuiltPipeline> build(StringRef pipeline,
                                const Reproducer & /*context*/) override {
    return BuiltPipeline{true, pipeline.str()};
  }
  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    std::scoped_lock lock(mutex);
    isolations.push_back(job.isolation);
    return script(job, limits);
  }

  /// Returns the isolation of each run since the last call.
  std::vector<Isolation> takeRuns() { return std::exchange(isolations, {}); }

  Script script;

private:
  const Info about{.name = "scripted"};
  std::mutex mutex;
  std::vector<Isolation> isolations;
};

class RecordingObserver : public Observer {
public:
  void onProgress(const Twine &line) override { add(progress, line); }
  void onWarning(const Twine &line) override { add(warnings, line); }
  void onDetail(const Twine &line) override { add(details, line); }
  bool wantsDetails() const override { return true; }

  std::vector<std::string> progress, warnings, details;

private:
  void add(std::vector<std::string> &lines, const Twine &line) {
    std::scoped_lock lock(mutex);
    lines.push_back(line.str());
  }

  std::mutex mutex;
};

} // namespace trireduce

#endif // TRI_REDUCE_TESTS_SCRIPTED_H
