/// tri_rewrites.py does the same for Triton, whose MLIR has no headers at hand.

#include "pipeline/worker/RewriteWatcher.h"

#include "pipeline/worker/Protocol.h"

#include "llvm/Support/SaveAndRestore.h"
#include "mlir/IR/Action.h"
#include "mlir/Pass/Pass.h"

#include <cstdlib>

using namespace mlir;
using trireduce::protocol::recordMark;

namespace {

void record(const Twine &text) {
  llvm::errs() << (Twine(recordMark) + text + "\n").str();
}

std::string patternOf(const tracing::Action &action) {
  std::string text;
  llvm::raw_string_ostream os(text);
  action.print(os);
  return StringRef(text).split("pattern: ").second.str();
}

void show(Operation *op, const OpPrintingFlags &flags = {}) {
  op->print(llvm::outs(), flags);
  (llvm::outs() << recordMark).flush();
}

class Watcher {
public:
  Watcher(Operation *root, trireduce::RewriteRequest request)
      : root(root), request(std::move(request)) {}

  void operator()(function_ref<void()> proceed, const tracing::Action &action) {
    if (action.getTag() == PassExecutionAction::tag) {
      StringRef pass = static_cast<const PassExecutionAction &>(action)
                           .getPass()
                           .getArgument();
      llvm::SaveAndRestore within(isInPass, isInPass || pass == request.pass);
      proceed();
    } else if (action.getTag() == "apply-pattern" && isInPass) {
      rewrite(proceed, action);
    } else {
      proceed();
    }
  }

private:
  void rewrite(function_ref<void()> proceed, const tracing::Action &action) {
    uint64_t number = ++count;
    bool isSkipped = number > request.limit.value_or(number) ||
                     (!request.skippedPattern.empty() &&
                      patternOf(action) == request.skippedPattern);
    if (number == request.shown) {
      llvm::outs() << patternOf(action) << recordMark;
      show(
          cast<Operation *>(action.getContextIRUnits()[0]),
          OpPrintingFlags().printGenericOpForm().skipRegions().useLocalScope());
      show(root);
      if (!isSkipped) {
        proceed();
        show(root);
      }
      std::_Exit(0);
    }
    if (isSkipped)
      return;
    record("rewrite " + Twine(number));
    proceed();
    record("rewritten");
  }

  Operation *root;
  trireduce::RewriteRequest request;
  bool isInPass = request.pass.empty();
  uint64_t count = 0;
};

} // namespace

bool trireduce::fromJSON(const llvm::json::Value &value,
                         RewriteRequest &request, llvm::json::Path path) {
  llvm::json::ObjectMapper map(value, path);
  return map && map.map("pass", request.pass) &&
         map.map("limit", request.limit) &&
         map.map("skipped", request.skippedPattern) &&
         map.map("shown", request.shown);
}

void trireduce::watchRewrites(Operation *root, const RewriteRequest &request) {
  root->getContext()->registerActionHandler(Watcher(root, request));
  record("watch");
}
