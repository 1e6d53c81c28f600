#ifndef TRI_REDUCE_REDUCER_IR_SPELLING_H
#define TRI_REDUCE_REDUCER_IR_SPELLING_H

#include "reducer/ir/Translator.h"

#include <set>

namespace trireduce {

/// The layouts of an input that the compiler does not print as they were
/// written.
///
/// Triton's parser skips a parameter that it does not know. So IR that was
/// written for a later release loses that parameter when it is printed, and the
/// result would no longer be valid on the release that has the fix.
class Spelling {
public:
  static Expected<Spelling> learn(StringRef input, Translator &translator);

  /// Returns `ir`, as the compiler printed it, with those layouts as the input
  /// had them.
  std::string restore(std::string ir) const;

  /// Returns the parameters that the compiler skipped.
  const std::set<std::string> &skipped() const { return skippedParameters; }

private:
  /// It maps each printed layout to the written one.
  std::map<std::string, std::string> written;
  std::set<std::string> skippedParameters;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_SPELLING_H
