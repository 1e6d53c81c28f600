"""Stores: buckets over several nights, shards, kills and full disks."""

import json
import shutil
import time

import pytest
from driver import NEWEST, ROOT, TRITON, crash, reproducer
from stores import UPSTREAM, add, buckets, counts

URL = "https://example.org/issues/7"
POINTERS, BUFFERS = "tritonamdgpu-canonicalize-pointers", "tritonamdgpu-convert-buffer-ops"
OUT_OF_RESOURCES = (
    "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, "
    "Hardware limit: 65536. Reducing block sizes or `num_stages` may help.\n"
)


def triage(tool, folder, *more, store="store", code=0):
    return tool.json("triage", folder, "--store", store, *more, code=code)


def states(tool):
    return {name: bucket["state"] for name, bucket in buckets(tool).items()}


def test_two_nights_with_a_kill_in_the_middle(tool):
    add(tool, "monday", "causal-conv-update", copies=2)
    add(tool, "monday", "causal-conv-update", "log")
    add(tool, "monday", "paged-decode-attention", "log", copies=2)
    add(tool, "monday", "radix-sort", copies=3)
    tool.write("monday/deep/launch.log", OUT_OF_RESOURCES)
    tool.write("monday/a.bin", bytes(range(256)) * 9)
    tool.write("monday/empty.log", "")
    tool.write("monday/cut.mlir", crash("radix-sort").read_text()[:900])

    process = tool.start("triage", "monday", "--store", "store", "--fail-on-new", "-j", 1)
    next(line for line in process.stderr if line.startswith("[4/12]"))
    process.kill()
    process.communicate()
    assert buckets(tool)[BUFFERS]["count"] == 3

    first = triage(tool, "monday", "--fail-on-new", code=1)
    assert all(one["seen_before"] for one in first["inputs"][:4])
    assert len(first["news"]) == 4
    found = buckets(tool)
    assert {name: one["count"] for name, one in found.items()} == {
        BUFFERS: 3,
        POINTERS: 2,
        "promote-buffers-to-stack": 3,
        "launch": 1,
    }
    assert set(states(tool).values()) == {"new"}
    assert found["launch"]["reproducer"] is None
    assert found[BUFFERS]["ops"] <= 6
    assert "Invalid index" in tool.failure("store/" + found[BUFFERS]["reproducer"])["message"]
    assert "Invalid index" in tool.read("store/" + found[BUFFERS]["report"])

    tool("mark", "--store", "store", found[POINTERS]["id"], URL)
    tool("recheck", "--store", "store", "--python", NEWEST, "--fail-on-new")
    assert (states(tool)[POINTERS], states(tool)[BUFFERS]) == ("known", "fixed")
    assert sorted(buckets(tool)[BUFFERS]["versions"].values()) == ["fails", "passes"]

    add(tool, "tuesday", "paged-decode-attention")
    add(tool, "tuesday", "radix-sort")
    assert triage(tool, "tuesday", "--fail-on-new")["news"] == []
    add(tool, "tuesday", "causal-conv-update")
    add(tool, "tuesday", "quantized-gemm")
    second = triage(tool, "tuesday", "--fail-on-new", code=1)
    assert [(one["state"], one["count"]) for one in second["buckets"]] == [
        ("new", 4),
        ("new", 1),
        ("new", 1),
        ("known", 3),
        ("fixed", 4),
    ]
    assert len(second["news"]) == 1
    after = buckets(tool)[POINTERS]
    assert (after["url"], after["first_seen"]) == (URL, found[POINTERS]["first_seen"])
    assert json.loads(tool.read(f"store/buckets/{after['id']}/bucket.json")) == after


