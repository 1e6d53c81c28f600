#include "pipeline/backends/Wheels.h"

#include "pipeline/Release.h"
#include "pipeline/backends/Discovery.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Process.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace trireduce {
namespace {

namespace fs = llvm::sys::fs;

struct WheelSize {
  StringRef version;
  unsigned downloadMegabytes, diskMegabytes;
};

/// These are the sizes of the x86-64 wheels for CPython 3.12. Neither installer
/// tells a size without downloading. They are also what "all" falls back on.
constexpr WheelSize knownWheels[] = {
    {"3.1.0", 210, 555}, {"3.2.0", 253, 685}, {"3.3.1", 156, 538},
    {"3.4.0", 156, 540}, {"3.5.1", 171, 592}, {"3.6.0", 188, 639},
    {"3.7.1", 198, 689}, {"3.8.0", 248, 894}, {"3.9.0", 286, 996}};

/// A release that is not listed is taken to be like the last one before it.
const WheelSize &sizeOf(StringRef version) {
  const WheelSize *nearest = knownWheels;
  for (const WheelSize &wheel : knownWheels)
    if (parseRelease(wheel.version) <= parseRelease(version))
      nearest = &wheel;
  return *nearest;
}

using Words = std::vector<std::string>;

/// Returns the output of a command. One that fails is a `Rejection` with all
/// that it has said.
Expected<std::string> outputOf(Words words, StringRef input = "") {
  auto finished =
      runToEnd({std::move(words)}, input,
               {.megabytes = SIZE_MAX, .cancelled = wasInterrupted});
  if (!finished)
    return finished.takeError();
  if (wasInterrupted())
    return interrupted();
  if (finished->status.code != 0 || finished->status.signal != 0)
    return asRejection(missing(finished->errors + finished->output));
  return std::move(finished->output);
}

class Installer {
public:
  static Expected<Installer> open(const std::string &python) {
    // With -I, no module in the user's folder takes the place of one of these.
    auto facts = outputOf({python, "-I", "-c",
                           "import sys; print(sys.implementation.cache_tag, "
                           "'%d.%d' % sys.version_info[:2])"});
    if (!facts)
      return withContext(python, facts.takeError());
    auto [tag, version] = StringRef(*facts).trim().split(' ');
    return Installer(python, tag, version);
  }

  std::string pythonOf(StringRef release) const {
    return folderOf(release) + "/bin/python";
  }

  /// An environment is useless once the interpreter that it links to is gone.
  bool has(StringRef release) const {
    return fs::can_execute(pythonOf(release));
  }

  /// Returns the last patch of each release that the index has.
  Expected<Words> listAll(Observer &observer) {
    std::map<std::pair<unsigned, unsigned>, std::string> newest;
    auto add = [&](StringRef release) {
      llvm::VersionTuple numbers = parseRelease(release);
      if (numbers.getAsString() != release ||
          numbers < parseRelease(knownWheels[0].version))
        return;
      std::string &known =
          newest[{numbers.getMajor(), numbers.getMinor().value_or(0)}];
      if (parseRelease(known) < numbers)
        known = release;
    };
    for (const WheelSize &wheel : knownWheels)
      add(wheel.version);
    // Uv lists nothing, but resolves a bare name to the newest release.
    auto listed = runInstaller(
        {"index", "versions", "triton"},
        {"compile", "--quiet", "--no-deps", "--no-header", "-"}, "triton");
    if (listed.errorIsA<Rejection>())
      observer.onWarning(
          "newer releases than " + std::end(knownWheels)[-1].version +
          " could not be looked for: " + toString(listed.takeError()));
    else if (!listed)
      return listed.takeError();
    else
      for (StringRef rest = *listed, word; !rest.empty(); add(word))
        std::tie(word, rest) = llvm::getToken(rest, " ,=\n");
    Words releases;
    releases.reserve(newest.size());
    for (const auto &entry : newest)
      releases.push_back(entry.second);
    return releases;
  }

  Error install(const std::string &release) {
    llvm::SmallString<128> partial;
    if (Error error = createFolder(setupFolder() + "/releases"))
      return error;
    if (std::error_code error =
            fs::createUniqueDirectory(folderOf(release) + ".partial", partial))
      return missing("cannot write in " + setupFolder() + ": " +
                     error.message());
    Error error = installThrough(partial.str().str(), release);
    std::ignore = fs::remove_directories(partial);
    return error;
  }

private:
  Installer(std::string python, StringRef tag, StringRef version)
      : python(std::move(python)), tag(tag), version(version) {}

  std::string folderOf(StringRef release) const {
    return (setupFolder() + "/releases/triton-" + release + "-" + tag).str();
  }

