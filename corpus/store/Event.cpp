#include "corpus/store/Event.h"

#include "support/Regex.h"

#include <chrono>

namespace trireduce {
namespace {

/// The keys that every event has.
struct Header {
  void mapJson(auto &map) {
    map.required("type", type);
    map.required("bucket", bucket);
    map.required("time", time);
  }

  std::string type, bucket;
  int64_t time = 0;
};

template <typename What>
struct Whole {
  void mapJson(auto &map) {
    header.mapJson(map);
    what.mapJson(map);
  }

  Header header;
  What what;
};

/// Reads `value` as the alternative of `Event::What` that has this type.
template <size_t index = std::variant_size_v<Event::What> - 1>
Expected<Event::What> readWhat(StringRef type, const json::Value &value) {
  using What = std::variant_alternative_t<index, Event::What>;
  if constexpr (index > 0)
    if (type != What::type)
      return readWhat<index - 1>(type, value);
  return fromJson<What>(value);
}

} // namespace

Event Event::now(StringRef bucket, What what) {
  using namespace std::chrono;
  return {bucket.str(),
          duration_cast<microseconds>(system_clock::now().time_since_epoch())
              .count(),
          std::move(what)};
}

Expected<Event> Event::parse(StringRef text) {
  // Ids and folders become paths, and a store may come from anyone.
  static const Regex id = R"(^[\w-]+$)", folder = R"(^buckets/[\w-]+/\w+$)";
  auto value = parseJson(text);
  auto header = value ? fromJson<Header>(*value) : value.takeError();
  auto what = header ? readWhat(header->type, *value) : header.takeError();
  if (!what)
    return what.takeError();
  const auto *reduced = std::get_if<Reduced>(&*what);
  const auto *scripted = std::get_if<Scripted>(&*what);
  const auto *explained = std::get_if<Explained>(&*what);
  if (!id.matches(header->bucket) || header->time <= 0 ||
      (reduced && !folder.matches(reduced->folder)) ||
      (scripted && !folder.matches(scripted->folder)) ||
      (explained && !folder.matches(explained->folder)))
    return badInput("its bucket, folder or time is not valid");
  return Event{header->bucket, header->time, std::move(*what)};
}

StringRef Event::type() const {
  return std::visit([](const auto &one) { return one.type; }, what);
}

std::string Event::str() const {
  return std::visit(
      [&]<typename T>(const T &one) {
        return formatJson(toJson(Whole<T>{{type().str(), bucket, time}, one}),
                          /*indent=*/2) +
               "\n";
      },
      what);
}

} // namespace trireduce
