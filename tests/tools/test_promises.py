"""What release 0.1.0 promises to scripts and to stores: flags, JSON, exit codes, ids and hashes.

The values here and in tests/promises were taken from that release, and must never be regenerated.
A later release may add flags, choices, moves and keys, so those are checked as subsets.
"""

import json
import os
import re
import shutil

import numpy as np
import pytest
import xxhash
from driver import CASES, NEWEST, ROOT, TRITON, Driver, crash, reproducer
from stores import add, counts

LOGS = ROOT / "tests/logs"
SOFTMAX = ROOT / "corpus/kernels/softmax"
SEEDS = [SOFTMAX / "kernel.ttir", ROOT / "corpus/kernels/scatter-add/kernel.ttir"]
URL = "https://example.org/issues/7"
HEALTHY = reproducer("func.func @main() { return }", "builtin.module(cse)")
LAUNCH_LOG = (
    "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, "
    "Hardware limit: 65536. Reducing block sizes or `num_stages` may help.\n"
)


@pytest.fixture(scope="module", autouse=True)
def no_worker():
    """The variable stands for --worker, which is a part of a store's keys."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TRI_REDUCE_WORKER", raising=False)
        yield


# In these lists, `=` follows an option that takes a value, and `-o,--output` is one option.
COMPILERS = """--python= --opt= --opt-arg= --load-dialect-plugin= --load-pass-plugin= --worker=
    --trust-pass-options"""
LIMITS = "--timeout= --memory-limit="
PIPELINE = f"--json -q,--quiet {COMPILERS} --pipeline= --target= --compile-option="
COMPILING = f"{PIPELINE} {LIMITS} --allow-unregistered-dialect --skip-unknown-passes --oracle="
LAUNCH = "--device= --launch= --seed="
REPLAY = f"--pick= {COMPILING} {LAUNCH}"
SEARCH = f"{REPLAY} -o,--output= --match= --test= -j,--jobs= --max-time="
STORE = "--json --store= --fail-on-new --junit= --summary= --html="
INTAKE = f"{COMPILING} {STORE} -j,--jobs= --label= --reduce-time= --no-reduce --shard="
# Each command has its positionals, as in its line of usage, and its options.
COMMANDS = {
    "reduce": (
        "[INPUT]",
        f"{SEARCH} --report= --lit= --no-finds --list-moves --moves= --skip-moves= --version",
    ),
    "replay": ("[INPUT]", REPLAY),
    "bisect": ("[INPUT]", SEARCH),
    "extract": ("[INPUT]", f"--pick= -o,--output= {PIPELINE}"),
    "triage": ("PATH...", f"{INTAKE} --no-replay"),
    "run": (
        "[INPUT]",
        f"--pick= --save= --json -q,--quiet {LAUNCH} {COMPILERS} --compile-option= {LIMITS}",
    ),
    "fuzz": ("[SEED...]", f"{INTAKE} --seed= --rounds= --max-time= --shuffle-passes"),
    "recheck": ("", f"{STORE} -q,--quiet --label= {COMPILERS} {LIMITS} -j,--jobs="),
    "status": ("", STORE),
    "mark": ("BUCKET URL", STORE),
    "merge": ("SOURCE...", STORE),
    "doctor": ("", f"--json {COMPILERS}"),
    "completion": ("SHELL", ""),
}
ORACLES = "crash codegen miscompile fault"
DEVICES = "cpu cuda hip"
MOVES = """isolate-pass drop-passes drop-options drop-locations advance-ir shrink-launch
    drop-symbols forward-kinds erase-ops drop-arguments drop-results fold-branches merge-blocks
    drop-carried inline-regions forward-operands drop-block-arguments bypass-blocks return-early
    empty-regions inline-calls unwrap-modules drop-operands reuse-values bypass-casts return-values
    use-arguments use-constants run-cleanups lower-rank merge-arguments drop-attributes
    drop-properties drop-resources merge-layouts shrink-dimensions simplify-elements fewer-warps
    simplify-layouts simplify-constants rename-symbols"""


def words_of(command):
    """A reduction is the default command, and has no name on the command line."""
    return [] if command == "reduce" else [command]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_positionals_and_options(tool, command):
    positionals, options = COMMANDS[command]
    text = tool(*words_of(command), "--help").stdout
    assert re.search(r"^Usage: .*\[OPTIONS\](.*)", text, re.M)[1].strip() == positionals
    # The name of a value is one space from its option, and the description is further.
    listed = re.findall(r"^  (-\S+)( (?!Needs:|Excludes:)\S)?", text, re.M)
    found = {name + "=" * bool(value) for names, value in listed for name in names.split(",")}
    for option in ["-h,--help", *options.split()]:
        names = option.rstrip("=").split(",")
        assert {name + "=" * option.endswith("=") for name in names} <= found
        assert any(set(names) <= set(one.split(",")) for one, _ in listed)


@pytest.mark.parametrize(
    ("command", "option", "choices"),
    [
        *((one, "--oracle", ORACLES) for one in ("reduce", "replay", "bisect", "triage")),
        ("fuzz", "--oracle", "crash miscompile"),
        *((one, "--device", DEVICES) for one in ("reduce", "replay", "bisect", "run")),
    ],
)
def test_an_option_keeps_its_choices(tool, command, option, choices):
    # Values are checked before --help is answered, so nothing has to run.
    tool(*words_of(command), option, "no-such-choice", "--help", code=2)
    for choice in choices.split():
        tool(*words_of(command), option, choice, "--help")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_keeps_its_shells(tool, shell):
    assert "tri-reduce" in tool("completion", shell).stdout


def test_the_moves_keep_their_names(tool):
    result = tool.json("--list-moves")
    assert_shape(result, {"moves": [{"name": str, "summary": str}]})
    assert set(MOVES.split()) <= {move["name"] for move in result["moves"]}


def assert_shape(value, shape, place="$"):
    """A shape is a type, a tuple of types, a list of one shape, or a dict of the keys to have.

    A list of one shape has to have an element, so that the shape is put to the test.
    """
    if isinstance(shape, dict):
        assert type(value) is dict, place
        for key, inner in shape.items():
            assert key in value, f"{place} lacks {key}"
            assert_shape(value[key], inner, f"{place}.{key}")
    elif isinstance(shape, list):
        assert type(value) is list, place
        assert value, f"{place} is empty"
        for index, element in enumerate(value):
            assert_shape(element, shape[0], f"{place}[{index}]")
    elif shape is not object:
        assert type(value) in (shape if isinstance(shape, tuple) else (shape,)), place


NULL = type(None)
TEXT_OR_NULL = (str, NULL)
NUMBER = (int, float)
COMPILER = {"name": str, "path": str}
FAILURE = {
    "kind": str,
    **dict.fromkeys(["pass", "outer_pass", "message", "detail", "file", "function"], TEXT_OR_NULL),
    "line": (int, NULL),
    "signal": (int, NULL),
    "frames": list,
}
ASSERTION = {
    **FAILURE,
    **dict.fromkeys(["pass", "outer_pass", "message", "file", "function"], str),
    "line": int,
}
BEFORE_AND_AFTER = {"before": int, "after": int}
RATE = {"runs": int, "failures": int, "symptoms": int}
BISECTED = {
    "compiler": COMPILER,
    "failure": ASSERTION,
    "pipeline": str,
    "passes": BEFORE_AND_AFTER,
    "needed_passes": [str],
    "skipped_passes": list,
    "logged": str,
    "input_rate": NULL,
    "result_rate": NULL,
    "notes": list,
    "stopped_early": bool,
    "trials": int,
    **dict.fromkeys(["time_limit", "seconds", "compiler_seconds", "own_cpu_seconds"], NUMBER),
}
REPLAYED = {
    "compiler": COMPILER,
    "status": str,
    "failure": ASSERTION,
    "logged": str,
    "skipped_passes": list,
    "option_notes": list,
    "seconds": NUMBER,
}
REPRODUCER = {"origin": str, "passes": [str], "copies": int, "missing": list, "notes": list}
PROBLEM = {
    "stage": str,
    "bucket": str,
    **dict.fromkeys(["cause", "pass", "location"], TEXT_OR_NULL),
    "line": (int, NULL),
}
TRIAGED = {
    **PROBLEM,
    **dict.fromkeys(["others", "advice", "links", "reproducers", "replays"], list),
    "path": str,
    "facts": dict,
    "seen_before": bool,
    "error": NULL,
}
BUCKET = {
    **dict.fromkeys(["id", "state", "first_seen", "last_seen", "stage", "cause", "path"], str),
    **dict.fromkeys(["url", "kind", "pass", "reproducer", "report"], TEXT_OR_NULL),
    "aliases": list,
    "count": int,
    "days": dict,
    "versions": dict,
    "ops": (int, NULL),
}
REDUCED_BUCKET = {
    **BUCKET,
    **dict.fromkeys(["kind", "pass", "reproducer", "report"], str),
    "ops": int,
}
ASSERTING_LOG = CASES / "causal-conv-update/crash.log"


def test_the_json_of_a_reduction(tool):
    shape = {
        **BISECTED,
        "output": str,
        "launch": NULL,
        "ops": BEFORE_AND_AFTER,
        "replay": str,
        "finds": [{"path": str, "failure": FAILURE, "lacks_passes": bool}],
    }
    assert_shape(tool.json(CASES / "paged-decode-attention/crash.log", "-o", "out.mlir"), shape)


def test_the_json_of_a_reduction_with_a_launch(tool):
    wide = {"grid": [7], "args": [str(SOFTMAX / "in0.npy"), str(SOFTMAX / "in1.npy"), 100]}
    launch = tool.write("wide.json", json.dumps(wide))
    options = ["--oracle", "fault", "--launch", launch, "--moves", "drop-passes", "-o", "out.mlir"]
    result = tool.json(SOFTMAX / "kernel.ttir", *options)
    assert_shape(result, {"launch": str, "logged": NULL, "failure": {**FAILURE, "detail": str}})


def test_the_json_of_a_flaky_reduction(tool):
    # It is the real compiler, but one run in three of the pipeline is skipped.
    flaky = tool.script(
        "flaky-opt",
        'case "$*" in *print-op-generic*|*"builtin.module()"*|*dump-pass*) ;;\n'
        '*) echo >>runs; [ $(($(wc -l <runs) % 3)) != 0 ] || exit 0;; esac\nexec mlir-opt-22 "$@"',
    )
    options = ["--opt", flaky, "-j", 1, "--moves", "isolate-pass", "-o", "out.mlir"]
    result = tool.json(crash("histogram-equalizer"), *options)
    assert_shape(result, {"input_rate": RATE, "result_rate": RATE})


def test_the_json_of_bisect(tool):
    assert_shape(tool.json("bisect", ASSERTING_LOG), BISECTED)


def test_the_json_of_replay(tool):
    result = tool.json("replay", ASSERTING_LOG, code=1)
    assert_shape(result, {"results": [REPLAYED]})
    signal = tool.json("replay", crash("attention-layer"), code=1)["results"]
    shape = {
        "compiler": {"name": str, "path": NULL},
        "failure": {**FAILURE, "signal": int, "frames": [str], "file": NULL, "line": NULL},
        "logged": NULL,
    }
    assert_shape(signal, [{**REPLAYED, **shape}])
    lacking = tool.write("lacking.mlir", HEALTHY.replace("cse", "cse,no-such-pass"))
    skipped = tool.json("replay", lacking, "--skip-unknown-passes")
    assert_shape(skipped, {"results": [{"skipped_passes": [str]}]})


def test_the_json_of_replay_on_several_compilers(tool):
    pythons = ["--python", TRITON, "--python", NEWEST, "--python", "./no-python"]
    options = [*pythons, "--skip-unknown-passes"]
    results = tool.json("replay", ASSERTING_LOG, *options, code=1)["results"]
    assert [one["status"] for one in results] == ["fails", "passes", "cannot-run"]
    assert_shape(results[0], REPLAYED)
    assert_shape(results[1], {**REPLAYED, "failure": NULL})
    assert_shape(results[2], {**REPLAYED, "failure": NULL, "logged": NULL, "error": str})


def test_the_json_of_extract(tool):
    shape = {"reproducer": str, "output": NULL, "reproducers": [REPRODUCER]}
    assert_shape(tool.json("extract", ASSERTING_LOG), shape)
    assert_shape(tool.json("extract", ASSERTING_LOG, "-o", "out.mlir"), {**shape, "output": str})


@pytest.fixture(scope="module")
def logs(no_worker):
    """What triage says of each file in tests/logs, by the file's name."""
    inputs = Driver(LOGS).json("triage", ".", "--no-replay")["inputs"]
    return {os.path.basename(one["path"]): one for one in inputs}


