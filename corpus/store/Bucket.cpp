#include "corpus/store/Bucket.h"

#include <ctime>

namespace trireduce {
namespace {

using FirstTimes = std::map<std::string, int64_t>;

void note(FirstTimes &times, const std::string &name, int64_t time) {
  if (name.empty())
    return;
  int64_t &first = times.try_emplace(name, time).first->second;
  first = std::min(first, time);
}

std::vector<std::string> inOrderOfTime(const FirstTimes &times) {
  std::vector<std::string> names;
  for (const auto &[name, time] : times)
    names.push_back(name);
  std::ranges::stable_sort(
      names, {}, [&](const std::string &name) { return times.at(name); });
  return names;
}

/// Earlier releases recorded only the path.
const std::string &originOf(const Seen &seen) {
  return seen.where.origin.empty() ? seen.path : seen.where.origin;
}

/// Earlier releases told a mutant only by its path.
bool isMutant(const Seen &seen) {
  return seen.where.fuzzed ? !seen.where.fuzzed->isGenerated
                           : StringRef(seen.path).starts_with("fuzz --seed ");
}

} // namespace

void Bucket::noteResult(const std::string &compiler, const std::string &result,
                        int64_t time) {
  auto &latest = versions[compiler];
  latest = std::max(latest, std::pair(time, result));
}

void Bucket::add(const Event &event) {
  int64_t time = event.time;
  auto sizeOf = [](const Reduced &one) {
    return std::tuple(one.size(), one.bytes, one.folder);
  };
  if (const auto *seen = std::get_if<Seen>(&event.what)) {
    if (count++ == 0 || time < firstSeen) {
      first = *seen;
      firstSeen = time;
    }
    lastSeen = std::max(lastSeen, time);
    mutants += isMutant(*seen) ? 1 : 0;
    ++days[formatTime(time).substr(0, 10)];
    note(kernels, seen->where.kernel, time);
    note(tests, seen->where.test, time);
    note(targets, seen->where.target, time);
    if (seen->result)
      noteResult(seen->compiler.value_or(""), *seen->result, time);
    // Another input that passes says nothing of the bucket's own reproducer.
    if (seen->result == "fails")
      history.add(time, {seen->compiler.value_or(""), seen->build.value_or("")},
                  /*passes=*/false);
  } else if (const auto *checked = std::get_if<Checked>(&event.what)) {
    noteResult(checked->compiler, checked->result, time);
    bool passes = checked->result == "passes";
    if (!checked->leavesState && (passes || checked->result == "fails"))
      history.add(time, {checked->compiler, checked->build}, passes);
  } else if (const auto *other = std::get_if<Reduced>(&event.what);
             other && (!reduced || sizeOf(*other) < sizeOf(*reduced))) {
    reduced = *other;
  } else if (const auto *script = std::get_if<Scripted>(&event.what);
             script &&
             (!scripted || std::tie(script->tokens, script->folder) <
                               std::tie(scripted->tokens, scripted->folder))) {
    scripted = *script;
  } else if (const auto *told = std::get_if<Explained>(&event.what);
             told && (!explained || told->folder < explained->folder)) {
    explained = *told;
  } else if (const auto *trigger = std::get_if<Triggered>(&event.what)) {
    std::pair noted(time, trigger->features);
    auto &known = triggers.try_emplace(trigger->signature, noted).first->second;
    known = std::min(known, noted);
  } else if (const auto *marked = std::get_if<Marked>(&event.what);
             marked && time > lastMarked) {
    lastMarked = time;
    url = marked->url;
  } else if (std::holds_alternative<Reported>(event.what)) {
    lastReported = std::max(lastReported, time);
  }
}

Bucket::State Bucket::state() const {
  if (history.isFixed())
    return State::Fixed;
  if (history.lastFixed() > lastMarked)
    return State::Regressed;
  return url.empty() ? State::New : State::Known;
}

std::optional<Bucket::State>
Bucket::stateOn(const std::string &compiler) const {
  auto latest = versions.find(compiler);
  StringRef result =
      latest == versions.end() ? StringRef() : latest->second.second;
  if (history.isOpenOn(compiler))
    return state();
  if (result == "fails")
    return url.empty() ? State::New : State::Known;
  return result == "passes" ? std::optional(State::Fixed) : std::nullopt;
}

bool Bucket::isNews() const {
  return state() == State::New ? lastReported == 0
                               : state() == State::Regressed &&
                                     lastReported < history.lastFixed();
}

int Bucket::rank() const {
  StringRef kind = first.kind;
  return kind.empty() || kind == "frontend-exception"  ? 3
         : kind == "pass-failure" || kind == "codegen" ? 2
         : kind == "hang" || kind == "out-of-memory"   ? 1
                                                       : 0;
}

std::string Bucket::headline() const {
  StringRef pass = first.pass;
  return (pass.empty() ? "" : pass.str() + ": ") +
         replaceAll(first.cause, "\n", " / ");
}

std::vector<std::pair<StringRef, std::string>> Bucket::whereabouts() const {
  std::vector<std::pair<StringRef, std::string>> parts;
  for (const auto &[label, times] :
       {std::pair<StringRef, const FirstTimes *>("kernel", &kernels),
        {"test", &tests},
        {"target", &targets}})
    if (!times->empty())
      parts.emplace_back(
          label,
          inOrderOfTime(*times)[0] +
              (times->size() > 1
                   ? " and " + std::to_string(times->size() - 1) + " more"
                   : ""));
  parts.emplace_back("origin", originOf(first));
  if (isIrOnly())
    parts.emplace_back("reached", "only from IR");
  return parts;
}

json::Object Bucket::toJson() const {
  json::Object byVersion, states, byDay;
  for (const auto &[name, latest] : versions) {
    byVersion[name] = latest.second;
    if (std::optional<State> there = stateOn(name))
      states[name] = nameOf(*there);
  }
  auto earliest = [](const FirstTimes &times) {
    return jsonTextOrNull(times.empty() ? "" : inOrderOfTime(times)[0]);
  };
  for (const auto &[day, sightings] : days)
    byDay[day] = sightings;
  std::string folder = reduced ? reduced->folder : "",
              reported = explained  ? explained->folder
                         : scripted ? scripted->folder
                                    : folder;
  const std::optional<FuzzOrigin> &fuzzed = first.where.fuzzed;
  return json::Object{
      {"id", id},
      {"aliases", json::Array(aliases)},
      {"state", nameOf(state())},
      {"url", jsonTextOrNull(url)},
      {"count", count},
      {"first_seen", formatTime(firstSeen)},
      {"last_seen", formatTime(lastSeen)},
      {"versions", std::move(byVersion)},
      {"states", std::move(states)},
      {"kernel", earliest(kernels)},
      {"kernels", jsonTexts(inOrderOfTime(kernels))},
      {"test", earliest(tests)},
      {"tests", jsonTexts(inOrderOfTime(tests))},
      {"target", earliest(targets)},
      {"targets", jsonTexts(inOrderOfTime(targets))},
      {"origin", jsonTextOrNull(originOf(first))},
      {"seed", fuzzed ? json::Value(fuzzed->seed) : nullptr},
      {"round", fuzzed ? json::Value(fuzzed->round) : nullptr},
      {"ir_only", isIrOnly()},
      {"explanation", jsonTextOrNull(explained ? explained->path() : "")},
      {"days", std::move(byDay)},
      {"reproducer",
       jsonTextOrNull(folder.empty() ? "" : folder + "/reproducer.mlir")},
      {"python", jsonTextOrNull(scripted ? scripted->path() : "")},
      {"report",
       jsonTextOrNull(reported.empty() ? "" : reported + "/report.md")},
      {"ops", reduced ? json::Value(reduced->ops) : nullptr},
      {"stage", jsonTextOrNull(first.stage)},
      {"kind", jsonTextOrNull(first.kind)},
      {"pass", jsonTextOrNull(first.pass)},
      {"cause", jsonTextOrNull(first.cause)},
      {"path", jsonTextOrNull(first.path)}};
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
