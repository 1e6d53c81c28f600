#ifndef TRI_REDUCE_ORACLES_ORACLE_H
#define TRI_REDUCE_ORACLES_ORACLE_H

#include "oracles/failure/Failure.h"
#include "pipeline/Reproducer.h"
#include "pipeline/ir/Module.h"

#include <functional>

namespace trireduce {

struct Verdict {
  /// The candidate verifies, and shows what is being reduced.
  bool interesting = false;
  /// What the compiler did, interesting or not.
  Failure failure;
  /// The time that the compiler or script took for one run.
  double seconds = 0;
  /// If a hang is being reduced and this run was slow but did end: the share of
  /// the time limit that it took.
  double nearMiss = 0;
};

/// Says that a verdict is no longer wanted. Whatever comes back is ignored.
using Cancelled = std::function<bool()>;

/// Decides which candidates are interesting. Several threads call it at once.
class Oracle {
public:
  virtual ~Oracle() = default;

  /// One trial, as cheaply as is safe.
  virtual Expected<Verdict> judge(const Reproducer &candidate,
                                  const Cancelled &cancelled) = 0;

  /// Judges a result as a user will run it: as written, in a new process.
  virtual Expected<Verdict> confirm(const Reproducer &result,
                                    const Cancelled &cancelled) = 0;

  /// After `confirm` has refused what `judge` accepted: makes trials more like
  /// a confirmation. False if they cannot be.
  virtual bool tighten() { return false; }

  /// After a search that had near misses: makes trials accept a little more.
  /// False if they cannot.
  virtual bool loosen() { return false; }

  /// Tells it which verdict the search now builds on.
  virtual void adopt(const Verdict & /*verdict*/) {}

  /// Whether it runs the IR, so that a lost value cannot become just any
  /// argument.
  virtual bool runsCandidates() const { return false; }

  /// Adds to the IR what else is to be reduced with it.
  virtual void annotate(ir::Module & /*module*/) const {}

  /// `best` without that, which it keeps for `confirm`.
  virtual Expected<Reproducer> settle(const Reproducer &best) { return best; }

  /// The time limit of a trial, in seconds.
  virtual double timeLimit() const = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_ORACLE_H