def test_the_json_of_triage_by_the_text(tool, logs):
    assert_shape(list(logs.values()), [TRIAGED])
    assert_shape(logs["pass-capability-thread.md"], {"others": [PROBLEM]})
    assert_shape(logs["pass-order-macos.log"], {"reproducers": [{**REPRODUCER, "missing": [str]}]})
    assert_shape(logs["none-ir-dump.log"], {"cause": NULL, "reproducers": [{"notes": [str]}]})
    link = "https://github.com/user-attachments/files/1/crash.log"
    text = tool.write("issue.md", f"torch: 2.9.0\nSee {link}\n{LAUNCH_LOG}")
    (issue,) = tool.json("triage", text)["inputs"]
    assert_shape(issue, {"links": [str]})
    facts = {key: value for one in [*logs.values(), issue] for key, value in one["facts"].items()}
    names = "kernel target gpu triton torch rocm cuda python inductor_metadata"
    assert_shape(facts, dict.fromkeys(names.split(), str))


def test_the_json_of_triage_with_replays(tool):
    pythons = ["--python", TRITON, "--python", "./no-python"]
    (one,) = tool.json("triage", CASES / "quantize-transpose/crash.log", *pythons)["inputs"]
    known = {"cause": str, "pass": str, "location": str, "line": int, "advice": [str]}
    assert_shape(one, {**TRIAGED, **known, "reproducers": [REPRODUCER]})
    assert [replay["status"] for replay in one["replays"]] == ["same", "cannot-replay"]
    replay = {"compiler": COMPILER, "status": str, "skipped_passes": list}
    assert_shape(one["replays"][0], {**replay, "reason": NULL, "failure": FAILURE})
    assert_shape(one["replays"][1], {**replay, "reason": str, "failure": NULL})


