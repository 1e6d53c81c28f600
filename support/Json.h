#ifndef TRI_REDUCE_SUPPORT_JSON_H
#define TRI_REDUCE_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace trireduce {

namespace json = llvm::json;

/// `text` as a JSON string, with any bytes that are not UTF-8 replaced.
inline json::Value jsonText(llvm::StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

inline json::Value jsonTextOrNull(llvm::StringRef text) {
  return text.empty() ? json::Value(nullptr) : jsonText(text);
}

inline json::Value jsonTexts(llvm::ArrayRef<std::string> texts) {
  json::Array array;
  for (const std::string &text : texts)
    array.push_back(jsonText(text));
  return array;
}

/// Nothing unless `text` is JSON with few brackets. LLVM's parser recurses.
inline std::optional<json::Value> parseJson(llvm::StringRef text) {
  if (text.count('[') + text.count('{') > 4000)
    return std::nullopt;
  return llvm::expectedToOptional(json::parse(text));
}

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_JSON_H
