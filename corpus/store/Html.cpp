#include "corpus/store/Pages.h"
#include "support/Escape.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

using llvm::formatv;

constexpr int64_t daysShown = 30, microsecondsPerDay = 86400LL * 1000000;

constexpr StringRef head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>tri-reduce</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; min-width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid #8884; }
th, .id, .number { white-space: nowrap; }
.number { text-align: right; }
code, pre, .id { font: 13px/1.45 ui-monospace, monospace; }
.cause { min-width: 20rem; overflow-wrap: anywhere; }
.where { min-width: 14rem; overflow-wrap: anywhere; }
pre { background: #8881; padding: .7rem; overflow-x: auto; }
h3 { font-size: 1em; }
section { border-top: 1px solid #8884; overflow-wrap: anywhere; }
.tag { border-radius: .3rem; padding: .05rem .45rem; background: #8883; white-space: nowrap; }
.new, .fails { background: #e5484d44; }
.regressed { background: #c62a2f; color: white; }
.known { background: #ffb22455; }
.fixed, .passes { background: #30a46c44; }
rect { fill: #5b7fd6; }
line { stroke: #8886; }
polyline { fill: none; stroke: #5b7fd6; stroke-width: 2; }
circle { fill: #5b7fd6; }
</style>
)";

std::string tag(StringRef word) {
  return formatv(R"(<span class="tag {0}">{0}</span>)", escaped(word));
}

std::string link(const Bucket &bucket) {
  return formatv(R"(<td class="id"><a href="#{0}">{0}</a></td>)", bucket.id);
}

std::string whereabouts(const Bucket &bucket) {
  std::string lines;
  for (const auto &[label, text] : bucket.whereabouts())
    lines += formatv("<div>{0} <code>{1}</code></div>", label,
                     escaped(escapeLine(text)));
  return lines;
}

std::string notRead(ArrayRef<Unread> unread) {
  std::string items;
  for (const Unread &one : unread)
    items += "<li><code>" + escaped(escapeLine(one.reason)) + "</code>\n";
  return unread.empty()
             ? ""
             : "<h2>Not read</h2>\n<ul id=\"unread\">\n" + items + "</ul>\n";
}

/// Draws a bar for each of the days up to `today`.
std::string trend(const Bucket &bucket, int64_t today) {
  constexpr size_t width = 4, height = 20;
  size_t most = 1;
  for (const auto &[day, count] : bucket.days)
    most = std::max(most, count);
  std::string bars;
  for (int64_t back = 0; back < daysShown; ++back)
    if (auto found = bucket.days.find(
            formatTime(today - back * microsecondsPerDay).substr(0, 10));
        found != bucket.days.end()) {
      size_t size = 2 + (height - 2) * found->second / most;
      bars += formatv(
          R"(<rect x="{0}" y="{1}" width="{2}" height="{3}"><title>{4}: {5}</title></rect>)",
          (daysShown - 1 - back) * width, height - size, width - 1, size,
          found->first, found->second);
    }
  return formatv(
      R"(<svg width="{0}" height="{1}" role="img" aria-label="Sightings by day"><line x2="{0}" y1="{1}" y2="{1}"/>{2}</svg>)",
      daysShown * width, height, bars);
}

std::string overview(ArrayRef<Bucket> buckets) {
  int64_t today = std::ranges::max(buckets, {}, &Bucket::lastSeen).lastSeen;
  std::string text = formatv(
      R"(<div class="wide"><table id="buckets"><tr><th>State<th>Bucket<th class="number">Count<th>{0} days to {1}<th class="number">Ops<th>Cause<th>Where</tr>)",
      daysShown, formatTime(today).substr(0, 10));
  for (const Bucket &bucket : buckets)
    text += formatv(
        "\n"
        R"(<tr><td>{0}</td>{1}<td class="number">{2}<td>{3}<td class="number">{4}<td class="cause"><code>{5}</code><td class="where">{6}</tr>)",
        tag(nameOf(bucket.state())), link(bucket), bucket.count,
        trend(bucket, today), bucket.ops(),
        escaped(printable(bucket.headline(), 200)), whereabouts(bucket));
  return text + "</table></div>\n";
}

std::string byVersion(ArrayRef<Bucket> buckets) {
  std::vector<std::string> names;
  for (const Bucket &bucket : buckets)
    for (const auto &[name, latest] : bucket.versions)
      if (!llvm::is_contained(names, name))
        names.push_back(name);
  std::ranges::sort(
      names, [](StringRef a, StringRef b) { return a.compare_numeric(b) < 0; });
  std::string text =
      R"(<h2>By version</h2><div class="wide"><table id="versions"><tr><th>Bucket)";
  for (const std::string &name : names)
    text += "<th>" + escaped(name);
  for (const Bucket &bucket : buckets) {
    if (bucket.versions.empty())
      continue;
    text += "\n<tr>" + link(bucket);
    for (const std::string &name : names)
      text += "<td>" + (bucket.versions.contains(name)
                            ? tag(bucket.versions.at(name).second)
                            : "");
  }
  return names.empty() ? "" : text + "</table></div>\n";
}

std::string details(const Bucket &bucket) {
  std::string text = formatv(
      "<section id=\"{0}\"><h3><code>{0}</code> {1}</h3>\n<pre>{2}</pre>\n<p>",
      bucket.id, tag(nameOf(bucket.state())), escaped(bucket.first.cause));
  if (StringRef pass = bucket.first.pass; !pass.empty())
    text += "In <code>" + escaped(pass) + "</code>. ";
  text += formatv("First seen {0} in <code>{1}</code>, and last {2}.",
                  formatTime(bucket.firstSeen),
                  escaped(escapeLine(bucket.first.path)),
                  formatTime(bucket.lastSeen));
  if (isWebUrl(bucket.url))
    text += formatv(R"( Known as <a href="{0}">{0}</a>.)", escaped(bucket.url));
  if (bucket.isIrOnly())
    text += " Only mutants of IR have reached it, so no program may.";
  std::string reproducer = bucket.reproducer;
  if (reproducer.empty())
    return text + " It has no reproducer.</p></section>\n";
  bool isOpen = bucket.state() == Bucket::State::New ||
                bucket.state() == Bucket::State::Regressed;
  auto folded = [&](StringRef title, StringRef body) {
    return body.empty() ? ""
                        : formatv("<details{0}><summary>{1}</summary><pre>{2}</"
                                  "pre></details>",
                                  isOpen ? " open" : "", title, escaped(body))
                              .str();
  };
  return text + "</p>\n" + folded("Reproducer", reproducer) +
         folded("Explanation", bucket.explanation) + "</section>\n";
}

} // namespace

std::string asHtml(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread,
                   const std::optional<CoverageReport> &coverage) {
  std::string page = head.str() + "<h1>" + tally(buckets, unread) + "</h1>\n";
  page += buckets.empty() ? notRead(unread)
                          : overview(buckets) + notRead(unread) +
                                byVersion(buckets) + "<h2>Buckets</h2>\n";
  for (const Bucket &bucket : buckets)
    page += details(bucket);
  if (coverage)
    page += asHtml(*coverage);
  return page + "</html>\n";
}

} // namespace trireduce
