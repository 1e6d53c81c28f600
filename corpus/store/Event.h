/// What a store records. The keys are those of format 1, which docs/nightly.md
/// describes, so none of them may change.

#ifndef TRI_REDUCE_CORPUS_STORE_EVENT_H
#define TRI_REDUCE_CORPUS_STORE_EVENT_H

#include "support/Json.h"

#include <variant>

namespace trireduce {

/// The bucket of the inputs that show no failure.
constexpr StringRef noBucket = "none";

/// The round of the fuzzer that made an input.
struct FuzzOrigin {
  void mapJson(auto &map) {
    map.required("seed", seed);
    map.required("round", round);
    map.required("generated", isGenerated);
  }

  uint64_t seed = 0, round = 0;
  /// Otherwise it is a mutant of IR.
  bool isGenerated = false;
};

/// Where a failure was met. Each field is empty if it is not known.
struct Whereabouts {
  void mapJson(auto &map) {
    map.optional("kernel", kernel);
    map.optional("test", test);
    map.optional("target", target);
    map.optional("origin", origin);
    map.optional("fuzz", fuzzed);
  }

  std::string kernel, test, target;
  /// A file and its line, a command, or a round of the fuzzer.
  std::string origin;
  std::optional<FuzzOrigin> fuzzed;
};

/// An input was put into the bucket.
struct Seen {
  static constexpr StringRef type = "seen";
  void mapJson(auto &map) {
    map.required("path", path);
    map.required("stage", stage);
    map.required("kind", kind);
    map.required("pass", pass);
    map.required("cause", cause);
    map.optional("compiler", compiler);
    map.optional("build", build);
    map.optional("result", result);
    map.optional("former", formerBucket);
    map.optional("alias", alias);
    where.mapJson(map);
  }

  std::string path, stage, kind, pass, cause;
  /// These are set if it was replayed. Earlier releases recorded no build.
  std::optional<std::string> compiler, build, result;
  /// The bucket that earlier releases gave this failure, if that was another.
  std::optional<std::string> formerBucket;
  /// The bucket that its log gives, if the replay shows the same failure and
  /// gives another.
  std::optional<std::string> alias;
  Whereabouts where;
};

/// All the work on an input is done. This is no event of a bucket.
struct Examined {
  void mapJson(auto &map) {
    map.required("tritons", tritons);
    map.required("others", others);
    map.required("sightings", sightings);
    map.optional("cut_short", cutShortAt);
  }

  /// The builds that its Triton IR was replayed on, and those for its other IR.
  std::vector<std::string> tritons, others;
  /// The keys of its sightings.
  std::vector<std::string> sightings;
  /// The limit in seconds that cut a reduction short, if one did.
  std::optional<double> cutShortAt;
};

/// An input of the bucket was reduced.
struct Reduced {
  static constexpr StringRef type = "reduced";
  void mapJson(auto &map) {
    map.required("folder", folder);
    map.required("passes", passes);
    map.required("ops", ops);
    map.required("bytes", bytes);
    map.required("stopped_early", stoppedEarly);
    map.required("failure", failureBucket);
    map.required("pass", pass);
    map.optional("flaky", isFlaky);
    map.optional("megabytes", megabytes);
    map.optional("oracle", oracle);
    map.optional("target", target);
    map.optional("compile_options", compileOptions);
    map.optional("environment", environment);
    map.optional("unregistered", allowsUnregistered);
    map.required("timeout", timeout);
  }

  /// It has no ops if only its passes could be reduced.
  bool isFinished() const { return ops > 0 && !stoppedEarly; }
  /// Returns a value that is lower for the better of two reductions.
  auto size() const { return std::tuple(ops == 0, passes, ops, stoppedEarly); }

  /// The path within the store that holds the reproducer and the report.
  std::string folder;
  uint64_t passes = 0, ops = 0, bytes = 0;
  bool stoppedEarly = false;

  /// The fields from here on tell a recheck how to replay it, and what to
  /// expect.
  std::string failureBucket, pass;
  bool isFlaky = false;
  uint64_t megabytes = 0;
  /// An empty name stands for the default oracle. For the emulator, `onDevice`
  /// and the device follow the name. A release that lacks that device then
  /// knows no such oracle, and does not run the case on the CPU, where it would
  /// pass.
  static constexpr StringRef onDevice = " on ";
  std::string oracle, target;
  std::vector<std::string> compileOptions;
  std::map<std::string, std::string> environment;
  bool allowsUnregistered = false;
  std::optional<double> timeout;
};

/// A kernel of the bucket was reduced to a script.
struct Scripted {
  static constexpr StringRef type = "scripted";
  void mapJson(auto &map) {
    map.required("folder", folder);
    map.required("tokens", tokens);
    map.optional("whole", isWhole);
  }
  std::string path() const { return folder + "/reproducer.py"; }

  /// The path within the store that holds the script and its report.
  std::string folder;
  uint64_t tokens = 0;
  /// It is not reduced at all, and `tokens` counts its bytes.
  bool isWhole = false;
};

/// The bucket's reproducer was explained.
struct Explained {
  static constexpr StringRef type = "explained";
  void mapJson(auto &map) { map.required("folder", folder); }
  std::string path() const { return folder + "/explanation.txt"; }

  /// The path within the store that holds the explanation, and a report that
  /// includes it.
  std::string folder;
};

/// Generated kernels that fail with this signature belong to the bucket.
struct Triggered {
  static constexpr StringRef type = "triggered";
  void mapJson(auto &map) {
    map.required("signature", signature);
    map.required("features", features);
  }

  std::string signature;
  /// The features of the generator that the smallest such kernel has.
  std::vector<std::string> features;
};

/// A reduction of the bucket has this form. Buckets that share one are joined.
struct Formed {
  static constexpr StringRef type = "formed";
  void mapJson(auto &map) { map.required("form", form); }

  std::string form;
};

/// The bucket was given an issue.
struct Marked {
  static constexpr StringRef type = "marked";
  void mapJson(auto &map) { map.required("url", url); }

  std::string url;
};

/// The bucket's reproducer was replayed, or an input that is counted already.
struct Checked {
  static constexpr StringRef type = "checked";
  void mapJson(auto &map) {
    map.required("compiler", compiler);
    map.required("result", result);
    map.optional("build", build);
    map.optional("aside", leavesState);
  }

  /// Earlier releases recorded no build.
  std::string compiler, result, build;
  /// It goes into the table by version, but does not change the bucket's state.
  bool leavesState = false;
};

/// The user has been told that the bucket is new or regressed.
struct Reported {
  static constexpr StringRef type = "reported";
  void mapJson(auto & /*map*/) {}
};

/// A later release may add types, which this one passes over.
struct UnknownEvent {
  static constexpr StringRef type = "";
  void mapJson(auto & /*map*/) {}
};

/// One thing that is known of a bucket.
struct Event {
  using What = std::variant<UnknownEvent, Seen, Reduced, Scripted, Explained,
                            Triggered, Formed, Marked, Checked, Reported>;

  static Event now(StringRef bucket, What what);
  /// Fails unless `text` is an event that is safe to use.
  static Expected<Event> parse(StringRef text);
  std::string str() const;
  StringRef type() const;

  std::string bucket;
  /// It counts microseconds since 1970.
  int64_t time = 0;
  What what;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_EVENT_H
