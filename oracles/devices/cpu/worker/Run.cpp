#include "oracles/devices/cpu/worker/Run.h"

#include <cfenv>

namespace trireduce::worker {

Run *Run::current = nullptr;

void Run::each(const Packet &request, Packet &reply,
               llvm::function_ref<void()> prepare,
               llvm::function_ref<void()> body,
               llvm::function_ref<void()> collect) {
  for (int64_t round = 0;
       round <= request.number("reference") && !reply.fields.get("fault");
       ++round) {
    auto run = std::make_unique<Run>();
    current = run.get();
    run->isVaried = round > 0;
    run->maxSteps = request.number("steps");
    prepare();
    std::fesetround(run->isVaried ? FE_UPWARD : FE_TONEAREST);
    run->start(body);
    std::fesetround(FE_TONEAREST);
    collect();
    reply.blobs.push_back(std::move(run->printed));
    if (!run->isVaried) {
      reply.fields["steps"] = run->steps;
      reply.fields["undefined"] = std::move(run->undefined);
    }
    if (!run->firstFault.empty())
      reply.fields["fault"] = std::move(run->firstFault);
  }
}

/// Compiled code has no unwind tables, so no exception can pass through it.
void Run::start(llvm::function_ref<void()> body) {
  if (setjmp(escape) == 0)
    body();
}

void Run::stop() { std::longjmp(escape, 1); }

void Run::fault(StringRef kind, int64_t site, const std::string &detail) {
  firstFault = json::Object{
      {"kind", kind.str()},
      {"site", site},
      {"detail",
       jsonText(detail +
                (isVaried ? ", in another valid order or rounding" : ""))}};
}

void Run::noteUndefined(StringRef kind, StringRef what, int64_t site,
                        llvm::function_ref<std::string()> detail) {
  if (!undefined.get(kind))
    undefined[kind] = json::Object{
        {"kind", what.str()}, {"site", site}, {"detail", jsonText(detail())}};
}

void Run::print(StringRef text) {
  constexpr size_t maxPrinted = 16 << 20;
  printed += text.take_front(maxPrinted - printed.size());
}

void Run::tick() {
  if (++current->steps <= current->maxSteps)
    return;
  current->fault("endless", -1,
                 "after " + std::to_string(current->maxSteps) +
                     " steps of loops");
  current->stop();
}

} // namespace trireduce::worker