def test_the_json_of_run(tool):
    shape = {"status": str, "failure": NULL, "undefined": list, "printed": str, "seconds": NUMBER}
    text = """tt.func @k(%p: !tt.ptr<i32>) {
      %poison = ub.poison : i32
      tt.store %p, %poison : !tt.ptr<i32>
      tt.return
    }"""
    launch = tool.launch([1], [np.ones(1, np.int32)])
    passed = tool.json("run", tool.write("poison.mlir", text), *launch)
    assert_shape(passed, {**shape, "undefined": [str]})
    failed = tool.json("run", "poison.mlir", *tool.launch([1], [np.ones(0, np.int32)]), code=1)
    assert_shape(failed, {**shape, "failure": {**FAILURE, "message": str, "detail": str}})
    assert (passed["status"], failed["status"]) == ("passes", "fails")


def test_the_json_and_exit_codes_of_the_commands_of_a_store(tool):
    news = {"buckets": [REDUCED_BUCKET], "news": [str]}
    no_news = {**news, "news": list}
    add(tool, "in", "radix-sort")
    first = tool.json("triage", "in", "--store", "one", "--fail-on-new", code=1)
    assert_shape(first, {**news, "inputs": [TRIAGED]})
    (bucket,) = first["buckets"]
    assert list(bucket["days"].items()) == [(bucket["first_seen"][:10], 1)]
    assert list(bucket["versions"].values()) == ["fails"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", bucket["last_seen"])
    again = tool.json("triage", "in", "--store", "one", "--fail-on-new")
    assert_shape(again, {**no_news, "inputs": [TRIAGED]})

    assert_shape(tool.json("merge", "one", "--store", "two", "--fail-on-new", code=1), news)
    assert_shape(tool.json("merge", "one", "--store", "two", "--fail-on-new"), no_news)

    # Without its `reported` event, the bucket is news again.
    (reported,) = tool.folder.glob("two/notes/*/reported-*.json")
    reported.unlink()
    assert_shape(tool.json("status", "--store", "two"), news)
    assert_shape(tool.json("status", "--store", "two", "--fail-on-new", code=1), news)
    assert_shape(tool.json("recheck", "--store", "two", "--fail-on-new", code=1), news)
    assert_shape(tool.json("recheck", "--store", "two", "--fail-on-new"), no_news)
    tool("status", "--store", "two", "--fail-on-new")

    marked = tool.json("mark", "--store", "two", bucket["id"], URL, "--fail-on-new")
    assert_shape(marked, {**no_news, "buckets": [{**REDUCED_BUCKET, "url": str}]})
    assert_shape(json.loads(tool.read(f"two/buckets/{bucket['id']}/bucket.json")), REDUCED_BUCKET)
    tool("triage", tool.write("launch.log", LAUNCH_LOG), "--store", "two")
    for reported in tool.folder.glob("two/notes/launch-*/reported-*.json"):
        reported.unlink()
    both = tool.json("mark", "--store", "two", bucket["id"], URL, "--fail-on-new", code=1)
    unreduced = dict.fromkeys(["url", "kind", "pass", "reproducer", "report", "ops"], NULL)
    assert_shape(both["buckets"][0], {**BUCKET, **unreduced})


def test_the_json_of_doctor(tool):
    result = tool.json("doctor", "--python", "./no-python")
    finding = {"kind": str, "name": str, "path": str, "found": bool, "detail": str}
    assert_shape(result, {"findings": [finding]})
    assert {"builtin", "triton", "opt", "device"} <= {one["kind"] for one in result["findings"]}


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (1, "healthy.mlir"),
        (1, "-- true"),
        (1, "bisect healthy.mlir"),
        (1, "extract launch.log"),
        (2, "absent.mlir"),
        *((2, f"{one} absent.mlir") for one in ("replay", "bisect", "extract", "triage", "run")),
        (2, "fuzz absent.mlir --store store"),
        (2, "recheck --store absent"),
        (2, "status --store absent"),
        (2, "merge --store store absent"),
        (2, f"mark --store old no-such-bucket {URL}"),
        (3, "healthy.mlir --pipeline no-such-pass"),
        (3, "replay healthy.mlir --pipeline no-such-pass"),
        (3, "bisect healthy.mlir --pipeline no-such-pass"),
        (3, "triton.mlir --pipeline cse --python ./no-python"),
        (3, "replay healthy.mlir --opt ./no-opt"),
        (3, "bisect triton.mlir --pipeline cse --python ./no-python"),
        (3, "extract triton.mlir --target cuda:90 --python ./no-python"),
        (3, "run triton.mlir --python ./no-python"),
        (3, "fuzz triton.mlir --store store --rounds 1 --python ./no-python"),
    ],
)
def test_an_error_keeps_its_exit_code_and_its_json(tool, code, line):
    tool.write("healthy.mlir", HEALTHY)
    tool.write("launch.log", LAUNCH_LOG)
    shutil.copy(SOFTMAX / "kernel.ttir", tool.folder / "triton.mlir")
    tool.write("old/store.json", '{"format": 1}')
    result = tool.json(*line.split(), code=code)
    assert_shape(result, {"error": str, "exit_code": int})
    assert result["exit_code"] == code