def test_the_release_from_before_a_fix_brings_no_regression(tool):
    add(tool, "in", "causal-conv-update")
    triage(tool, "in")
    tool("recheck", "--store", "store", "--python", NEWEST)
    tool("recheck", "--store", "store", "--python", TRITON, "--label", "b7", "--fail-on-new")
    bucket = buckets(tool)[BUFFERS]
    assert (bucket["state"], bucket["count"]) == ("fixed", 1)
    assert bucket["versions"]["Triton 3.6.0 (b7)"] == "fails"
    assert sorted(bucket["states"].values()) == ["fixed", "new", "new"]


def test_a_recheck_finds_what_came_back_and_marking_settles_it(tool):
    """The builds of one tool differ in whether they run the pass that fails."""

    def build(day, passes):
        skip = "sed s/promote-buffers-to-stack/cse/" if passes else "cat"
        edit = 'set -- $(echo "$@" | sed s/promote-buffers-to-stack/cse/)' if passes else ""
        tool.script("my-opt", f'# {day}\n{edit}\n{skip} | mlir-opt-22 "$@"')

    def night(*words, code=0):
        return tool.json(
            *words, "--store", "store", "--opt", "./my-opt", "--fail-on-new", code=code
        )

    add(tool, "in", "radix-sort")
    build("monday", passes=False)
    night("triage", "in", code=1)
    build("tuesday", passes=True)
    assert night("recheck")["buckets"][0]["state"] == "fixed"
    build("monday", passes=False)
    assert night("recheck")["buckets"][0]["state"] == "fixed"
    build("wednesday", passes=False)
    (bucket,) = night("recheck", code=1)["buckets"]
    assert (bucket["state"], bucket["count"]) == ("regressed", 1)
    tool("mark", "--store", "store", bucket["id"], URL)
    assert list(states(tool).values()) == ["known"]


def test_a_reproducer_that_no_longer_parses_is_not_fixed(tool):
    add(tool, "in", "paged-decode-attention")
    triage(tool, "in")
    tool("recheck", "--store", "store", "--python", NEWEST)
    assert states(tool) == {POINTERS: "new"}
    assert "cannot-replay" in buckets(tool)[POINTERS]["versions"].values()


def test_the_reduced_form_splits_and_joins_generic_failures(tool):
    # The second pass alone trips over a cast that no other pass has left there.
    stray = """module attributes {"ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32} {
      tt.func @f() { %0 = builtin.unrealized_conversion_cast to i32 tt.return } }"""
    tool.write("in/stray.mlir", reproducer(stray, BUFFERS + "{arch-generation-name=gfx942}"))
    add(tool, "in", "causal-conv-update")
    tool(crash("causal-conv-update"), "-o", "in/small.mlir", "--no-finds")
    plain = triage(tool, "in", "--no-reduce", store="plain")["buckets"]
    assert [(one["count"], one["reproducer"]) for one in plain] == [(3, None)]
    split = triage(tool, "in")["buckets"]
    assert sorted(one["count"] for one in split) == [1, 2]
    assert all("Invalid index!" in one["cause"] for one in split)


def test_a_reduction_that_was_cut_short_is_done_again(tool):
    add(tool, "one", "paged-decode-attention")
    add(tool, "two", "paged-decode-attention")
    assert triage(tool, "one", "--reduce-time", 0.001)["buckets"][0]["ops"] > 50
    assert triage(tool, "two")["buckets"][0]["ops"] < 10


def test_half_a_reduction_names_no_bucket(tool):
    add(tool, "in", "attention-layer")
    (plain,) = triage(tool, "in", "--no-reduce", store="plain")["buckets"]
    assert [one["id"] for one in triage(tool, "in", "--reduce-time", 0.001)["buckets"]] == [
        plain["id"]
    ]


def test_a_run_with_corrected_options_is_not_skipped(tool):
    tool.write("in/bare.mlir", crash("radix-sort").read_text().split("{-#")[0])
    assert "it has no pipeline" in triage(tool, "in")["unread"][0]["reason"]
    assert triage(tool, "in", "--pipeline", "cse")["buckets"] == []
    failing = "canonicalize,func.func(promote-buffers-to-stack)"
    assert len(triage(tool, "in", "--pipeline", failing)["buckets"]) == 1


