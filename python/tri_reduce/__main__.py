"""The `tri-reduce` command of a wheel. It hands over to the real program."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "tri-reduce")
    # This environment's Triton counts as beside the program, also when it is not active.
    os.environ["TRI_REDUCE_LAUNCHER_PYTHON"] = sys.executable
    # Python ignores this one, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
