#ifndef TRI_REDUCE_REDUCER_EXPLAIN_WATCHEDCOMPILER_H
#define TRI_REDUCE_REDUCER_EXPLAIN_WATCHEDCOMPILER_H

#include "pipeline/Compiler.h"

namespace trireduce {

/// Gives every run of a compiler's passes the same `RewriteWatch`, so that any
/// oracle can judge what they do without some of their rewrites. Only one
/// thread may use it.
class WatchedCompiler : public Compiler {
public:
  WatchedCompiler(Compiler &watched, RewriteWatch watch)
      : watch(std::move(watch)), watched(watched) {}

  const Info &info() const override { return watched.info(); }

  Expected<BuiltPipeline> build(StringRef pipeline,
                                const Reproducer &context) override {
    return watched.build(pipeline, context);
  }

  /// It is a `Rejection` if the compiler ran its passes unwatched.
  Expected<Outcome> run(const Job &job, const Limits &limits) override;

  Expected<Reproducer> remainingStages(const Reproducer &start) override {
    return watched.remainingStages(start);
  }

  RewriteWatch watch;

private:
  Compiler &watched;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_WATCHEDCOMPILER_H