def test_a_missing_compiler_is_no_quiet_night(tool):
    add(tool, "in", "radix-sort")
    add(tool, "in", "causal-conv-update")
    assert len(triage(tool, "in", "--python", "absent", "--html", "p.html", code=3)["news"]) == 1
    assert "promote-buffers" in tool.read("p.html")
    assert len(triage(tool, "in", "--fail-on-new", code=1)["news"]) == 2
    assert "not checked" in tool("recheck", "--store", "store", "--python", "absent", code=3).stderr


def test_news_that_could_not_be_printed_stays_news(tool):
    add(tool, "in", "radix-sort")
    with open("/dev/full", "w") as full:
        tool.start("triage", "in", "--store", "store", stdout=full).communicate()
    triage(tool, "in", "--fail-on-new", code=1)


def test_only_the_last_compiler_of_a_recheck_decides_and_only_of_its_own_bugs(tool):
    add(tool, "in", "causal-conv-update")
    triage(tool, "in")
    triage(tool, crash("nbody-integrator"), "--opt", "mlir-opt-19")
    tool("recheck", "--store", "store", "--python", NEWEST, "--python", TRITON, "--fail-on-new")
    assert list(states(tool).values()) == ["new", "new"]
    assert sorted(buckets(tool)[BUFFERS]["versions"].values()) == ["fails", "passes"]


def test_buckets_of_one_form_are_joined(tool):
    # The real compiler, as a build with assertions would end.
    assertion = "opt: /llvm-project/Value.h:9: void erase(): Assertion `use_empty()\\x27 failed."
    edit = f"s|.signal 11 .*|{assertion}\\n\\x1esignal 6 0 0|"
    other = tool.script(
        "other-opt", f"mlir-opt-22 \"$@\" 2>err.$$\ncode=$?\nsed '{edit}' err.$$ >&2\nexit $code"
    )
    memref = "memref<1x1xcomplex<f32>>"
    ir = f"func.func @g() -> {memref} {{ %0 = memref.alloca() : {memref} return %0 : {memref} }}"
    tool.write("in/complex.mlir", reproducer(ir, "flatten-memref"))
    triage(tool, "in")
    (bucket,) = triage(tool, "in", "--opt", other)["buckets"]
    assert (bucket["count"], len(bucket["aliases"])) == (2, 1)
    tool("mark", "--store", "store", bucket["aliases"][0], URL)
    assert list(states(tool).values()) == ["known"]


@pytest.fixture
def single(tool):
    """A folder `in`, and the counts that one plain run gives for it."""
    for name in UPSTREAM:
        add(tool, "in", name, copies=4)
    triage(tool, "in", store="single")
    return counts(tool, "single")


def test_merged_shards_equal_a_single_run(tool, single):
    shards = [triage(tool, "in", "--shard", f"{n}/3", store=f"s{n}")["inputs"] for n in (1, 2, 3)]
    assert all(shards)
    assert sum(map(len, shards)) == 16
    tool("merge", "--store", "store", "s1", "s2", "s3", "--fail-on-new", code=1)
    tool("merge", "--store", "store", "s2", "--fail-on-new")
    assert counts(tool, "store") == single
    assert all(one["ops"] <= 6 for one in buckets(tool).values())


