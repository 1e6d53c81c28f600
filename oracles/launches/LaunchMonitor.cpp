#include "oracles/launches/LaunchMonitor.h"

#include "support/Interrupt.h"

namespace trireduce {
namespace {

/// When launches are only run, one may take this long, and all together the
/// second. A user who captures a crash should not wait for a model to train.
constexpr double secondsForOne = 2, secondsForAll = 20;

/// A program has at most this many processes that launch at once.
constexpr unsigned maxProcesses = 256;

int64_t now() {
  return std::chrono::nanoseconds(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

/// Returns a text that is equal for launches that differ only in their tensors.
std::string repeatKeyOf(const ProgramRequest &request) {
  std::string key =
      request.hash + formatJson(JsonWriter::valueOf(request.grid));
  for (const ProgramArgument &argument : request.arguments)
    if (argument.integer)
      key += std::to_string(*argument.integer) + ",";
  return key;
}

std::vector<std::string> testsOf(const ProgramRequest &request) {
  return request.test.empty() ? std::vector<std::string>()
                              : std::vector{request.test};
}

std::optional<Compilation> compilationOf(const ProgramRequest &request,
                                         StringRef folder) {
  // A kernel whose compilation was not seen simply has none.
  return llvm::expectedToOptional(Journal::readCompiled(folder, request.hash));
}

} // namespace

Expected<std::unique_ptr<LaunchMonitor>>
LaunchMonitor::create(Settings settings, CompilerCache &compilers,
                      Observer &observer) {
  auto checker = LaunchChecker::create(compilers, settings.jobs);
  if (!checker)
    return checker.takeError();
  return std::make_unique<LaunchMonitor>(std::move(settings),
                                         std::move(*checker), observer);
}

LaunchMonitor::LaunchMonitor(Settings settings,
                             std::unique_ptr<LaunchChecker> checker,
                             Observer &observer)
    : settings(std::move(settings)), checker(std::move(checker)),
      observer(observer), threads(llvm::hardware_concurrency(maxProcesses)) {}

void LaunchMonitor::serve(std::unique_ptr<ProgramChannel> connected) {
  std::shared_ptr<ProgramChannel> channel = std::move(connected);
  {
    std::scoped_lock lock(channelsMutex);
    channels.push_back(channel);
  }
  threads.async([this, channel] {
    Error error = unlessInterrupted(converse(*channel));
    channel->hangUp();
    std::scoped_lock lock(channelsMutex);
    std::erase(channels, channel);
    if (error)
      failure = takeReport(std::move(error));
  });
}

void LaunchMonitor::hangUp() {
  isOver = true;
  {
    std::scoped_lock lock(channelsMutex);
    for (const std::shared_ptr<ProgramChannel> &channel : channels)
      channel->hangUp();
  }
  threads.wait();
}

Error LaunchMonitor::finish(StringRef folder) {
  hangUp();
  if (failure && settings.checks)
    return failure->toError();
  if (failure)
    observer.onWarning("launches could not be run: " + failure->message);
  if (!settings.keepsUnlaunched)
    return Error::success();
  auto hashes = CompiledKernel::list(folder);
  if (!hashes)
    return hashes.takeError();
  for (const std::string &hash : *hashes) {
    if (launchedHashes.contains(hash))
      continue;
    auto kernel = CompiledKernel::read(folder, hash);
    if (kernel)
      ledger.unlaunched.push_back(std::move(*kernel));
    else
      ledger.addUnchecked("a kernel", toString(kernel.takeError()), "", 0);
  }
  return Error::success();
}

Error LaunchMonitor::converse(ProgramChannel &channel) {
  Process process{channel};
  while (true) {
    auto message = channel.receive();
    auto request =
        message ? fromJson<ProgramRequest>(*message) : message.takeError();
    if (!request)
      return request.takeError();
    auto report = [&] {
      std::scoped_lock lock(mutex);
      return settings.report ? settings.report(*request, channel.folder)
                             : json::Value(json::Object());
    };
    auto result =
        request->op == "report" ? report() : launch(process, *request);
    if (!result)
      return result.takeError();
    if (Error error = channel.send(
            json::Object{{"op", "done"}, {"result", std::move(*result)}}))
      return error;
  }
}

void LaunchMonitor::noteMistake(const ProgramRequest &request,
                                StringRef folder) {
  const LaunchMistake &mistake = *request.mistake;
  Finding finding{.kind = "launch",
                  .kernel = request.kernel,
                  .failure = {.message = mistake.message},
                  .location = mistake.location,
                  .argument = mistake.argument,
                  .resource = mistake.resource,
                  .tests = testsOf(request),
                  .time = now()};
  // Only this kind of mistake is mended by compiling the kernel differently.
  if (mistake.resource)
    finding.compilation = compilationOf(request, folder);
  if (mistake.raised.empty())
    ledger.add(std::move(finding));
  else
    ledger.refusals.push_back({std::move(finding), mistake});
}

std::optional<LaunchVerdict>
LaunchMonitor::screen(const ProgramRequest &request, StringRef folder,
                      bool checks, bool &compares) {
  std::scoped_lock lock(mutex);
  ++ledger.launches;
  ledger.kernels.insert(request.kernel);
  launchedHashes.insert(request.hash);
  if (constexpr double interval = 2;
      settings.checks && stopwatch.seconds() > progressShownAt + interval) {
    progressShownAt = stopwatch.seconds();
    observer.onProgress("Checking launch " + Twine(ledger.launches) + ": " +
                        request.kernel);
  }
  if (request.mistake) {
    noteMistake(request, folder);
    return LaunchVerdict{.hasResults = true};
  }
  if (!request.obstacle.empty())
    return LaunchVerdict{.uncheckedBecause = request.obstacle};
  if (!checks &&
      (secondsSpent > secondsForAll || slowHashes.contains(request.hash)))
    return LaunchVerdict{.uncheckedBecause =
                             "it would take too long on the CPU"};
  compares = checks;
  if (!settings.repeats ||
      ++repeatCounts[repeatKeyOf(request)] <= *settings.repeats)
    return std::nullopt;
  ++ledger.repeats;
  compares = false;
  // The stand-in GPU has no results but the reference's.
  return request.isOnGpu ? std::optional(LaunchVerdict()) : std::nullopt;
}

void LaunchMonitor::record(Process &process, const ProgramRequest &request,
                           LaunchVerdict &verdict) {
  if (std::exchange(process.test, request.test) != request.test)
    process.skipped.clear();
  std::optional<Finding> &finding = verdict.finding;
  if (finding && finding->blame == Finding::Blame::Kernel &&
      (!settings.checks || !process.skipped.empty())) {
    std::string what = "it has a " + finding->kind + " (" +
                       finding->failure.message + ", " +
                       finding->failure.detail + ")";
    if (settings.checks)
      verdict.uncheckedBecause = what + ", but it follows a launch of " +
                                 process.skipped + " that could not be run";
    else if (!verdict.hasResults)
      verdict.uncheckedBecause = what;
    verdict.stopsProgram = false;
    finding.reset();
  }
  if (!verdict.hasResults && !verdict.stopsProgram && !request.isOnGpu &&
      process.skipped.empty())
    process.skipped = request.kernel;
  if (verdict.isTimedOut)
    slowHashes.insert(request.hash);
  if (!verdict.uncheckedBecause.empty())
    ledger.addUnchecked(request.kernel, verdict.uncheckedBecause, request.test);
  if (settings.checks && !verdict.warning.empty() &&
      warnings.insert(request.kernel).second)
    observer.onWarning(request.kernel +
                       " has undefined behaviour: " + verdict.warning);
  if (!finding)
    return;
  finding->tests = testsOf(request);
  finding->time = now();
  if (!ledger.has(*finding))
    finding->compilation = compilationOf(request, process.channel.folder);
  if (ledger.add(*finding))
    observer.onProgress("Found in " + request.kernel + ": " +
                        finding->headline());
}

Expected<json::Value> LaunchMonitor::launch(Process &process,
                                            const ProgramRequest &request) {
  Stopwatch running;
  LaunchChecker::Settings how{settings.limits, settings.device};
  StringRef folder = process.channel.folder;
  std::optional<Compilation> compilation =
      settings.endsWith ? compilationOf(request, folder) : std::nullopt;
  bool isLast = compilation && settings.endsWith(*compilation),
       checks = settings.checks && (isLast || !settings.endsWith);
  std::optional<LaunchVerdict> verdict =
      screen(request, folder, checks, how.compares);
  if (!checks)
    how.limits.seconds = secondsForOne;
  how.limits.cancelled = [this] { return isOver || wasInterrupted(); };
  how.isNew = [this](const Finding &finding) {
    std::scoped_lock lock(mutex);
    return settings.checks && !ledger.has(finding);
  };
  Error error =
      verdict ? Error::success()
              : checker->check(process.channel, request, how).moveInto(verdict);
  std::scoped_lock lock(mutex);
  secondsSpent += running.seconds();
  if (error) {
    ledger.addUnchecked(request.kernel, "it was cut short", request.test);
    return error;
  }
  record(process, request, *verdict);
  if (isLast && !sawLastLaunch.exchange(true)) {
    lastLaunch = verdict;
    if (request.mistake)
      lastLaunch->uncheckedBecause = request.mistake->message;
  }
  if (!verdict->stopsProgram)
    return json::Object();
  const Finding &finding = *verdict->finding;
  return json::Object{
      {"error",
       jsonText(request.kernel + ": " + finding.headline() +
                (finding.location.empty() ? "" : ", at " + finding.location))}};
}

} // namespace trireduce
