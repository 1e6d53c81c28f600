/// Compiles a kernel or a `main` for the host, and runs it. Each request is a
/// `Packet` on stdin, and its reply is one on stdout.

#include "oracles/devices/cpu/compiler/Compile.h"
#include "oracles/devices/cpu/compiler/Refusals.h"
#include "oracles/devices/cpu/worker/HostCode.h"
#include "oracles/devices/cpu/worker/OpList.h"
#include "oracles/devices/cpu/worker/Run.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/worker/Serve.h"
#include "support/Watch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <cfenv>
#include <list>

using namespace trireduce;
using worker::HostCode;

namespace {

/// A kernel that has been compiled. Optimizing takes far longer than most runs,
/// so it is done only once the kernel has proved to be worth it.
struct CachedKernel {
  llvm::XXH128_hash_t hash;
  compiler::HostKernel lowered;
  HostCode plain;
  std::optional<HostCode> optimized;
  double secondsToCompile = 0, secondsRun = 0;
};

/// The run that is under way has taken `seconds` for a share of its instances.
bool isWorthOptimizing(const CachedKernel &kernel, double seconds,
                       double share) {
  // The first instances are slow for other reasons, such as page faults.
  constexpr double costOfOptimizing = 5, warmUp = 0.02;
  double remaining =
      seconds > warmUp && share > 0 ? seconds / share - seconds : 0;
  return kernel.secondsRun + remaining >
         costOfOptimizing * kernel.secondsToCompile;
}

class Server {
public:
  explicit Server(int socket) : socket(socket) {}

  /// Fails if there is no request to answer.
  llvm::Error answer() {
    auto input = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
    if (!input)
      return llvm::errorCodeToError(input.getError());
    worker::Exchange exchange{.ask = [this](const CpuQuestion &question) {
      return askProgram(socket, toJson(question));
    }};
    if (llvm::Error error = Packet<CpuRequest>::decode((*input)->getBuffer())
                                .moveInto(exchange.request))
      return error;
    if (llvm::Error error = exchange.request.header.isKernel
                                ? runKernel(exchange)
                                : runMain(exchange))
      exchange.reply.header.refusal = llvm::toString(std::move(error));
    llvm::outs() << exchange.reply.encode();
    llvm::outs().flush();
    return llvm::Error::success();
  }

private:
  static llvm::Error runMain(worker::Exchange &exchange) {
    auto code = HostCode::compile(exchange.request.blobs.at(0),
                                  exchange.request.header.variations.size() > 1
                                      ? HostCode::Kind::ReferenceMain
                                      : HostCode::Kind::Main);
    if (code)
      worker::runProgram(code->lookUp("triSetUp"), code->entry, exchange);
    return code.takeError();
  }

  /// Makes the kernel with this IR the first of `kernels`.
  llvm::Error findOrCompile(StringRef text, size_t capacity) {
    llvm::XXH128_hash_t hash =
        llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
    if (auto known = std::ranges::find(kernels, hash, &CachedKernel::hash);
        known != kernels.end()) {
      kernels.splice(kernels.begin(), kernels, known);
      return llvm::Error::success();
    }
    Stopwatch stopwatch;
    auto module = ir::parse(text);
    auto lowered = module ? compiler::lowerToHost(*module) : module.takeError();
    auto code = lowered
                    ? HostCode::compile(lowered->mlir, HostCode::Kind::Kernel)
                    : lowered.takeError();
    if (!code)
      return code.takeError();
    while (kernels.size() >= capacity)
      kernels.pop_back();
    kernels.push_front({hash, std::move(*lowered), std::move(*code),
                        std::nullopt, stopwatch.seconds()});
    return llvm::Error::success();
  }

  llvm::Error runKernel(worker::Exchange &exchange) {
    // A program comes back to its kernels, and a search hardly ever does.
    if (llvm::Error error =
            findOrCompile(exchange.request.blobs.at(0),
                          exchange.request.header.lentPath.empty() ? 2 : 256))
      return error;
    CachedKernel &kernel = kernels.front();
    exchange.kernel = &kernel.lowered;
    Stopwatch stopwatch;
    auto chooseCode = [&](double shareBegun) {
      if (!kernel.optimized &&
          isWorthOptimizing(kernel, stopwatch.seconds(), shareBegun))
        kernel.optimized = optimize(kernel);
      return (kernel.optimized ? *kernel.optimized : kernel.plain).entry;
    };
    worker::runKernel(chooseCode, exchange);
    kernel.secondsRun += stopwatch.seconds();
    return llvm::Error::success();
  }

  static HostCode optimize(const CachedKernel &kernel) {
    // The compiler folds constants with the host's arithmetic.
    int rounding = std::fegetround();
    std::fesetround(FE_TONEAREST);
    HostCode code = llvm::cantFail(HostCode::compile(
        kernel.lowered.mlir, HostCode::Kind::OptimizedKernel));
    std::fesetround(rounding);
    return code;
  }

  const int socket;
  /// The one that was used last comes first.
  std::list<CachedKernel> kernels;
};

} // namespace

int main(int argc, char **argv) {
  if (argc == 2 && argv[1] == listOpsArgument) {
    llvm::outs() << toJson(
        OpList{compiler::supportedOps(), compiler::refusedOps()});
    return 0;
  }
  HostCode::initialize();
  int socket = triReduceServe();
  Server server(socket);
  serveOn(socket,
          [&](const json::Value & /*request*/) -> llvm::Expected<json::Object> {
            if (llvm::Error error = server.answer())
              return error;
            return json::Object{{"ok", true}};
          });
}
