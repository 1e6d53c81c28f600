#ifndef TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
#define TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H

#include "pipeline/input/Journal.h"
#include "pipeline/input/ProgramChannel.h"
#include "pipeline/input/ReadInput.h"
#include "support/Observer.h"
#include "support/Process.h"

namespace trireduce {

/// A run of a program, and what went wrong in it while Triton was compiling.
struct Capture {
  Journal journal;
  /// The reproducers in the program's output, which are all that there is of a
  /// process that shuts the hooks out.
  Input logged;
  ExitStatus status;
};

/// Takes the launches of a captured program.
class LaunchListener {
public:
  virtual ~LaunchListener() = default;

  /// Returns whether it wants those on a real GPU too, and those that fail.
  virtual bool checksLaunches() const = 0;
  /// Takes the connection of a process. It must not block.
  virtual void serve(std::unique_ptr<ProgramChannel> channel) = 0;
  /// Is polled. Returning true stops the program, which has shown enough.
  virtual bool isSatisfied() const = 0;
  /// Is called once the program has ended, while its folder still exists.
  virtual Error finish(StringRef folder) = 0;
};

struct CaptureSettings {
  /// If it is not empty, a stand-in takes the place of this GPU.
  std::string target;
  /// The program is stopped once a step of a compilation has taken this long.
  double hangSeconds = 0;
  LaunchListener &launches;
  /// If it is not empty, each process runs the module at this path as soon as
  /// it has imported Triton.
  std::string prelude;
};

/// Runs `command` with Triton's caches off, and records each compilation in it
/// and in its subprocesses. `observer` gets its output as it comes, and
/// `onLine` gets the same as a log afterwards.
Expected<Capture> capture(ArrayRef<std::string> command,
                          const CaptureSettings &settings, Observer &observer,
                          const LineHandler &onLine);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
