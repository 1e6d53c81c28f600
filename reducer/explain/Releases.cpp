#include "reducer/explain/Releases.h"

#include "pipeline/Release.h"
#include "reducer/explain/FormRunner.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

namespace trireduce {
namespace {

using Status = ReleaseRow::Status;

ReleaseRow tryRelease(const Subject &subject, const std::string &python,
                      Observer &observer) {
  BatchObserver details(observer, python);
  CompilerCache compilers(CompilerCache::Workload::Batch, details);
  FormRunner runner(
      subject,
      {.python = python,
       .allowUnregistered = subject.compiler.choice.allowUnregistered},
      compilers);
  ReleaseRow row{.python = python};
  for (const KernelForm &original : subject.forms) {
    KernelForm form{original.kind, original.testCase.withoutSearchPath()};
    Expected<Compiler &> compiler = runner.open(form);
    bool starts = static_cast<bool>(compiler);
    if (starts)
      row.version = releaseOf(compiler->info());
    auto result = starts ? runner.run(form) : compiler.takeError();
    if (!result) {
      std::string reason = takeReport(result.takeError()).text();
      details.onDetail("It cannot take " + form.describe() + ": " + reason);
      // The last form asks least of a release, so its reason says most, unless
      // the release takes no IR at all.
      if (starts || row.reason.empty())
        row.reason = std::move(reason);
      continue;
    }
    row.failure = std::move(result->failure);
    row.status = !row.failure                   ? Status::Passes
                 : subject.showsAs(row.failure) ? Status::Fails
                                                : Status::Different;
    row.given = form.describe();
    row.reason = result->isUnlinked ? unlinkedPhrase : "";
    break;
  }
  return row;
}

} // namespace

Expected<std::vector<ReleaseRow>> tryReleases(const Subject &subject,
                                              ArrayRef<std::string> pythons,
                                              unsigned jobs,
                                              Observer &observer) {
  std::vector<ReleaseRow> rows;
  if (Error error = forEachInOrder(
          jobs, [&](size_t index) { return index < pythons.size(); },
          [&](size_t index) {
            return tryRelease(subject, pythons[index], observer);
          },
          [&](ReleaseRow &row) -> Error {
            if (wasInterrupted())
              return interrupted();
            observer.onProgress(
                "  " + (row.version.empty() ? row.python : row.version) + ": " +
                nameOf(row.status));
            rows.push_back(std::move(row));
            return Error::success();
          }))
    return error;
  return rows;
}

ReleaseTable tabulate(std::vector<ReleaseRow> rows, StringRef failing) {
  std::ranges::stable_sort(rows, {}, [](const ReleaseRow &row) {
    return std::pair(row.version.empty(), parseRelease(row.version));
  });
  ReleaseTable table;
  auto own = llvm::find_if(rows, [&](const ReleaseRow &row) {
    return !failing.empty() && row.version == failing &&
           row.status == Status::Fails;
  });
  if (own != rows.end()) {
    // A failure that comes back has not been fixed.
    for (const ReleaseRow &row : llvm::make_range(own, rows.end()))
      if (row.status == Status::Fails)
        table.fixedIn.clear();
      else if (row.status == Status::Passes && table.fixedIn.empty())
        table.fixedIn = row.version;
    std::string earliest;
    for (const ReleaseRow &row :
         llvm::reverse(llvm::make_range(rows.begin(), own + 1)))
      if (row.status == Status::Fails)
        earliest = row.version;
      else if (row.status == Status::Passes && table.introducedIn.empty())
        table.introducedIn = earliest;
  }
  table.rows = std::move(rows);
  return table;
}

} // namespace trireduce
