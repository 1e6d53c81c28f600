#ifndef TRI_REDUCE_CORPUS_STORE_UNREAD_H
#define TRI_REDUCE_CORPUS_STORE_UNREAD_H

#include "support/Json.h"
#include "support/Observer.h"

namespace trireduce {

/// Something that a run was given, and could not read or replay.
struct Unread {
  json::Object toJson() const {
    return json::Object{{"path", jsonText(path)},
                        {"reason", jsonText(reason)},
                        {"exit_code", static_cast<int>(code)}};
  }

  std::string path;
  /// A sentence that names it too.
  std::string reason;
  /// It is `Success` unless a failure may have been missed.
  ExitCode code = ExitCode::Success;
};

/// Collects what a run has not read, and warns of each as it comes.
class UnreadList {
public:
  explicit UnreadList(Observer &observer) : observer(observer) {}

  void add(Unread unread) {
    observer.onWarning(unread.reason);
    entries.push_back(std::move(unread));
  }
  void add(StringRef path, Error error) {
    ErrorReport why = takeReport(std::move(error));
    add({path.str(), why.message, why.code});
  }

  std::vector<Unread> entries;

private:
  Observer &observer;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_UNREAD_H
