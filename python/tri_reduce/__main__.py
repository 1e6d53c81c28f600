"""The `tri-reduce` command of a wheel. It hands over to the real program."""

import os
import signal
import sys

from . import program


def main() -> None:
    os.environ.update(program.ENVIRONMENT)
    # Python ignores this one, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program.PACKAGED, [program.PACKAGED, *sys.argv[1:]])


if __name__ == "__main__":
    main()