@pytest.mark.parametrize("command", COMMANDS)
def test_bad_usage_exits_with_2(tool, command):
    result = tool.json(*words_of(command), "--no-such-option", code=2)
    assert_shape(result, {"error": str, "exit_code": int})


def test_a_store_that_lacks_its_compiler_exits_with_3(tool):
    add(tool, "in", "causal-conv-update")
    result = tool.json("triage", "in", "--store", "store", "--python", "./no-python", code=3)
    assert_shape(result, {"inputs": [TRIAGED], "buckets": list, "news": list})
    shutil.copytree(ROOT / "tests/stores/format-1", tool.folder / "old")
    result = tool.json("recheck", "--store", "old", "--python", "./no-python", code=3)
    assert_shape(result, {"buckets": [BUCKET], "news": list})


def test_a_launch_file_may_have_a_byte_order_mark_and_unknown_keys(tool):
    shutil.copytree(SOFTMAX, tool.folder, dirs_exist_ok=True)
    text = '\ufeff{"grid": [%d, 1, 1], "args": ["in0.npy", "in1.npy", 100], "remark": {"a": [1]}}'
    # The buffers have six rows, so the fault shows that the grid was read.
    for rows, code in [(6, 0), (7, 1)]:
        tool("run", "kernel.ttir", "--launch", tool.write("launch.json", text % rows), code=code)