def test_runs_at_once(tool, single):
    runs = [tool.start("triage", "in", "--store", "store", "-q") for _ in range(3)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * 3
    assert counts(tool, "store") == single
    assert len(buckets(tool)) == 4


def test_kills_at_many_moments(tool, single):
    triage(tool, tool.write("nothing.log", ""))
    for step in range(1, 13):
        process = tool.start("triage", "in", "--store", "store")
        time.sleep(step * 0.04)
        process.kill()
        process.communicate()
        buckets(tool)
    triage(tool, "in")
    assert counts(tool, "store") == single


@pytest.mark.parametrize("writes", [1, 2, 3, 4, 9, 27])
def test_a_disk_that_fills_up(tool, single, writes):
    with tool.disk_full_after(writes):
        assert "No space left" in triage(tool, "in", code=2)["error"]
    assert not list((tool.folder / "store").rglob("*.tmp*"))
    buckets(tool)
    assert len(triage(tool, "in", "--fail-on-new", code=1)["news"]) == 4
    assert counts(tool, "store") == single


def test_a_damaged_file_is_named_and_the_rest_opens(tool, single):
    victim = min((tool.folder / "single/seen").rglob("*.json"))
    victim.write_text("<<<<<<< HEAD\n")
    assert victim.name in tool("status", "--store", "single").stderr
    assert sum(counts(tool, "single").values()) == 15
    triage(tool, "in", store="single")
    assert counts(tool, "single") == single


def test_a_store_of_format_1_opens(tool):
    shutil.copytree(ROOT / "tests/stores/format-1", tool.folder / "store")
    expected = json.loads((ROOT / "tests/stores/format-1.json").read_text())["buckets"]
    assert {one["state"] for one in expected} == {"new", "known", "fixed", "regressed"}
    found = buckets(tool)
    assert len(found) == len(expected)
    for bucket in expected:
        assert found[bucket["pass"] or bucket["stage"]].items() >= bucket.items()
    add(tool, "in", "radix-sort")
    add(tool, "in", "attention-layer")
    assert triage(tool, "in")["news"] == []


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({}, ["status"], "is no store"),
        ({"notes.txt": "mine"}, ["triage", "-"], "a new or empty one"),
        ({"store.json": '{"format": 2}'}, ["triage", "-"], "Upgrade tri-reduce"),
        ({"store.json": "{"}, ["status"], "is damaged"),
        ({"store.json": '{"format": 1}'}, ["mark", "nothing", URL], "no bucket nothing"),
        ({"store.json": '{"format": 1}'}, ["mark", "b", "javascript:x"], "no http or https URL"),
        ({"store.json": '{"format": 1}'}, ["merge", "absent"], "absent is no store"),
        ({}, ["triage", "-", "--html", "p", "--junit", "p"], "two of the results"),
        ({}, ["triage", "-", "--shard", "0/2"], "from 1 to N"),
    ],
)
def test_bad_use(tool, files, arguments, said):
    for name, text in files.items():
        tool.write(f"store/{name}", text)
    assert said in tool(*arguments, "--store", "store", code=2, stdin="").stderr
    assert {path.name for path in tool.folder.glob("store/*")} == set(files)


def test_a_result_with_no_op_of_triton_still_goes_to_triton(tool):
    pipeline = "builtin.module(tritongpu-global-scratch-memory-allocation)"
    tool.write("in/empty.mlir", reproducer("module {}", pipeline))
    assert tool.failure("in/empty.mlir")["message"] == "seenKernel"
    tool("triage", "in", "--store", "store", "--python", TRITON)
    (bucket,) = tool.json("recheck", "--store", "store", "--python", NEWEST)["buckets"]
    assert len(bucket["versions"]) == 2


def test_a_stores_options_for_ptxas_need_consent(tool):
    add(tool, "in", "ema-observer")
    tool("triage", "in", "--store", "store", "--oracle", "codegen")
    plain = '"compile_options": []'
    (note,) = (path for path in tool.folder.glob("store/**/*.json") if plain in path.read_text())
    text = note.read_text()
    note.write_text(text.replace(plain, '"compile_options": ["num_stages=1"]'))
    assert ": fails" in tool("recheck", "--store", "store").stderr
    note.write_text(text.replace(plain, '"compile_options": ["ptx_options=-ovictim"]'))
    said = tool("recheck", "--store", "store").stderr
    assert "ptx_options=-ovictim, which may write a file" in said
    assert " on Triton" not in said
    assert " on Triton" in tool("recheck", "--store", "store", "--trust-pass-options").stderr
