#include "tools/Publish.h"

#include "corpus/store/Pages.h"
#include "support/Files.h"
#include "tools/Output.h"
#include "tools/Paths.h"

namespace trireduce {
namespace {

void printTable(ArrayRef<Bucket> buckets) {
  std::vector<std::vector<std::string>> rows = {
      {"state", "bucket", "count", "ops", "cause"}};
  for (const Bucket &bucket : buckets)
    rows.push_back({nameOf(bucket.state()).str() + (bucket.isNews() ? "*" : ""),
                    bucket.id, std::to_string(bucket.count), bucket.ops(),
                    printable(bucket.headline(), 120)});
  llvm::outs() << (buckets.empty() ? "" : formatTable(rows)) << tally(buckets)
               << (std::ranges::any_of(buckets, &Bucket::isNews)
                       ? "; * marks the news"
                       : "")
               << "\n";
}

} // namespace

Expected<Store> openStore(const Options &options, bool create) {
  if (Error error = checkResultPaths(
          options, {options.junit, options.summary, options.html}))
    return error;
  return Store::open(options.store, create);
}

std::vector<Bucket> bucketsOf(const Store &store) {
  return store.buckets([](StringRef path) {
    printWarning(path +
                 " is damaged, and is passed over. Restore or delete it.");
  });
}

Expected<ExitCode> finish(const Options &options, const Store &store,
                          Ending ending) {
  std::vector<Bucket> buckets = bucketsOf(store);
  if (ending.tellsNews)
    if (Error error = store.summarize(buckets))
      return error;
  bool usesStdout = false;
  for (const auto &[path, render] : {std::pair(options.junit, &asJunit),
                                     {options.summary, asMarkdown},
                                     {options.html, asHtml}}) {
    usesStdout |= path == "-";
    if (!path.empty())
      if (Error error = writeFile(path, render(store, buckets)))
        return error;
  }
  json::Array all;
  std::vector<std::string> news;
  for (const Bucket &bucket : buckets) {
    all.push_back(bucket.toJson());
    if (bucket.isNews())
      news.push_back(bucket.id);
  }
  ending.keys["buckets"] = std::move(all);
  ending.keys["news"] = jsonTexts(news);
  if (options.json && ending.list)
    ending.list->finish(std::move(ending.keys));
  else if (options.json)
    printJson(std::move(ending.keys));
  else if (!usesStdout)
    printTable(buckets);

  llvm::outs().flush();
  if (ending.code != ExitCode::Success || llvm::outs().has_error())
    return ending.code;
  for (const std::string &id : news)
    if (Error error = ending.tellsNews
                          ? store.addNote(Event::now("reported", id))
                          : Error::success())
      printWarning(takeReport(std::move(error)).message +
                   " The next run will tell the news again.");
  return options.failOnNew && !news.empty() ? ExitCode::Negative
                                            : ExitCode::Success;
}

} // namespace trireduce
