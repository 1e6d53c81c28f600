#include "corpus/fuzz/Guide.h"

#include "pipeline/backends/Discovery.h"

namespace trireduce {

Expected<Guide>
Guide::open(FuzzRun &run, const Compiler::Info &compiler, bool isGenerated,
            llvm::function_ref<bool(const KeptInput &)> isUsable) {
  auto table = LineTable::open(compiler.library, lineTableFolder());
  if (!table)
    return table.takeError();
  Guide guide(run.intake->store);
  if (Error error = run.compilers.buildOf(compiler).moveInto(guide.build))
    return error;
  guide.unwritten = {.started = run.started,
                     .seed = run.settings.setup.seed,
                     .compiler = compiler.name,
                     .isGenerated = isGenerated};
  guide.indexLines(*table);
  std::vector<BuildCoverage> builds = run.earlierCoverage;
  for (BuildCoverage &one : builds)
    std::erase_if(one.records, [&](const CoverageRecord &record) {
      return record.isGenerated != isGenerated;
    });
  guide.load(builds, isUsable, run.observer);
  return guide;
}

void Guide::indexLines(const LineTable &table) {
  std::vector<uint32_t> addresses =
      table.statements([](const SourceLine &) { return true; });
  auto lineAt = [&](uint32_t address) {
    SourceLine line = table.lineAt(address).value_or(SourceLine());
    return std::pair<StringRef, uint64_t>(line.file, line.line);
  };
  std::map<std::pair<StringRef, uint64_t>, uint32_t> indices;
  for (uint32_t address : addresses)
    indices[lineAt(address)];
  for (auto &[line, index] : indices) {
    index = lines.size();
    lines.emplace_back(line.first, line.second);
    ++unwritten.files[lines.back().first];
  }
  for (uint32_t address : addresses)
    statements.emplace_back(address, indices[lineAt(address)]);
  isReached.resize(lines.size());
}

bool Guide::reach(size_t line) {
  if (isReached[line])
    return false;
  isReached[line] = true;
  ++reachedCount;
  plan.reset();
  return true;
}

void Guide::load(ArrayRef<BuildCoverage> builds,
                 llvm::function_ref<bool(const KeptInput &)> isUsable,
                 Observer &observer) {
  std::set<std::string> known;
  auto read = [&](const std::string &name) -> std::optional<KeptInput> {
    if (!known.insert(name).second)
      return std::nullopt;
    auto input = store.readKeptInput(name);
    if (!input)
      observer.onWarning(takeReport(input.takeError()).message);
    return input && isUsable(*input) ? std::optional(*input) : std::nullopt;
  };
  const auto *own = std::ranges::find(builds, build, &BuildCoverage::build);
  for (const CoverageRecord &record : own == builds.end()
                                          ? ArrayRef<CoverageRecord>()
                                          : ArrayRef(own->records)) {
    if (!record.files.empty())
      unwritten.files.clear();
    for (const ReachedLines &some : record.reached)
      for (uint64_t number : some.lines)
        if (auto line =
                std::ranges::lower_bound(lines, Line(some.file, number));
            line != lines.end() && *line == Line(some.file, number))
          reach(line - lines.begin());
    known.insert(record.dropped.begin(), record.dropped.end());
    for (const std::string &name : record.kept)
      if (std::optional<KeptInput> input = read(name))
        inputs.push_back(std::move(*input));
  }
  auto before = llvm::find_if(llvm::reverse(builds), [&](const auto &other) {
    return other.build != build && !other.records.empty();
  });
  if (before == builds.rend())
    return;
  for (const CoverageRecord &record : before->records)
    for (const std::string &name : record.kept)
      if (std::optional<KeptInput> input = read(name))
        inherited.push_back({.input = std::move(*input), .name = name});
}

Expected<std::shared_ptr<const BreakpointPlan>> Guide::breakpoints() {
  if (plan)
    return plan;
  std::vector<uint32_t> addresses;
  for (auto [address, line] : statements)
    if (!isReached[line])
      addresses.push_back(address);
  auto made = BreakpointPlan::forCoverage(addresses);
  if (!made)
    return made.takeError();
  return plan = std::make_shared<BreakpointPlan>(std::move(*made));
}

const KeptInput *Guide::pick(Random &random) const {
  if (inputs.empty())
    return nullptr;
  // The early ones were kept for lines that any input reaches.
  size_t first = random.below(inputs.size());
  return &inputs[std::max(first, random.below(inputs.size()))];
}

std::optional<Reach> Guide::takeInherited() {
  if (inherited.empty())
    return std::nullopt;
  Reach next = std::move(inherited.front());
  inherited.pop_front();
  return next;
}

Error Guide::add(const Reach &reached) {
  bool isNew = false;
  for (const auto &[pass, addresses] : reached.statements)
    for (uint32_t address : addresses) {
      auto statement =
          std::ranges::lower_bound(statements, std::pair(address, 0U));
      if (statement == statements.end() || !reach(statement->second))
        continue;
      isNew = true;
      const auto &[file, number] = lines[statement->second];
      auto some =
          llvm::find_if(unwritten.reached, [&](const ReachedLines &one) {
            return one.file == file && one.pass == pass;
          });
      if (some == unwritten.reached.end())
        some = unwritten.reached.insert(some, {file, pass});
      some->lines.push_back(number);
    }
  if (!isNew) {
    if (!reached.name.empty())
      unwritten.dropped.push_back(reached.name);
    return Error::success();
  }
  inputs.push_back(reached.input);
  return store.addKeptInput(reached.input)
      .moveInto(unwritten.kept.emplace_back());
}

Error Guide::flush() {
  if (std::exchange(hasWritten, true) && unwritten.kept.empty() &&
      unwritten.dropped.empty())
    return Error::success();
  unwritten.time = Event::now("", {}).time;
  Error error = store.addCoverage(build, unwritten);
  unwritten.reached.clear();
  unwritten.kept.clear();
  unwritten.dropped.clear();
  unwritten.files.clear();
  return error;
}

} // namespace trireduce
