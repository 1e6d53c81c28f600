#include "corpus/store/Bucket.h"

#include <chrono>
#include <ctime>

namespace trireduce {

Event Event::now(StringRef type, StringRef bucket, json::Object fields) {
  using namespace std::chrono;
  fields["type"] = type.str();
  fields["bucket"] = bucket.str();
  fields["time"] =
      duration_cast<microseconds>(system_clock::now().time_since_epoch())
          .count();
  return {std::move(fields)};
}

void Bucket::add(const Event &event) {
  StringRef type = event.text("type"), result = event.text("result");
  int64_t time = event.time();
  auto sizeOf = [](const Event &one) {
    return std::tuple(one.number("passes"), one.number("ops"),
                      one.flag("stopped_early"), one.number("bytes"),
                      one.text("folder"));
  };
  if (type == "seen") {
    if (count++ == 0 || time < first.time())
      first = event;
    lastSeen = std::max(lastSeen, time);
    ++days[formatTime(time).substr(0, 10)];
  } else if (type == "reduced" &&
             (!isReduced() || sizeOf(event) < sizeOf(reduced))) {
    reduced = event;
  } else if (type == "marked" && time > lastMarked) {
    lastMarked = time;
    url = event.text("url");
  } else if (type == "reported") {
    lastReported = std::max(lastReported, time);
  }
  if (result.empty())
    return;
  auto &version = versions[event.text("compiler").str()];
  version = std::max(version, std::pair(time, result.str()));
  if (event.flag("aside"))
    return;
  if (result == "fails")
    lastFailed = std::max(lastFailed, time);
  // Another input that passes says nothing of the bucket's own reproducer.
  else if (result == "passes" && type == "checked")
    lastPassed = std::max(lastPassed, time);
}

Bucket::State Bucket::state() const {
  if (lastPassed > lastFailed)
    return State::Fixed;
  if (lastPassed > lastMarked)
    return State::Regressed;
  return url.empty() ? State::New : State::Known;
}

bool Bucket::isNews() const {
  return state() == State::New
             ? lastReported == 0
             : state() == State::Regressed && lastReported < lastPassed;
}

int Bucket::rank() const {
  StringRef kind = first.text("kind");
  return kind.empty()                                  ? 3
         : kind == "pass-failure" || kind == "codegen" ? 2
         : kind == "hang" || kind == "out-of-memory"   ? 1
                                                       : 0;
}

std::string Bucket::headline() const {
  StringRef pass = first.text("pass");
  return (pass.empty() ? "" : pass.str() + ": ") +
         replaceAll(first.text("cause"), "\n", " / ");
}

json::Object Bucket::toJson() const {
  json::Object byVersion, byDay;
  for (const auto &[name, latest] : versions)
    byVersion[name] = latest.second;
  for (const auto &[day, sightings] : days)
    byDay[day] = sightings;
  std::string folder = reduced.text("folder").str();
  json::Object object{
      {"id", id},
      {"aliases", json::Array(aliases)},
      {"state", nameOf(state())},
      {"url", jsonTextOrNull(url)},
      {"count", count},
      {"first_seen", formatTime(first.time())},
      {"last_seen", formatTime(lastSeen)},
      {"versions", std::move(byVersion)},
      {"days", std::move(byDay)},
      {"reproducer",
       jsonTextOrNull(folder.empty() ? "" : folder + "/reproducer.mlir")},
      {"report", jsonTextOrNull(folder.empty() ? "" : folder + "/report.md")},
      {"ops", folder.empty() ? json::Value(nullptr) : reduced.number("ops")}};
  for (const char *key : {"stage", "kind", "pass", "cause", "path"})
    object[key] = jsonTextOrNull(first.text(key));
  return object;
}

StringRef nameOf(Bucket::State state) {
  constexpr std::array<StringRef, 4> names = {"new", "known", "fixed",
                                              "regressed"};
  return names[static_cast<size_t>(state)];
}

std::string formatTime(int64_t microseconds) {
  time_t seconds = microseconds / 1000000;
  tm parts = {};
  std::array<char, 40> text = {};
  strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts));
  return text.data();
}

} // namespace trireduce
