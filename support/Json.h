/// JSON as structs. A struct names each of its keys once, in a method that
/// serves both reading and writing:
///
///   struct Hello {
///     void mapJson(auto &map) { map.required("version", version); }
///     std::string version;
///   };
///
/// Reading fails if a required key is absent or any key has the wrong type, so
/// a misspelt key is an error and never a silent default. Keys that the struct
/// does not name are left alone, since later releases may add them.

#ifndef TRI_REDUCE_SUPPORT_JSON_H
#define TRI_REDUCE_SUPPORT_JSON_H

#include "support/Error.h"
#include "support/Files.h"

#include "llvm/Support/JSON.h"

namespace trireduce {

namespace json = llvm::json;

/// Returns `text` as a JSON string, with any bytes that are not UTF-8 replaced.
inline json::Value jsonText(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

inline json::Value jsonTextOrNull(StringRef text) {
  return text.empty() ? json::Value(nullptr) : jsonText(text);
}

inline json::Value jsonTexts(ArrayRef<std::string> texts) {
  json::Array array;
  for (const std::string &text : texts)
    array.push_back(jsonText(text));
  return array;
}

/// The argument of `mapJson` while a struct is read.
class JsonReader {
public:
  JsonReader(const json::Value &value, json::Path path)
      : mapper(value, path), isValid(mapper) {}

  void required(llvm::StringLiteral key, auto &field) {
    isValid = isValid && mapper.map(key, field);
  }
  /// The field keeps its default if the key is absent.
  void optional(llvm::StringLiteral key, auto &field) {
    isValid = isValid && mapper.mapOptional(key, field);
  }
  bool succeeded() const { return isValid; }

private:
  json::ObjectMapper mapper;
  bool isValid;
};

template <typename T>
concept JsonStruct =
    requires(T value, JsonReader reader) { value.mapJson(reader); };

/// The argument of `mapJson` while a struct is written.
class JsonWriter {
public:
  /// An empty `std::optional` is written as null.
  void required(llvm::StringLiteral key, const auto &field) {
    object[key] = valueOf(field);
  }
  void optional(llvm::StringLiteral key, const auto &field) {
    required(key, field);
  }
  /// An empty `std::optional` is left out.
  template <typename T>
  void optional(llvm::StringLiteral key, const std::optional<T> &field) {
    if (field)
      required(key, *field);
  }

  template <typename T>
  static json::Value valueOf(const T &field) {
    if constexpr (JsonStruct<T>) {
      JsonWriter writer;
      T(field).mapJson(writer);
      return std::move(writer.object);
    } else {
      return field;
    }
  }
  static json::Value valueOf(const std::string &text) { return jsonText(text); }
  template <typename T>
  static json::Value valueOf(const std::optional<T> &field) {
    return field ? valueOf(*field) : nullptr;
  }
  template <typename T>
  static json::Value valueOf(const std::vector<T> &elements) {
    json::Array array;
    for (const T &element : elements)
      array.push_back(valueOf(element));
    return array;
  }
  template <typename T>
  static json::Value valueOf(const std::map<std::string, T> &entries) {
    json::Object object;
    for (const auto &[key, value] : entries)
      object[key] = valueOf(value);
    return object;
  }

private:
  json::Object object;
};

} // namespace trireduce

namespace llvm::json {

/// Lets `ObjectMapper` read our structs, also within lists and maps.
template <trireduce::JsonStruct T>
bool fromJSON(const Value &value, T &result, Path path) {
  trireduce::JsonReader reader(value, path);
  result.mapJson(reader);
  return reader.succeeded();
}

} // namespace llvm::json

namespace trireduce {

json::Value toJson(const JsonStruct auto &value) {
  return JsonWriter::valueOf(value);
}

/// Parses `text`, unless it is nested so deeply that LLVM's recursive parser
/// could overflow the stack.
Expected<json::Value> parseJson(StringRef text);

/// Reads a struct. The error names the key that is absent or mistyped.
template <JsonStruct T>
Expected<T> fromJson(const json::Value &value) {
  T result;
  json::Path::Root root;
  if (!fromJSON(value, result, root))
    return root.getError();
  return result;
}

template <JsonStruct T>
Expected<T> parseJsonAs(StringRef text) {
  auto value = parseJson(text);
  if (!value)
    return value.takeError();
  return fromJson<T>(*value);
}

template <JsonStruct T>
Expected<T> readJsonAs(StringRef path) {
  auto text = readFile(path);
  return text ? parseJsonAs<T>(*text) : text.takeError();
}

/// Returns `value` on one line, or with each level indented by `indent`.
std::string formatJson(const json::Value &value, unsigned indent = 0);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_JSON_H