def test_the_logs_keep_their_buckets(logs):
    lines = (ROOT / "tests/promises/log-buckets.tsv").read_text().splitlines()[1:]
    pinned = dict(line.split("\t") for line in lines)
    assert pinned
    assert {name: logs[name]["bucket"] for name in pinned} == pinned


# Each case has its bucket with --no-reduce.
UNREDUCED = {
    "attention-layer": "pass-08e03e3ab91c",
    "causal-conv-update": "pass-09ab0b772a5b",
    "fp4-weight-gemm": "pass-9741054c594a",
    "histogram-equalizer": "pass-b2e1de910b53",
    "int8-affinity-matmul": "pass-47230d730938",
    "mxfp4-linear": "pass-b2b1ac01da18",
    "paged-decode-attention": "pass-7b6b28254b38",
    "quantize-transpose": "pass-6fe299948fca",
    "quantized-gemm": "pass-604d4cecd254",
    "radix-sort": "pass-39d9c34fe0c4",
    "spectral-norm-scale": "pass-2be7b03ebea4",
    "stick-breaking-attention": "pass-6c8d21d114b7",
}
# Each case has its bucket, the folder of its reduction, and its form if its failure is generic.
REDUCED = {
    "attention-layer": ("pass-49ec6d0310d4-cb33", "ca7ebbe6d9b0", "175d4df490ee1886"),
    "causal-conv-update": ("pass-09ab0b772a5b-5a83", "4d9104694ef3", "52837bcee5345ea5"),
    "fp4-weight-gemm": ("pass-9741054c594a", "fe7c1cc1b464", None),
    "histogram-equalizer": ("pass-b2e1de910b53", "b6d6bbf5a98d", None),
    "int8-affinity-matmul": ("pass-47230d730938-aba2", "94d5064b85cf", "8f83760b689258bf"),
    "quantize-transpose": ("pass-6fe299948fca", "108c27293c28", None),
    "radix-sort": ("pass-39d9c34fe0c4", "647945a02ffc", None),
    "spectral-norm-scale": ("pass-2be7b03ebea4-961a", "6309a773c7b0", "cd4cb18af00dca3f"),
}
# Each type of event has these keys besides `type`, `bucket` and `time`.
EVENTS = {
    "seen": dict.fromkeys(["path", "stage", "kind", "pass", "cause", "compiler", "result"], str),
    "reduced": {
        **dict.fromkeys(["folder", "failure", "pass", "target"], str),
        **dict.fromkeys(["passes", "ops", "bytes", "megabytes"], int),
        **dict.fromkeys(["stopped_early", "flaky", "unregistered"], bool),
        "compile_options": list,
        "timeout": NULL,
        # With no --oracle, its value is no promise.
        "oracle": object,
    },
    "formed": {"form": str},
    "marked": {"url": str},
    "checked": {"compiler": str, "result": str, "aside": bool},
    "reported": {},
}


