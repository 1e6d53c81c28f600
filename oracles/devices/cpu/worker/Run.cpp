#include "oracles/devices/cpu/worker/Run.h"

#include <cfenv>

namespace trireduce::worker {

Run *Run::current = nullptr;

void Run::each(Exchange &exchange, llvm::function_ref<void()> prepare,
               llvm::function_ref<void()> body,
               llvm::function_ref<void()> collect) {
  CpuReply &reply = exchange.reply.header;
  for (auto [index, variation] :
       llvm::enumerate(exchange.request.header.variations)) {
    if (reply.fault)
      break;
    constexpr std::array roundings = {FE_DOWNWARD, FE_TONEAREST, FE_UPWARD};
    auto run = std::make_unique<Run>(exchange);
    current = run.get();
    run->isFirst = index == 0;
    run->variation = static_cast<Variation>(variation);
    prepare();
    std::fesetround(roundings.at(1 + run->rounding()));
    reply.ranToEnd = run->start(body);
    std::fesetround(FE_TONEAREST);
    collect();
    exchange.reply.blobs.push_back(std::move(run->printed));
    if (run->isFirst)
      reply.steps = run->steps;
    // A race may show in only one order.
    for (auto &[kind, event] : run->undefined)
      if (run->isFirst || kind == abi::race)
        reply.undefined.try_emplace(kind.str(), std::move(event));
  }
}

/// Compiled code has no unwind tables, so no exception can pass through it.
bool Run::start(llvm::function_ref<void()> body) {
  if (setjmp(escape) != 0)
    return false;
  body();
  return true;
}

void Run::stop() { std::longjmp(escape, 1); }

void Run::fault(RunEvent event) {
  if (isVaried())
    event.detail += ", in another valid order or rounding";
  if (std::optional<RunEvent> &first = exchange.reply.header.fault; !first)
    first = std::move(event);
}

void Run::noteUndefined(StringRef kind,
                        llvm::function_ref<RunEvent()> describe) {
  if (!undefined.contains(kind))
    undefined[kind] = describe();
}

void Run::print(StringRef text) {
  constexpr size_t maxPrinted = 16 << 20;
  printed += text.take_front(maxPrinted - printed.size());
}

void Run::tick() {
  int64_t maxSteps = current->exchange.request.header.maxSteps;
  if (++current->steps <= maxSteps)
    return;
  current->fault({endlessRun.str(),
                  "after " + std::to_string(maxSteps) + " steps of loops"});
  current->stop();
}

} // namespace trireduce::worker
