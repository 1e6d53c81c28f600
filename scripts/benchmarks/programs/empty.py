"""Launch nothing. Every other program pays for these imports too."""

import torch  # noqa: F401
import triton  # noqa: F401