def short_hash(text, digits=16):
    return xxhash.xxh3_64_hexdigest(text.encode())[:digits]


def events(tool, pattern):
    paths = sorted((tool.folder / "store").glob(pattern))
    return {path: json.loads(path.read_text()) for path in paths}


def buckets_by_case(tool):
    seen = events(tool, "seen/*/*.json").values()
    return {re.fullmatch(r"in/(.*)-0\.mlir", one["path"])[1]: one["bucket"] for one in seen}


@pytest.fixture(scope="module")
def filled(no_worker, tmp_path_factory):
    """Its folder has a store of the reduced cases, with events of every type."""
    tool = Driver(tmp_path_factory.mktemp("filled"))
    for name in REDUCED:
        add(tool, "in", name)
    tool("triage", "in", "--store", "store")
    tool("mark", "--store", "store", buckets_by_case(tool)["radix-sort"], URL)
    tool("recheck", "--store", "store")
    return tool


def test_the_cases_keep_their_buckets_without_a_reduction(tool):
    for name in UNREDUCED:
        add(tool, "in", name)
    tool("triage", "in", "--store", "store", "--no-reduce")
    assert buckets_by_case(tool) == UNREDUCED


def test_the_cases_keep_their_buckets_with_a_reduction(filled):
    assert buckets_by_case(filled) == {name: pinned[0] for name, pinned in REDUCED.items()}
    assert counts(filled, "store") == {pinned[0]: 1 for pinned in REDUCED.values()}


@pytest.mark.parametrize("name", REDUCED)
def test_a_reduction_keeps_its_folder_and_its_form(filled, name):
    """Both also depend on the reduced text, so a change to what the moves yield changes them.

    The first assertion on the folder holds for any text, which tells that from a changed hash.
    """
    bucket, folder, form = REDUCED[name]
    (reduced,) = events(filled, f"notes/{bucket}/reduced-*.json").values()
    text = filled.read(f"store/{reduced['folder']}/reproducer.mlir")
    assert reduced["folder"] == f"buckets/{bucket}/{short_hash(text, 12)}"
    assert reduced["folder"] == f"buckets/{bucket}/{folder}"
    assert filled.read(f"store/{reduced['folder']}/report.md")
    formed = events(filled, f"notes/{bucket}/formed-*.json").values()
    assert [one["form"] for one in formed] == ([form] if form else [])


def test_a_note_is_named_by_the_hash_of_its_text(filled):
    notes = events(filled, "notes/*/*")
    assert notes
    for path, event in notes.items():
        assert path.parent.name == event["bucket"]
        assert path.name == f"{event['type']}-{short_hash(path.read_text())}.json"


