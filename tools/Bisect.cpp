/// `tri-reduce bisect`.

#include "support/Files.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Session.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {

Expected<ExitCode> bisectCommand(const Options &options) {
  if (Error error = checkResultPaths(options, options.output))
    return error;
  auto session = Session::run(options, "", /*passesOnly=*/true);
  if (!session)
    return session.takeError();
  const Reduction &reduction = session->reduction;
  if (!options.output.empty())
    if (Error error =
            writeResult(options.output, reduction.result, session->launch))
      return error;

  if (options.json) {
    printJson(session->toJson());
    return Session::exitCode();
  }
  std::vector<std::vector<std::string>> rows = session->describeFailure();
  rows.push_back({"passes", llvm::formatv("{0} -> {1}", reduction.before.passes,
                                          reduction.after.passes)});
  rows.push_back({"pipeline", reduction.result.pipeline.str()});
  rows.push_back({"took", countOf(reduction.trials, "trial") + ", " +
                              formatSeconds(session->seconds)});
  (options.output == "-" ? llvm::errs() : llvm::outs()) << formatTable(rows);
  return Session::exitCode();
}

} // namespace trireduce
