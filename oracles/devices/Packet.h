#ifndef TRI_REDUCE_ORACLES_DEVICES_PACKET_H
#define TRI_REDUCE_ORACLES_DEVICES_PACKET_H

#include "support/Json.h"

namespace trireduce {

/// What goes to a process that runs kernels, and what comes back: a line of
/// JSON with the keys of `Header` and the size of each blob, then the blobs.
template <JsonStruct Header>
struct Packet {
  std::string encode() const {
    Line line{header};
    for (const std::string &blob : blobs)
      line.sizes.push_back(blob.size());
    std::string bytes = formatJson(toJson(line)) + "\n";
    for (const std::string &blob : blobs)
      bytes += blob;
    return bytes;
  }

  static Expected<Packet> decode(StringRef bytes) {
    auto [text, rest] = bytes.split('\n');
    auto line = parseJsonAs<Line>(text);
    if (!line)
      return line.takeError();
    Packet packet{std::move(line->header)};
    for (uint64_t size : line->sizes) {
      if (size > rest.size())
        return badInput("it is cut off");
      packet.blobs.push_back(rest.take_front(size).str());
      rest = rest.drop_front(size);
    }
    return packet;
  }

  Header header;
  std::vector<std::string> blobs;

private:
  struct Line {
    void mapJson(auto &map) {
      header.mapJson(map);
      map.required("sizes", sizes);
    }

    Header header;
    std::vector<uint64_t> sizes;
  };
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_PACKET_H
