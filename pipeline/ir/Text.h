#ifndef TRI_REDUCE_PIPELINE_IR_TEXT_H
#define TRI_REDUCE_PIPELINE_IR_TEXT_H

#include "support/Strings.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <string_view>

namespace trireduce::ir {

/// A name, type, attribute or location, as the compiler printed it. It is
/// immutable, and cheap to copy, compare and hash.
class Text {
public:
  Text() = default;
  Text(StringRef text) : body(text.empty() ? nullptr : new Body(text)) {}
  Text(const std::string &text) : Text(StringRef(text)) {}
  Text(const char *text) : Text(StringRef(text)) {}

  StringRef str() const { return body ? StringRef(body->text) : ""; }
  bool empty() const { return !body; }
  size_t hash() const { return body ? body->hash : 0; }

  bool operator==(const Text &other) const {
    return body == other.body ||
           (hash() == other.hash() && str() == other.str());
  }

  struct Hash {
    size_t operator()(const Text &text) const { return text.hash(); }
  };

private:
  struct Body : llvm::RefCountedBase<Body> {
    explicit Body(StringRef text)
        : text(text), hash(std::hash<std::string_view>()(text)) {}
    std::string text;
    size_t hash;
  };

  llvm::IntrusiveRefCntPtr<const Body> body;
};

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_TEXT_H
