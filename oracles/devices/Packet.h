#ifndef TRI_REDUCE_ORACLES_DEVICES_PACKET_H
#define TRI_REDUCE_ORACLES_DEVICES_PACKET_H

#include "support/Json.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {

/// What goes to a process that runs kernels, and what comes back: a line of
/// JSON, and then raw bytes.
struct Packet {
  std::string encode() const {
    json::Object header = fields;
    json::Array sizes;
    for (const std::string &blob : blobs)
      sizes.push_back(blob.size());
    header["sizes"] = std::move(sizes);
    std::string bytes = llvm::formatv("{0}\n", json::Value(std::move(header)));
    for (const std::string &blob : blobs)
      bytes += blob;
    return bytes;
  }

  /// One with nothing in it, if `bytes` are no packet.
  static Packet decode(llvm::StringRef bytes) {
    auto [line, rest] = bytes.split('\n');
    auto header = llvm::expectedToOptional(json::parse(line));
    Packet packet;
    if (header && header->getAsObject())
      packet.fields = std::move(*header->getAsObject());
    for (int64_t size : packet.numbers("sizes")) {
      packet.blobs.push_back(rest.take_front(size).str());
      rest = rest.substr(size);
    }
    return packet;
  }

  int64_t number(llvm::StringRef key) const {
    return fields.getInteger(key).value_or(0);
  }
  llvm::StringRef text(llvm::StringRef key) const {
    return fields.getString(key).value_or("");
  }
  std::vector<int64_t> numbers(llvm::StringRef key) const {
    return list<int64_t>(key);
  }
  std::vector<std::string> texts(llvm::StringRef key) const {
    return list<std::string>(key);
  }

  json::Object fields;
  std::vector<std::string> blobs;

private:
  template <typename T>
  std::vector<T> list(llvm::StringRef key) const {
    std::vector<T> values;
    json::Path::Root root;
    if (const json::Value *array = fields.get(key))
      json::fromJSON(*array, values, root);
    return values;
  }
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_PACKET_H
