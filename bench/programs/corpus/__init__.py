"""Real programs from Debian's source packages, with and without Davit.

SPDX-License-Identifier: GPL-3.0-or-later
"""
