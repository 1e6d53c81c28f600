/// Implements `tri-reduce status`, `mark` and `merge`, which need no compiler.

#include "tools/CommonFlags.h"
#include "tools/Describe.h"
#include "tools/Subcommands.h"

namespace trireduce {
namespace {

/// A command that makes one call on a store, and prints its buckets.
class StoreSubcommand : public Subcommand {
public:
  void addFlags(Flags &flags, Console &console) override {
    addArguments(flags);
    addJson(flags, console);
    addStore(flags, request, failsOnNews).required();
  }

  Expected<ExitCode> run(Console &console) override {
    if (Error error = console.reserveOutputs(request.pages()))
      return error;
    auto summary = call(request, console);
    if (!summary)
      return summary.takeError();
    printStore(console, *summary);
    return marksReported() ? reportNews(console, *summary, failsOnNews)
                           : exitCodeFor(*summary, failsOnNews);
  }

private:
  virtual void addArguments(Flags & /*flags*/) {}
  virtual Expected<StoreSummary> call(const StoreRequest &store,
                                      Observer &observer) const = 0;
  /// A command that only shows the news leaves it news.
  virtual bool marksReported() const { return false; }

  StoreRequest request;
  bool failsOnNews = false;
};

class StatusSubcommand : public StoreSubcommand {
  Expected<StoreSummary> call(const StoreRequest &store,
                              Observer &observer) const override {
    return showStore(store, observer);
  }
};

class MarkSubcommand : public StoreSubcommand {
  void addArguments(Flags &flags) override {
    flags.add("BUCKET", bucket, "Its id").required();
    flags.add("URL", url, "Its issue").required();
  }
  Expected<StoreSummary> call(const StoreRequest &store,
                              Observer &observer) const override {
    return markBucket(store, bucket, url, observer);
  }

  std::string bucket, url;
};

class MergeSubcommand : public StoreSubcommand {
  void addArguments(Flags &flags) override {
    flags.add("SOURCE", sources, "The stores to add").required();
  }
  Expected<StoreSummary> call(const StoreRequest &store,
                              Observer &observer) const override {
    return mergeStores(store, sources, observer);
  }
  bool marksReported() const override { return true; }

  std::vector<std::string> sources;
};

} // namespace

std::unique_ptr<Subcommand> createStatusSubcommand() {
  return std::make_unique<StatusSubcommand>();
}

std::unique_ptr<Subcommand> createMarkSubcommand() {
  return std::make_unique<MarkSubcommand>();
}

std::unique_ptr<Subcommand> createMergeSubcommand() {
  return std::make_unique<MergeSubcommand>();
}

} // namespace trireduce
