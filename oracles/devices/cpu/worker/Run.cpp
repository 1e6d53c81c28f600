#include "oracles/devices/cpu/worker/Run.h"

#include <cfenv>

namespace trireduce::worker {

Run *Run::current = nullptr;

void Run::each(Exchange &exchange, llvm::function_ref<void()> prepare,
               llvm::function_ref<void()> body,
               llvm::function_ref<void()> collect) {
  CpuReply &reply = exchange.reply.header;
  for (bool isVaried : {false, true}) {
    if (reply.fault || (isVaried && !exchange.request.header.isReference))
      break;
    auto run = std::make_unique<Run>(exchange);
    current = run.get();
    run->isVaried = isVaried;
    prepare();
    std::fesetround(isVaried ? FE_UPWARD : FE_TONEAREST);
    run->start(body);
    std::fesetround(FE_TONEAREST);
    collect();
    exchange.reply.blobs.push_back(std::move(run->printed));
    if (isVaried)
      break;
    reply.steps = run->steps;
    for (auto &[kind, event] : run->undefined)
      reply.undefined[kind.str()] = std::move(event);
  }
}

/// Compiled code has no unwind tables, so no exception can pass through it.
void Run::start(llvm::function_ref<void()> body) {
  if (setjmp(escape) == 0)
    body();
}

void Run::stop() { std::longjmp(escape, 1); }

RunEvent Run::eventAt(int64_t site, StringRef kind, std::string detail) const {
  const std::vector<compiler::Site> &sites = exchange.kernel.sites;
  if (site < 0 || site >= std::ssize(sites))
    return {kind.str(), std::move(detail)};
  return {kind.str(), std::move(detail), sites[site].op, sites[site].location};
}

void Run::fault(StringRef kind, int64_t site, const std::string &detail) {
  exchange.reply.header.fault = eventAt(
      site, kind,
      detail + (isVaried ? ", in another valid order or rounding" : ""));
}

void Run::noteUndefined(StringRef kind, StringRef what, int64_t site,
                        llvm::function_ref<std::string()> detail) {
  if (!undefined.contains(kind))
    undefined[kind] = eventAt(site, what, detail());
}

void Run::print(StringRef text) {
  constexpr size_t maxPrinted = 16 << 20;
  printed += text.take_front(maxPrinted - printed.size());
}

void Run::tick() {
  int64_t maxSteps = current->exchange.request.header.maxSteps;
  if (++current->steps <= maxSteps)
    return;
  current->fault(endlessRun, -1,
                 "after " + std::to_string(maxSteps) + " steps of loops");
  current->stop();
}

} // namespace trireduce::worker
