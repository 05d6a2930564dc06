"""Calls `step' from an interpreter that has its usual handlers and imports."""

# SPDX-License-Identifier: GPL-3.0-or-later

import ctypes
import faulthandler
import signal

COUNT = 1 << 17

faulthandler.enable()
signal.signal(signal.SIGUSR1, lambda *_: None)
signal.raise_signal(signal.SIGUSR1)
library = ctypes.CDLL("./extension.so")
library.step_is_right.restype = ctypes.c_bool
arrays = (ctypes.c_float * (2 * COUNT))()
assert all(library.step_is_right(arrays, COUNT) for _ in range(3))
