#include "pipeline/backends/BuildIdentity.h"

#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Process.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// For a larger file, the linker's build id stands in for the contents.
constexpr uint64_t maxHashedBytes = 64 << 20;

Expected<std::string> identifyFile(const std::string &path) {
  if (uint64_t size = 0; !fs::file_size(path, size) && size > maxHashedBytes)
    // A file that is no object is hashed like any other.
    if (auto object = llvm::expectedToOptional(
            llvm::object::ObjectFile::createObjectFile(path)))
      if (llvm::object::BuildIDRef id =
              llvm::object::getBuildID(object->getBinary());
          !id.empty())
        return llvm::toHex(id) + std::to_string(size);
  auto file = FileReader::open(path);
  if (!file)
    return file.takeError();
  for (std::string hash;;) {
    Expected<StringRef> chunk = file->next();
    if (!chunk)
      return withContext(path, chunk.takeError());
    if (chunk->empty())
      return hash;
    hash = shortHash(hash.append(shortHash(*chunk, 16)), 16);
  }
}

/// A tool that is built with shared libraries does not change when they do.
/// The system's other libraries are left out, so that an update of those does
/// not make every input count again.
Expected<std::vector<std::string>> librariesOf(const std::string &program) {
  static const Regex listed = R"(=> (/.*) \(0x)",
                     isOfSystem = R"(^(?:/usr)?/lib)",
                     isOfCompiler = R"((?i)mlir|llvm|triton|iree)";
  auto traced = runToEnd({{program}, {{"LD_TRACE_LOADED_OBJECTS", "1"}}}, "",
                         {.seconds = 60, .cancelled = wasInterrupted});
  if (!traced)
    return traced.takeError();
  if (traced->stop == Stop::Cancelled)
    return interrupted();
  std::vector<std::string> paths;
  for (StringRef line : linesOf(traced->output))
    if (Regex::Match path = listed.find(line);
        path && (!isOfSystem.matches(path[1]) || isOfCompiler.matches(path[1])))
      paths.push_back(path[1].str());
  return paths;
}

/// Triton's pipelines are Python, which an editable install changes in place.
Expected<std::vector<std::string>> stagesOf(StringRef library) {
  using llvm::sys::path::parent_path;
  auto backEnds =
      listFolder((parent_path(parent_path(library)) + "/backends").str());
  if (!backEnds)
    return backEnds.takeError();
  std::vector<std::string> paths;
  for (const FolderEntry &entry : *backEnds)
    if (fs::exists(entry.path + "/compiler.py"))
      paths.push_back(entry.path + "/compiler.py");
  return paths;
}

} // namespace

Expected<std::string> identifyBuild(const Compiler::Info &compiler) {
  bool isWheel = compiler.hasTritonStages;
  auto files =
      isWheel ? stagesOf(compiler.binary) : librariesOf(compiler.binary);
  if (!files)
    return files.takeError();
  // The built-in worker changes with tri-reduce, and holds none of the passes.
  if (!compiler.path.empty())
    files->push_back(compiler.binary);
  // A plugin may also be given by a name that only the loader resolves.
  for (StringRef word : compiler.optCommand)
    if (auto [flag, path] = word.split('=');
        flag.ends_with("-plugin") && fs::is_regular_file(path))
      files->push_back(path.str());
  std::string text = isWheel || compiler.path.empty() ? compiler.name : "";
  for (const std::string &path : *files) {
    auto identity = identifyFile(path);
    if (!identity)
      return identity.takeError();
    text += "|" + *identity;
  }
  return shortHash(text, 16);
}

} // namespace trireduce
