"""A store takes every failure, is done only with what is done, and names what it has not read."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from driver import CASES, NEWEST, TRITON, crash, reproducer
from stores import add, buckets, counts

STACK, POINTERS = "promote-buffers-to-stack", "tritonamdgpu-canonicalize-pointers"
BUFFERS = "tritonamdgpu-convert-buffer-ops"
HEALTHY = reproducer("func.func @main() { return }", "builtin.module(cse)")
THREADS = "OutOfResources: out of resource: threads, Required: 2048, Hardware limit: 1024.\n"


def log_of(name):
    return (CASES / name / "crash.log").read_text()


def triage(tool, *more, code=0, store="store"):
    return tool.json("triage", "in", "--store", store, "-q", *more, code=code)


def were_seen(result):
    return [one["seen_before"] for one in result["inputs"]]


def test_a_file_that_could_not_be_read_is_taken_up_again(tool):
    tool.obey_file_modes()
    add(tool, "in", "radix-sort")
    (path,) = (tool.folder / "in").iterdir()
    path.chmod(0)
    done = tool("triage", "in", "--store", "store", "-q", "--fail-on-new", code=2)
    assert "cannot read in/radix-sort-0.mlir: Permission denied" in done.stderr
    assert done.stdout == "0 buckets; 1 not read\n"
    path.chmod(0o644)
    assert len(triage(tool, "--fail-on-new", code=1)["news"]) == 1


@pytest.mark.parametrize("mode", [0o000, 0o444], ids=["unlisted", "unsearched"])
def test_a_locked_folder_is_named_in_every_output(tool, mode):
    tool.obey_file_modes()
    tool.write("in/locked/a.log", THREADS)
    (tool.folder / "in/locked").chmod(mode)
    result = triage(tool, "--junit", "j.xml", "--html", "p.html", "--summary", "s.md", code=2)
    (tool.folder / "in/locked").chmod(0o755)
    assert [one["exit_code"] for one in result["unread"]] == [2]
    assert "in/locked" in ElementTree.parse(tool.folder / "j.xml").find(".//error").get("message")
    assert all("in/locked" in tool.read(page) for page in ("p.html", "s.md"))


def test_links_are_followed_and_no_folder_is_read_twice(tool):
    add(tool, "elsewhere", "radix-sort")
    tool.write("in/night/a.log", THREADS)
    for name, target in {"job": "../elsewhere", "latest": "night", "loop": ".", "up": ".."}.items():
        (tool.folder / "in" / name).symlink_to(target)
    result = triage(tool, "--no-reduce")
    paths = [one["path"] for one in result["inputs"]]
    assert paths == ["in/night/a.log", "in/job/radix-sort-0.mlir"]
    assert [one["path"] for one in result["unread"]] == ["in/up"]
    (tool.folder / "in/gone").symlink_to("nowhere")
    assert "the link in/gone" in triage(tool, "--no-reduce", code=2)["unread"][0]["reason"]


def test_what_holds_no_failure_is_named_and_fails_no_job(tool):
    for name, contents in {".hidden": THREADS, "core": bytes(range(256)) * 9, "empty": ""}.items():
        tool.write(f"in/{name}", contents)
    os.mkfifo(tool.folder / "in/pipe")
    done = tool("triage", "in", "--store", "store", "-q")
    assert done.stdout == "0 buckets; 4 not read\n"
    assert all(f"in/{name}" in done.stderr for name in (".hidden", "core", "empty", "pipe"))


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (crash("radix-sort").read_text()[:900], 2, "it is damaged: it is cut off"),
        (HEALTHY.replace("return", "no.op"), 2, "does not parse"),
        (HEALTHY.replace("cse", "their-pass"), 3, "lacks 1 pass"),
        ("".join(HEALTHY.replace("main", f"f{n}") for n in range(102)), 2, "2 more reproducers"),
        ("x" * (17 << 20), 2, "longer than 16 MB"),
    ],
    ids=["cut", "unparsed", "unknown-pass", "many", "long-line"],
)
def test_a_reproducer_with_no_answer_fails_the_job_every_night(tool, text, code, said):
    tool.write("in/a", text)
    for _ in range(2):
        (unread,) = triage(tool, code=code)["unread"]
        assert said in unread["reason"]


def test_news_comes_before_what_was_not_read(tool):
    tool.write("in/a.log", THREADS)
    tool.write("in/cut.mlir", crash("radix-sort").read_text()[:900])
    triage(tool, "--fail-on-new", code=1)
    triage(tool, "--fail-on-new", code=2)


def test_more_failures_than_the_limit_are_counted(tool):
    names = (f"llvm.nvvm.op{number}" for number in range(1003))
    tool.write("in/a.log", "".join(f"LLVM ERROR: Cannot select: intrinsic %{n}\n" for n in names))
    result = triage(tool, code=2)
    assert len(result["buckets"]) == 1000
    assert "3 more failures" in result["unread"][0]["reason"]


def test_every_failure_of_a_log_gets_its_bucket_and_its_reproducer(tool):
    parts = [log_of("quantize-transpose"), THREADS, log_of("causal-conv-update")]
    tool.write("in/suite.log", "".join([*parts, *parts, crash("radix-sort").read_text()]))
    assert were_seen(triage(tool)) + were_seen(triage(tool)) == [False, True]
    found = buckets(tool)
    assert {name: (one["count"], bool(one["ops"])) for name, one in found.items()} == {
        POINTERS: (1, True),
        BUFFERS: (1, True),
        STACK: (1, True),
        "launch": (1, False),
    }
    assert [found[BUFFERS][key] for key in ("kernel", "target", "origin")] == [
        "causal_conv_update",
        "hip:gfx950",
        f"in/suite.log:{''.join(parts[:2]).count(chr(10)) + 1}",
    ]


def test_a_logged_failure_stays_where_the_replay_shows_another(tool):
    tool.write("in/a.log", log_of("paged-decode-attention").replace("pointerAttrs.contains", "f"))
    assert len(triage(tool, "--no-reduce")["buckets"]) == 2


def test_each_compiler_adds_its_own_failure(tool):
    add(tool, "in", "quantize-transpose")
    add(tool, "in", "newest-nvidia-tmem-select")
    found = triage(tool, "--no-reduce", "--python", TRITON, "--python", NEWEST)["buckets"]
    assert {"Triton 3.6.0", "Triton 3.9.0"} == {name for one in found for name in one["versions"]}
    assert {one["count"] for one in found} == {1}


def test_a_compiler_is_known_by_its_build(tool):
    tool(crash("causal-conv-update"), "--no-finds", "-o", tool.write("in/small.mlir", ""))
    tool.env["VIRTUAL_ENV"] = str(NEWEST.parents[1])
    assert triage(tool, "--no-reduce")["buckets"] == []
    tool.env["VIRTUAL_ENV"] = str(TRITON.parents[1])
    assert were_seen(triage(tool, "--no-reduce", "--fail-on-new", code=1)) == [False]
    for python in (TRITON.with_name("python"), NEWEST):
        assert were_seen(triage(tool, "--no-reduce", "--python", python)) == [True]
    assert list(counts(tool, "store").values()) == [1]


def test_an_upgrade_that_cannot_replay_a_stored_failure_fails_no_job(tool):
    add(tool, "in", "causal-conv-update")
    triage(tool, "--no-reduce", "--python", NEWEST, code=3)
    triage(tool, "--no-reduce", "--python", TRITON)
    assert "lacks 1 pass" in triage(tool, "--no-reduce", "--python", NEWEST)["unread"][0]["reason"]
    assert were_seen(triage(tool, "--no-reduce", "--python", NEWEST)) == [True]


def test_a_reduction_that_was_cut_short_goes_on_with_more_time(tool):
    add(tool, "in", "radix-sort")
    nights = [triage(tool, "--reduce-time", seconds) for seconds in (0.001, 0.001, 60)]
    assert [were_seen(night) for night in nights] == [[False], [True], [False]]
    assert [night["buckets"][0]["ops"] > 4 for night in nights] == [True, True, False]
    assert nights[2]["buckets"][0]["count"] == 1


def test_a_tool_that_is_rebuilt_takes_its_inputs_again(tool):
    add(tool, "in", "radix-sort")
    tool.write("in/text.log", THREADS)
    seen = []
    for build in ("a", "a", "b"):
        tool.script("my-opt", f'# {build}\nexec mlir-opt-22 "$@"')
        seen.append(were_seen(triage(tool, "--no-reduce", "--opt", "./my-opt")))
    assert seen == [[False, False], [True, True], [False, True]]


def test_a_log_is_replayed_once_its_compiler_is_there(tool):
    add(tool, "in", "quantize-transpose", "log")
    assert triage(tool, "--python", "absent", code=3)["buckets"][0]["reproducer"] is None
    (bucket,) = triage(tool)["buckets"]
    assert (bucket["count"], bucket["versions"]) == (1, {"Triton 3.6.0": "fails"})
    assert bucket["ops"] < 10


@pytest.mark.parametrize("nights", [(TRITON, NEWEST), (TRITON, "absent"), ("absent", TRITON)])
def test_a_log_counts_once_whether_or_not_it_replays(tool, nights):
    add(tool, "in", "causal-conv-update", "log")
    for python in nights:
        found = triage(tool, "--python", python, code=3 if python == "absent" else 0)["buckets"]
    assert [(one["count"], one["ops"]) for one in found] == [(1, 6)]


def test_a_mistake_in_the_options_is_no_quiet_night(tool):
    tool.write("in/bare.mlir", crash("radix-sort").read_text().split("{-#")[0])
    assert "--pipeline" in triage(tool, "--pipeline", "builtin.module(cse", code=2)["error"]
    assert len(triage(tool, "--pipeline", "their-pass", code=3)["unread"]) == 1


def test_a_reduction_that_failed_is_done_again(tool):
    """The tool cannot print generic form, which only a reduction needs, while `full` is there."""
    add(tool, "in", "radix-sort")
    refuse = 'case "$*$in" in *op-generic*func.func*) [ -e full ] && exit 1 ;; esac'
    tool.script("my-opt", f'in=$(cat)\n{refuse}\nprintf %s "$in" | mlir-opt-22 "$@"')
    marker = tool.write("full", "")
    assert "is not reduced" in tool("triage", "in", "--store", "store", "--opt", "./my-opt").stderr
    assert buckets(tool)[STACK]["ops"] == 0
    marker.unlink()
    (bucket,) = triage(tool, "--opt", "./my-opt")["buckets"]
    assert (bucket["count"], bucket["ops"]) == (1, 4)
    assert were_seen(triage(tool, "--opt", "./my-opt")) == [True]


def link_to_copy(path):
    copy = shutil.move(path, path.parents[3] / "moved")
    path.symlink_to(copy)


DAMAGE = {
    "no-events": (lambda shard: shutil.rmtree(shard / "seen"), "lacks 1 event of the bucket"),
    "one-event": (lambda shard: min(shard.glob("seen/*/*")).unlink(), "lacks 1 event"),
    "damaged": (lambda shard: min(shard.glob("seen/*/*")).write_text("{"), "is damaged"),
    "locked": (lambda shard: min(shard.glob("seen/*/*")).chmod(0), "Permission denied"),
    "link": (lambda shard: link_to_copy(min(shard.glob("seen/*/*"))), "it is a link"),
    "no-reproducer": (lambda shard: min(shard.glob("buckets/*/*/*.mlir")).unlink(), "is missing"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_shard_that_is_not_whole_is_named_and_the_others_are_merged(tool, damage):
    tool.obey_file_modes()
    add(tool, "in", "radix-sort")
    triage(tool, store="shard")
    tool("triage", tool.write("a.log", THREADS), "--store", "whole")
    harm, said = DAMAGE[damage]
    harm(tool.folder / "shard")
    done = tool("merge", "--store", "store", "shard", "whole", code=2)
    assert said in done.stderr
    assert "launch-" in done.stdout
    assert were_seen(triage(tool)) == [damage == "no-reproducer"]


def test_a_recheck_names_a_reproducer_that_is_gone(tool):
    add(tool, "in", "radix-sort")
    (bucket,) = triage(tool)["buckets"]
    (tool.folder / "store" / bucket["reproducer"]).unlink()
    assert len(tool.json("recheck", "--store", "store", code=2)["unread"]) == 1


def test_an_empty_run_has_a_test_case_that_passes(tool):
    (tool.folder / "in").mkdir()
    triage(tool, "--junit", "j.xml")
    suite = ElementTree.parse(tool.folder / "j.xml").find("testsuite")
    assert [len(case) for case in suite.findall("testcase")] == [0]
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["1", "0", "0"]


def failed_test(file, name):
    return (
        f"____ {name} ____\n>       torch.testing.assert_close(got, want)\n"
        f"E       AssertionError: Tensor-likes are not close!\n\n{file}:9: AssertionError\n"
    )


def test_wrong_results_go_by_their_tests(tool):
    tests = [("a/test_a.py", "test_op[1]"), ("a/test_a.py", "test_scan"), ("test_b.py", "test_op")]
    tool.write("in/monday.log", "".join(failed_test(*one) for one in tests))
    tool.write("in/tuesday.log", failed_test("C:\\ci\\test_a.py", "test_op[2]"))
    found = triage(tool, "--junit", "j.xml", "--html", "p.html", "--summary", "s.md")["buckets"]
    assert {one["test"]: one["count"] for one in found} == {
        "a/test_a.py::test_op[1]": 2,
        "a/test_a.py::test_scan": 1,
        "test_b.py::test_op": 1,
    }
    for text in [
        *map(tool.read, ("j.xml", "p.html", "s.md")),
        tool("status", "--store=store").stdout,
    ]:
        assert "a/test_a.py::test_op[1] and 1 more" in text
        assert "in/monday.log:3" in text


EDGE = "'scf.while' op {}control flow edge from {} to Region #0: {}"
COUNTS = "source has 2 operands, but target successor needs 1"
WORDINGS = [
    EDGE.format(" region ", "Region #1", COUNTS),
    EDGE.format("region ", "Region #1", COUNTS),
    EDGE.format(
        "along ",
        "Operation scf.yield",
        "region branch point has 2 operands, but region successor needs 1 inputs",
    ),
]


def pass_log(cause):
    note = (
        "note: Pipeline failed while executing [`TritonGPUPrefetch` on 'builtin.module' operation]"
    )
    return f"k.py:3:1: error: {cause}\nk.py:1:0: {note}\n"


def record(tool, number, bucket, cause, pass_name):
    """Writes a sighting as release 0.1.0 did."""
    event = {"type": "seen", "bucket": bucket, "time": number, "path": "old.log", "stage": "pass"}
    event |= {"kind": "pass-failure", "pass": pass_name, "cause": cause}
    tool.write("store/store.json", '{"format": 1}')
    tool.write(f"store/seen/00/{number:016}.json", json.dumps(event))


def test_the_ids_of_one_bug_in_other_words_become_aliases(tool):
    released = ["pass-e5303c96a2fa", "pass-d8290f139963", "pass-5968d4748ba5"]
    for number, (bucket, cause) in enumerate(zip(released, WORDINGS, strict=True), 1):
        record(tool, number, bucket, cause, "TritonGPUPrefetch")
    tool("mark", "--store", "store", released[2], "https://example.org/7")
    tool.write("in/a.log", pass_log(WORDINGS[2]))
    (bucket,) = triage(tool, "--fail-on-new")["buckets"]
    assert (bucket["id"], bucket["state"], bucket["count"]) == (min(released), "known", 4)
    assert {bucket["id"], *bucket["aliases"]} > {*released}


def test_a_failure_that_is_now_read_rightly_keeps_its_id(tool):
    cause = "'tt.load' op operation destroyed but still has uses"
    record(tool, 1, "pass-f516138a0e00", cause, "")
    tool.write("in/a.log", pass_log(f"{cause}\nLLVM ERROR: {cause.split(' op ')[1]}"))
    assert counts(tool, "store") == {"pass-f516138a0e00": 1}
    triage(tool)
    assert counts(tool, "store") == {"pass-f516138a0e00": 2}


def test_a_pass_is_one_by_its_class_and_by_its_flag(tool):
    ir = (CASES.parent / "finds/branch-in-reduce.mlir").read_text()
    text = pass_log("'tt.reduce' op expects region #0 to have 0 or 1 blocks")
    text = text.replace("TritonGPUPrefetch", "SCFToControlFlowPass")
    tool.write("in/excerpt.log", text)
    tool.write("in/whole.log", text + ir)
    (bucket,) = triage(tool, "--no-reduce")["buckets"]
    assert (bucket["count"], len(bucket["aliases"])) == (2, 1)
