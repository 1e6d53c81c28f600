"""A store's pages: JUnit XML, Markdown and HTML."""

import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from driver import crash
from markdown_it import MarkdownIt
from stores import HOSTILE, add, buckets

# The reader of logs takes the fences away.
SHOWN = HOSTILE.split("```")[0].removeprefix("</pre>")
URL = "https://example.org/issues/7?a=1&b=2"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def pages(tool):
    """Pages of three buckets, with hostile text in a cause, a path, a label and a reproducer."""
    add(tool, "in", "radix-sort")
    tool("triage", "in", "--store", "store")
    tool("mark", "--store", "store", buckets(tool)["promote-buffers-to-stack"]["id"], URL)
    tool.write("in/<b>&.log", f"LLVM ERROR: {HOSTILE}\n".encode() + b"\xff\xef\xbf\xbf\n")
    add(tool, "in", "quantized-gemm")
    tool("triage", "in", "--store", "store", "--label", HOSTILE)
    (reduced,) = [
        path for path in tool.folder.glob("store/**/reproducer.mlir") if "mask" in path.read_text()
    ]
    reduced.write_text(f"// {HOSTILE}\n```\n{reduced.read_text()}")
    for note in tool.folder.glob("store/notes/*/reported-*"):
        note.unlink()
    tool("status", "--store", "store", "--junit", "j.xml", "--summary", "s.md", "--html", "p.html")
    return tool


def test_junit(pages):
    suite = ElementTree.parse(pages.folder / "j.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "2", "1"]
    assert suite.find("testcase/skipped").get("message") == URL
    failures = suite.findall("testcase/failure")
    assert any(SHOWN in one.get("message") for one in failures)
    assert any(SHOWN in (one.text or "") and "vector.mask" in one.text for one in failures)


def test_markdown(pages):
    page = Page(MarkdownIt("commonmark").enable("table").render(pages.read("s.md")))
    assert [page.tags.count(tag) for tag in ("tr", "td", "pre")] == [4, 18, 1]
    assert not {"script", "img", "b"} & set(page.tags)
    assert page.links == [URL]
    assert page.text.count("<script>document.title='owned'</script>") == 2


def test_html_in_a_browser(pages):
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
    command += ["--disable-background-networking", f"--user-data-dir={pages.folder / 'profile'}"]
    command.append((pages.folder / "p.html").as_uri())
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    page = Page(dom)
    assert "<title>tri-reduce</title>" in dom
    assert not {"script", "img", "b", "link"} & set(page.tags)
    assert [page.tags.count(tag) for tag in ("table", "section", "rect", "details")] == [2, 3, 3, 2]
    assert [link for link in page.links if not link.startswith("#")] == [URL]
    assert all(f'id="{link[1:]}"' in dom for link in page.links if link != URL)
    assert "3 buckets: 2 new, 1 known" in page.text
    assert "in/<b>&.log" in page.text
    assert page.text.count(SHOWN) == 4


def test_the_table_has_no_control_characters(pages):
    table = pages("status", "--store", "store").stdout
    assert "<script>" in table
    assert not {"\x1b", "\x01"} & set(table)


def test_a_page_that_cannot_be_written_stops_the_run_before_its_work(tool):
    done = tool("triage", crash("radix-sort"), "--store", "s", "--html", "no/p.html", code=2)
    assert "cannot write no/p.html" in done.stderr
    assert not (tool.folder / "s").exists()


def test_a_page_never_replaces_an_input(tool):
    path = tool.write("crash.mlir", crash("radix-sort").read_text())
    assert "is the input" in tool("triage", path, "--store", "s", "--html", path, code=2).stderr
    for _ in range(2):
        assert len(tool.json("triage", ".", "--store", "s", "--html", "p.html")["inputs"]) == 1
