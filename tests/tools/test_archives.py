"""Inputs as CI systems hand them out: compressed, in archives, and as JUnit XML."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import tarfile
import zipfile

import pytest
from driver import CASES, crash
from stores import buckets

LOG = (CASES / "quantize-transpose/crash.log").read_bytes()
SORT = crash("radix-sort").read_bytes()
POINTERS, STACK = "tritonamdgpu-canonicalize-pointers", "promote-buffers-to-stack"


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return packed.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, contents in members.items():
            (entry := tarfile.TarInfo(name)).size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
    return packed.getvalue()


def zstd(contents):
    return subprocess.run(["zstd", "-c"], input=contents, capture_output=True, check=True).stdout


def store(tool, *more, code=0):
    return tool.json("triage", "in", "--store", "store", "--no-reduce", "-q", *more, code=code)


PACKERS = {
    "gzip": gzip.compress,
    "appended-gzip": lambda text: gzip.compress(text[:500]) + gzip.compress(text[500:]),
    "zstd": zstd,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zip": lambda text: zipped({"job/1_setup.txt": "ok\n", "job/": "", "job/2_test.txt": text}),
    "tar-in-zip": lambda text: zipped({"logs.tgz": tarred({"a.log.xz": lzma.compress(text)})}),
    "two-tars": lambda text: tarred({"a.log": b"ok"}) + tarred({"b.log": text}) + bytes(999),
    "utf-16": lambda text: gzip.compress(text.decode().encode("utf-16")),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_a_packed_log_gives_what_the_plain_one_does(tool, packer):
    tool.write("plain.log", LOG)
    # The name does not tell the format.
    tool.write("in/artifact", PACKERS[packer](LOG))
    assert tool("extract", "in/artifact").stdout == tool("extract", "plain.log").stdout
    result = store(tool)
    assert ([one["pass"] for one in result["buckets"]], result["unread"]) == ([POINTERS], [])


def test_each_member_is_an_input_and_counts_once(tool):
    members = {f"night/{number}.mlir": SORT for number in range(120)}
    tool.write("in/all.zip", zipped({**members, "amd.log": LOG, "core": bytes(range(256)) * 9}))
    first, again = store(tool), store(tool)
    assert [one["path"] for one in first["unread"]] == ["in/all.zip/core"]
    assert [one["seen_before"] for one in again["inputs"]] == [True] * 122
    found = buckets(tool)
    assert (found[STACK]["count"], found[POINTERS]["count"]) == (120, 1)
    assert found[POINTERS]["origin"].startswith("in/all.zip/amd.log:")


def test_a_log_that_was_cut_off_gives_its_start_and_says_so(tool):
    noise = random.Random(0).randbytes(400_000).hex("\n", 30).encode()
    tool.write("in/job.log.gz", gzip.compress(LOG + noise)[:-9000])
    for _ in range(2):
        (unread,) = store(tool, code=2)["unread"]
        assert "job.log.gz: its end was not read: it cannot be unpacked" in unread["reason"]
    assert buckets(tool)[POINTERS]["count"] == 1


def encrypted(contents):
    packed = bytearray(zipped({"secret.log": contents, "open.mlir": SORT}))
    packed[6] |= 1
    return bytes(packed)


def nested(depth):
    return zipped({"inner": nested(depth - 1)}) if depth else SORT


@pytest.mark.parametrize(
    ("contents", "said", "found"),
    [
        (zipped({"a.mlir": SORT, "b.log": LOG})[:-700], "cannot be unpacked", [STACK]),
        (gzip.compress(LOG)[:300], "cannot be unpacked", []),
        (gzip.compress(SORT) + LOG, "goes on with something", [STACK]),
        (gzip.compress(SORT) + bytes(512) + gzip.compress(LOG), "goes on with something", [STACK]),
        (
            gzip.decompress(tarred({"a.mlir": SORT}))[: 512 + -(-len(SORT) // 512) * 512],
            "cut off",
            [STACK],
        ),
        (
            zipped({"a.mlir": SORT, "b.log": LOG})
            .replace(b"PK\3\4", b"\0\0\0\0")
            .replace(b"\0\0\0\0", b"PK\3\4", 1),
            "cut off",
            [STACK],
        ),
        (encrypted(LOG), "secret.log: it cannot be unpacked", [STACK]),
        (nested(5), "within 4 other archives", []),
    ],
    ids=["cut-zip", "cut-gzip", "text-after", "gap", "cut-tar", "lost-header", "encrypted", "deep"],
)
def test_what_cannot_be_unpacked_is_named(tool, contents, said, found):
    tool.write("in/artifact", contents)
    done = tool("triage", "in", "--store", "store", "--no-reduce", "-q", code=2)
    assert said in done.stderr
    assert list(buckets(tool)) == found


def test_an_archive_with_an_unread_part_does_not_pass(tool):
    healthy = SORT.replace(STACK.encode(), b"cse")
    tool.write("a.zip", zipped({"a.mlir": healthy, "b.log.gz": gzip.compress(LOG)[:300]}))
    assert "nothing that was replayed fails, but" in tool("replay", "a.zip", code=2).stderr


def test_a_log_that_starts_with_zeros_is_no_empty_tar(tool):
    tool.write("in/nfs.log", bytes(2048) + LOG)
    assert [one["pass"] for one in store(tool)["buckets"]] == [POINTERS]


SUITE = """
import sys
from pathlib import Path

