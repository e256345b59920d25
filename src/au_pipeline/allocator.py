"""Keeping freed memory for the next batch or frame. Faulting a new array's pages in can cost more than filling it."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4


def keep_freed_memory() -> None:
    """For the rest of the process, have glibc reuse large blocks instead of handing them back to the system."""
    _tune({_M_MMAP_MAX: 0, _M_TRIM_THRESHOLD: -1})


def reuse_frame_memory() -> None:
    """The same for frames up to 1440p, and 128 MB of them. Larger ones would leave wide holes in the heap."""
    _tune({_M_MMAP_THRESHOLD: 16 * 2**20, _M_TRIM_THRESHOLD: 128 * 2**20})


def _tune(settings: dict[int, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        for setting, value in settings.items():
            ctypes.CDLL(None).mallopt(setting, value)