@pytest.mark.parametrize("kind", EVENTS)
def test_an_event_keeps_its_keys(filled, kind):
    assert json.loads(filled.read("store/store.json")) == {"format": 1}
    found = events(filled, "seen/*/*.json" if kind == "seen" else f"notes/*/{kind}-*.json")
    assert_shape(list(found.values()), [{"type": str, "bucket": str, "time": int, **EVENTS[kind]}])
    for path, event in found.items():
        assert event["type"] == kind
        # The bound is loose, since it only has to tell microseconds from other units.
        assert event["time"] == pytest.approx(path.stat().st_mtime * 1e6, rel=0.01)


def test_a_reduction_records_the_oracle_that_was_given(tool):
    add(tool, "in", "ema-observer")
    tool("triage", "in", "--store", "store", "--oracle", "codegen")
    (reduced,) = events(tool, "notes/*/reduced-*.json").values()
    assert (reduced["bucket"], reduced["oracle"], reduced["target"]) == (
        "codegen-f23721929ba3",
        "codegen",
        "hip:gfx950",
    )


# These are the parts of the options' fingerprint, with their defaults.
MANNER = {
    **{name: [] for name in ("pythons", "opt_args", "plugins", "compile_options")},
    **dict.fromkeys(["opt", "worker", "label", "oracle", "target", "pipeline"], ""),
    **dict.fromkeys(["no_replay", "no_reduce", "trust", "unregistered"], False),
    "timeout": 0,
    "megabytes": 4096,
}
LABEL = 'é"\\/7'
# Each line of options has the parts that it changes.
OPTIONS = {
    "--opt my-opt --opt-arg=--b --opt-arg=--a": {"opt": "my-opt", "opt_args": ["--b", "--a"]},
    "--load-pass-plugin p.so --load-dialect-plugin d.so": {
        "plugins": ["--load-dialect-plugin=d.so", "--load-pass-plugin=p.so"]
    },
    "--compile-option num_warps=8 --compile-option num_stages=1": {
        "compile_options": ["num_warps=8", "num_stages=1"]
    },
    "--worker my-worker": {"worker": "my-worker"},
    f"--label {LABEL}": {"label": LABEL},
    "--oracle crash": {"oracle": "crash"},
    "--target hip:gfx942": {"target": "hip:gfx942"},
    "--pipeline cse,canonicalize": {"pipeline": "cse,canonicalize"},
    "--no-replay": {"no_replay": True},
    "--no-reduce": {"no_reduce": True},
    "--trust-pass-options": {"trust": True},
    "--allow-unregistered-dialect": {"unregistered": True},
    "--timeout 2.5": {"timeout": 2.5},
    "--memory-limit 512": {"megabytes": 512},
}


def key_of(path, parts):
    values = list({**MANNER, **parts}.values())
    manner = [*values[:4], values[4:10], *values[10:]]
    text = json.dumps(manner, separators=(",", ":"), ensure_ascii=False)
    # Seconds that are not whole are written with 17 digits, where Python writes the fewest.
    text = text.replace(",0.1,", ",0.10000000000000001,")
    status = path.stat()
    return short_hash(f"{path.resolve()}|{status.st_size}|{status.st_mtime_ns}|{text}")


def record_as_released(tool, key, bucket, **keys):
    """Writes the one sighting that release 0.1.0 kept of an input."""
    event = {"type": "seen", "bucket": bucket, "time": 1, "kind": "", "pass": "", "cause": ""}
    tool.write("store/store.json", '{"format": 1}')
    text = json.dumps({**event, "path": "earlier", "stage": bucket.split("-")[0], **keys})
    tool.write(f"store/seen/{key[:2]}/{key}.json", text)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        pytest.param("", {}, id="defaults"),
        *(pytest.param(line, parts, id=line.split()[0]) for line, parts in OPTIONS.items()),
        pytest.param(
            " ".join(OPTIONS),
            {name: value for parts in OPTIONS.values() for name, value in parts.items()},
            id="all",
        ),
        pytest.param("--python new --python ./old", {"pythons": ["new", "./old"]}, id="--python"),
        pytest.param("--oracle codegen", {"oracle": "codegen"}, id="codegen"),
        pytest.param("--oracle miscompile", {"oracle": "miscompile"}, id="miscompile"),
        pytest.param("--oracle fault", {"oracle": "fault"}, id="fault"),
        pytest.param("--timeout 30", {"timeout": 30}, id="whole-timeout"),
        pytest.param("--timeout 0.1", {"timeout": 0.1}, id="inexact-timeout"),
        pytest.param(
            "-q -j 3 --reduce-time 5 --skip-unknown-passes --shard 1/1", {}, id="not-in-the-key"
        ),
    ],
)
def test_a_file_keeps_its_key(tool, line, parts):
    """With another key, a store would count every file that it has seen once more."""
    # The log has no reproducer, so the compilers that are named need not exist.
    log = tool.write("real/launch.log", LAUNCH_LOG)
    os.utime(log, ns=(0, 1_700_000_000_123_456_789))
    (tool.folder / "link.log").symlink_to(log)
    record_as_released(tool, key_of(log, parts), "launch-9ccca8ac783e")
    tool("triage", "link.log", "--store", "store", *line.split())
    assert counts(tool, "store") == {"launch-9ccca8ac783e": 1}


