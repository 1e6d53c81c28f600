/// Emulates a kernel's LLVM IR. Each request is a `Packet` on stdin, and its
/// reply is one on stdout.

#include "oracles/devices/simt/amd/Amd.h"
#include "oracles/devices/simt/emulator/Grid.h"
#include "oracles/devices/simt/emulator/Intrinsics.h"
#include "oracles/devices/simt/nvidia/Nvidia.h"
#include "oracles/devices/simt/worker/DecodeKernel.h"
#include "oracles/devices/simt/worker/ReadModule.h"
#include "pipeline/worker/Serve.h"
#include "support/Watch.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace trireduce;
using namespace trireduce::simt;

namespace {

Code decode(const Request &request, StringRef text, Reply &reply) {
  if (request.machine.warps > maxWarps)
    refuse("a block of " + Twine(request.machine.warps) + " warps");
  Stopwatch stopwatch;
  llvm::LLVMContext context;
  auto module = readModule(text, context);
  if (!module)
    refuse(llvm::toString(module.takeError()));
  reply.secondsToParse = stopwatch.seconds();
  Emitter emitter(request);
  const Vendor &vendor = request.machine.isAmd() ? amd() : nvidia();
  vendor.prepare(emitter, text);
  return decodeKernel(**module, vendor, emitter);
}

Packet<Reply> emulate(Packet<Request> request) {
  Stopwatch stopwatch;
  Packet<Reply> packet{.blobs = std::move(request.blobs)};
  Reply &reply = packet.header;
  std::string text = std::move(packet.blobs.at(0));
  packet.blobs.erase(packet.blobs.begin());
  Observations seen;
  try {
    reply.stop = runGrid(request.header, decode(request.header, text, reply),
                         packet.blobs, seen);
  } catch (const Refusal &refusal) {
    return {{.refusal = refusal.what}};
  }
  reply.wrongConversion = seen.wrongConversion;
  reply.disagreement = seen.disagreement;
  reply.collision = seen.collision;
  reply.atomicsCollide = seen.atomicsCollide;
  reply.writer = seen.writer;
  reply.steps = seen.steps;
  reply.seconds = stopwatch.seconds();
  packet.blobs.push_back(std::move(seen.printed));
  packet.blobs.emplace_back(reinterpret_cast<const char *>(seen.probes.data()),
                            seen.probes.size() * sizeof(ProbeRecord));
  return packet;
}

/// Fails if there is no request to answer.
Error answer() {
  auto input = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
  if (!input)
    return llvm::errorCodeToError(input.getError());
  auto request = Packet<Request>::decode((*input)->getBuffer());
  if (!request)
    return request.takeError();
  llvm::outs() << emulate(std::move(*request)).encode();
  llvm::outs().flush();
  return Error::success();
}

json::Value listRows() {
  return json::Object{{"llvm", commonIntrinsics().patterns()},
                      {"nvidia", nvidia().intrinsics.patterns()},
                      {"ptx", nvidia().instructions},
                      {"amd", amd().intrinsics.patterns()},
                      {"gcn", amd().instructions}};
}

} // namespace

int main(int argc, char **argv) {
  StringRef mode = argc == 2 ? argv[1] : "";
  if (mode == listRowsArgument)
    llvm::outs() << listRows();
  else if (mode == runOnceArgument)
    llvm::ExitOnError()(answer());
  else
    serve([](const json::Value & /*request*/) -> Expected<json::Object> {
      if (Error error = answer())
        return error;
      return json::Object{{"ok", true}};
    });
  return 0;
}