import numpy as np
import pytest

def test_crash():
    print("\\x1b[1mbuilding <fast> & small\\x1b[0m")
    sys.stderr.write(Path("cause.log").read_text())
    raise RuntimeError("PassManager::run failed")

def test_falls_back():
    sys.stderr.write("LLVM ERROR: the test goes on\\n")

def test_limit():
    pytest.fail("Timeout (>60.0s) from pytest-timeout.")

@pytest.mark.parametrize("rows", [1, 2])
def test_sum(rows):
    np.testing.assert_allclose(np.ones(rows), np.zeros(rows))

class TestScan:
    def test_sum(self):
        assert np.allclose(1, 2)
"""


@pytest.fixture(params=["", "true"], ids=["at a desk", "on CI"])
def reports(tool, request):
    """The log and the XML of one run of pytest. On CI, its summary has each message whole."""
    tool.write("cause.log", LOG.split(b"Traceback")[0])
    tool.write("suite/test_ops.py", SUITE)
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "-o", "junit_logging=all"]
    environment = {"CI": request.param} if request.param else {}
    done = subprocess.run(
        command, cwd=tool.folder, env=environment, capture_output=True, check=False
    )
    tool.write("pytest.log", done.stdout)
    return tool


def test_junit_and_the_log_of_one_run_give_the_same_buckets(reports):
    found = [
        reports.json("triage", name, "--store", f"{name}.store", "--no-reduce")["buckets"]
        for name in ("junit.xml", "pytest.log")
    ]
    of_xml, of_log = ({one["test"]: one["id"] for one in each} for each in found)
    # Only the XML has the output of a test that passes.
    assert of_xml.pop("suite/test_ops.py::test_falls_back").startswith("pass-")
    assert of_xml == of_log
    assert sorted(of_xml) == [
        "suite/test_ops.py::TestScan::test_sum",
        "suite/test_ops.py::test_crash",
        "suite/test_ops.py::test_limit",
        "suite/test_ops.py::test_sum[1]",
    ]
    assert of_xml["suite/test_ops.py::test_crash"] == "pass-6fe299948fca"
    assert reports("extract", "junit.xml").stdout == reports("extract", "cause.log").stdout


def test_a_line_of_junit_is_the_files_own(reports):
    (entry,) = reports.json("triage", "--no-replay", "junit.xml")["inputs"]
    assert "failed to legalize" in reports.read("junit.xml").split("\n")[entry["line"] - 1]


def test_junit_that_is_cut_off_gives_its_start_and_says_so(reports):
    reports.write("in/junit.xml", reports.read("junit.xml").split("TestScan")[0])
    result = store(reports, code=2)
    assert "the XML is damaged at line" in result["unread"][0]["reason"]
    assert len(result["buckets"]) == 4


def test_junit_with_only_messages(tool):
    case = '<testcase classname="t" name="test_a"><error message="LLVM ERROR: no &lt;4 x i3&gt;"/>'
    tool.write("in/a.xml", f"<testsuite>{case}</testcase></testsuite>")
    (bucket,) = store(tool)["buckets"]
    assert (bucket["cause"], bucket["test"]) == ("LLVM ERROR: no <4 x i3>", "t.py::test_a")


def test_a_test_that_failed_for_no_known_reason_has_a_bucket(tool):
    messages = {"a": "worker 'gw0' crashed while running 'x'", "b c": "odd", "d": "odd"}
    cases = [
        f'<testcase classname="t" name="{name}"><failure message="{message}"/></testcase>'
        for name, message in messages.items()
    ]
    tool.write("in/a.xml", f"<testsuite>{''.join(cases)}</testsuite>")
    assert sorted(one["test"] for one in store(tool)["buckets"]) == [
        "t.py::a",
        "t.py::b_c",
        "t.py::d",
    ]


def test_an_archive_with_nothing_to_read_is_bad_input_without_a_store_too(tool):
    done = tool("triage", tool.write("a.zip", zipped({"a.log": LOG})[:400]), code=2)
    assert "cannot be unpacked" in done.stderr