  /// The environment is made in `partial`, and gets its name only once it is
  /// whole.
  Error installThrough(const std::string &partial, const std::string &release) {
    if (Error error =
            outputOf({python, "-I", "-m", "venv", "--without-pip", partial})
                .takeError())
      return error;
    // Triton 3.1 and 3.2 import setuptools without asking for it.
    Words arguments = {"install",
                       "--only-binary",
                       ":all:",
                       "--target",
                       partial + "/lib/python" + version + "/site-packages",
                       "triton==" + release,
                       "setuptools"};
    Words forPip = arguments;
    forPip.insert(forPip.end(), {"--no-user", "--no-compile"});
    if (Error error = runInstaller(forPip, arguments).takeError())
      return error;
    std::string folder = folderOf(release);
    if (!has(release))
      std::ignore = fs::remove_directories(folder);
    // Another run may have installed the same release meanwhile.
    if (std::error_code error = fs::rename(partial, folder);
        error && !has(release))
      return missing("cannot write " + folder + ": " + error.message());
    return Error::success();
  }

  /// Uv reads none of pip's settings, so it serves only an interpreter that has
  /// no pip, as one that uv has made.
  Expected<std::string> runInstaller(const Words &forPip, const Words &forUv,
                                     StringRef input = "") {
    if (!whyOffline.empty())
      return asRejection(missing(whyOffline));
    Words words = {python, "-m", "pip", "--no-input"};
    llvm::append_range(words, forPip);
    auto output = outputOf(words);
    if (!output.errorIsA<Rejection>())
      return output;
    std::string said = toString(output.takeError());
    if (!StringRef(said).contains("No module named pip"))
      return explain(said);
    std::optional<std::string> uv = findProgram("uv");
    if (!uv)
      return asRejection(
          missing(python + " has no pip, and there is no uv on PATH"));
    words = {*uv, "pip"};
    llvm::append_range(words, forUv);
    words.insert(words.end(), {"--python", python});
    auto ofUv = outputOf(words, input);
    if (!ofUv.errorIsA<Rejection>())
      return ofUv;
    return explain(toString(ofUv.takeError()));
  }

  /// Turns what an installer has said into a reason.
  Error explain(StringRef said) {
    static const Regex
        offline =
            "(?i)connection (?:broken|refused)|failed to (?:fetch|establish)|"
            "network (?:was|connectivity is) disabled|dns error",
        noWheel = "No matching distribution found for triton|No solution found";
    if (offline.matches(said))
      return asRejection(
          missing(whyOffline = "the package index cannot be reached"));
    if (noWheel.matches(said))
      return asRejection(
          missing("the package index has no such wheel for Python " + version));
    std::vector<StringRef> lines = linesOf(said.trim());
    return asRejection(missing(lines.empty() ? "the installer failed"
                                             : printable(lines.back(), 400)));
  }

  std::string python, tag, version;
  /// Once it is set, the index is not asked again.
  std::string whyOffline;
};

void announce(ArrayRef<std::string> releases, Observer &observer) {
  unsigned download = 0, disk = 0;
  for (const std::string &release : releases) {
    download += sizeOf(release).downloadMegabytes;
    disk += sizeOf(release).diskMegabytes;
  }
  // It is a warning so that --quiet does not hide it.
  observer.onWarning(
      llvm::formatv("installing Triton {0} into {1}/releases: about {2} MB to "
                    "download, and {3} MB on disk",
                    llvm::join(releases, ", "), setupFolder(), download, disk));
}

} // namespace

Expected<std::vector<CachedRelease>>
fetchReleases(const std::string &python, ArrayRef<std::string> versions,
              ArrayRef<std::string> known, Observer &observer) {
  auto installer = Installer::open(python);
  if (!installer)
    return installer.takeError();
  Words wanted = versions, lacking;
  if (std::erase(wanted, "all") > 0) {
    auto all = installer->listAll(observer);
    if (!all)
      return all.takeError();
    llvm::append_range(wanted, *all);
  }
  std::ranges::stable_sort(wanted, {}, parseRelease);
  std::vector<CachedRelease> releases;
  for (const std::string &version : wanted)
    if (!llvm::is_contained(known, version) &&
        std::ranges::find(releases, version, &CachedRelease::version) ==
            releases.end()) {
      releases.push_back({version, installer->pythonOf(version)});
      if (!installer->has(version))
        lacking.push_back(version);
    }
  if (!lacking.empty())
    announce(lacking, observer);
  for (CachedRelease &release : releases) {
    if (!llvm::is_contained(lacking, release.version))
      continue;
    observer.onProgress("  Installing Triton " + release.version + ".");
    Error error = installer->install(release.version);
    if (error.isA<Interruption>())
      return error;
    if (error)
      release = {release.version, "",
                 "it cannot be installed: " +
                     takeReport(std::move(error)).message};
  }
  return releases;
}

} // namespace trireduce