def test_a_wrong_result_that_was_marked_stays_known_under_its_test(tool):
    log = tool.write("in/monday.log", (LOGS / "wrong-cumsum-pytest.log").read_text())
    record_as_released(tool, key_of(log, {}), "wrong-result-7f4df948c9b7")
    tool("mark", "--store", "store", "wrong-result-7f4df948c9b7", URL)
    tool.write("in/tuesday.log", log.read_text())
    tool.write("in/wednesday.log", log.read_text().replace("reverse_cumsum", "sort"))
    found = tool.json("triage", "in", "--store", "store")["buckets"]
    assert {one["test"]: one["state"] for one in found} == {
        None: "known",
        "tests/test_avocet.py::test_reverse_cumsum": "known",
        "tests/test_avocet.py::test_sort": "new",
    }


@pytest.mark.parametrize(("compiler", "count"), [("Triton 3.6.0", 1), ("Triton 3.5.1", 2)])
def test_a_replayed_file_keeps_its_key_on_its_release(tool, compiler, count):
    add(tool, "in", "causal-conv-update")
    bucket = REDUCED["causal-conv-update"][0]
    key = key_of(next((tool.folder / "in").iterdir()), {})
    record_as_released(tool, key, bucket, compiler=compiler, result="fails")
    tool("triage", "in", "--store", "store")
    assert counts(tool, "store") == {bucket: count}


def test_a_fuzz_run_keeps_its_json_and_its_keys(tool):
    """A key hashes the mutant's text, so it also depends on what the mutations yield."""
    options = ["--store", "store", "--seed", 1, "--target", "hip:gfx942", "--no-reduce"]
    result = tool.json("fuzz", *SEEDS, *options, "--rounds", 3, "--fail-on-new", code=1)
    numbers = dict.fromkeys(["seed", "rounds", "tried", "invalid", "failed"], int)
    assert_shape(result, {**numbers, "buckets": [BUCKET], "news": [str]})
    seen = events(tool, "seen/*/*")
    released = {
        "d9072398261a8dfb": ("fuzz --seed 1, round 0", "pass-160d999d62e0"),
        "c7868b3ab36b4520": ("fuzz --seed 1, round 2", "pass-d1e90b408cf7"),
    }
    assert {(one["path"], one["bucket"]) for one in seen.values()} == {*released.values()}

    # The third shard of three has round 2, whose find the store has already.
    shard = tool.json("fuzz", *SEEDS, *options, "--rounds", 3, "--shard", "3/3", "--fail-on-new")
    assert (shard["rounds"], shard["failed"] > 0) == (1, True)
    assert events(tool, "seen/*/*") == seen

    shutil.rmtree(tool.folder / "store")
    for key, (_, bucket) in released.items():
        record_as_released(tool, key, bucket, compiler="Triton 3.6.0", result="fails")
    tool("fuzz", *SEEDS, *options, "--rounds", 3)
    assert counts(tool, "store") == {bucket: 1 for _, bucket in released.values()}


# Each shard has the files that it picks.
SHARDS = {
    "1/3": "d.log deep/c.log deep/d.log e.log h.log i.log",
    "2/3": "a.log b.log c.log deep/b.log g.log",
    "3/3": "deep/a.log f.log",
}


@pytest.mark.parametrize("shard", SHARDS)
def test_a_shard_keeps_its_files(tool, shard):
    for name in " ".join(SHARDS.values()).split():
        tool.write(f"in/{name}", LAUNCH_LOG)

    def picked(*paths):
        inputs = tool.json("triage", *paths, "--shard", shard)["inputs"]
        return sorted(one["path"].rsplit("in/", 1)[1] for one in inputs)

    # A file goes by its path within the folder that is given, or else by its name.
    names = SHARDS[shard].split()
    assert picked("in") == picked(f"{tool.folder}/in/") == names
    files = sorted(tool.folder.glob("in/*.log"))
    assert picked(*files) == [name for name in names if "/" not in name]
