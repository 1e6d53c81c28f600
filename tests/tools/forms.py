"""The ways in which a log gets wrapped on its way to us. Each takes its text."""

import html
import json
import textwrap


def prefixed(prefix):
    def wrap(log):
        lines = enumerate(log.splitlines())
        return "".join(prefix.format(n=n, s=n // 3 % 60) + line + "\n" for n, line in lines)

    return wrap


def interleaved(prefix, other):
    def wrap(log):
        return "".join(
            f"{prefix.format(rank=0, n=n)}{line}\n{prefix.format(rank=1, n=n)}{other(line)}\n"
            for n, line in enumerate(log.splitlines())
        )

    return wrap


def hard_wrapped(width, pad=False):
    def wrap(log):
        parts = [
            line[at : at + width]
            for line in log.splitlines()
            for at in range(0, len(line) or 1, width)
        ]
        return "".join((part.ljust(width) if pad else part) + "\n" for part in parts)

    return wrap


def container_records(log):
    records = []
    for n, line in enumerate(log.splitlines()):
        parts = [line[at : at + 200] for at in range(0, len(line) or 1, 200)]
        for left, part in zip(range(len(parts) - 1, -1, -1), parts):
            records.append(
                f"2026-05-02T10:00:00.{n * 7}+01:00 stderr {'P' if left else 'F'} {part}\n"
            )
    return "".join(records)


def first_ir_line_prefixed(prefix):
    return lambda log: log.replace("\n#blocked = ", f"\n{prefix}#blocked = ", 1)


def with_foreign_lines(log):
    lines = log.splitlines(keepends=True)
    lines[20:20] = ["step 41: loss 2.5 (lr 3e-4)\n", "train.py:9: UserWarning: slow at 50% load\n"]
    return "".join(lines)


def wrapped_pipeline(log):
    def wrap(line):
        if "pipeline: " not in line:
            return line
        return textwrap.fill(line, 93, break_long_words=False, break_on_hyphens=False)

    return "".join(wrap(line) + "\n" for line in log.splitlines())


RANK, CI = prefixed("[rank2]:"), prefixed("2026-05-02T10:00:{s:02}.{n:07}Z ")
FORMS = {
    "plain": lambda log: log,
    "rank": RANK,
    "glog": prefixed("E0502 10:00:{s:02}.{n:06} 77 torch/_inductor/x.py:5] [0/0] "),
    "colour": prefixed("\x1b[1;36m(Worker_TP0 pid=9)\x1b[0;0m "),
    "colour-without-esc": prefixed("[36m(Worker pid=9)[0m "),
    "stacked": lambda log: CI(prefixed("(Engine pid=3) ")(RANK(log))),
    "srun": prefixed(" 3: "),
    "compose": prefixed("trainer-1  | "),
    "pytest": prefixed("E   "),
    "quoted": prefixed("> "),
    "python-comment": prefixed("# "),
    "never-seen": prefixed("~~<job a{n:x}f9 | {n:>6}>~~ "),
    "blank-after-each": lambda log: prefixed("steps/0 [default6]:")(log).replace("\n", "\n\n"),
    "ranks-chatting": interleaved("[rank{rank}]: ", lambda line: "step ok"),
    "ranks-both-failing": interleaved("[rank{rank}]: ", lambda line: line),
    "unknown-ranks-both-failing": interleaved("<{n} w{rank}> ", lambda line: line),
    "first-line-only": first_ir_line_prefixed("2026-05-02T10:00:00.5 - "),
    "behind-a-bar": lambda log: " 10%|#   | 1/9\r 22%|##  | 2/9 [00:01<00:04]" + log,
    "foreign-lines": with_foreign_lines,
    "container-records": container_records,
    "no-indent": lambda log: "\n".join(line.strip() for line in log.splitlines() if line.strip()),
    "nbsp": lambda log: log.replace("  ", "\u00a0\u00a0"),
    "crlf-bom": lambda log: log.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda log: ("\ufeff" + log).encode("utf-16-be"),
    "markdown": lambda log: f"My module {{ fails }}.\n<details>\n\n~~~llvm\n{log}~~~\n</details>\n",
    "glued-fence": lambda log: "Output:```" + log.replace("#-}\n", "#-}```and then\n"),
    "html": lambda log: f'<pre class="log">{html.escape(log)}</pre>',
    "html-breaks": lambda log: html.escape(log).replace("\n", "<br>"),
    "json-record": lambda log: json.dumps({"level": "error", "message": log}),
    "json-lines": lambda log: "".join(
        json.dumps({"log": line, "stream": "stderr"}) + "\n" for line in log.splitlines(True)
    ),
    "notebook": lambda log: json.dumps({"outputs": [{"text": log.splitlines(True)}]}, indent=1),
    "python-repr": lambda log: f"worker died: {log.encode()!r}\n",
    "wrapped-80": hard_wrapped(80),
    "wrapped-and-padded": hard_wrapped(137, pad=True),
    "wrapped-pipeline": wrapped_pipeline,
    "twice": lambda log: log + log,
    "late-in-a-long-log": lambda log: prefixed("[{n}] ")("fine\n" * 16380 + log),
}
