# An ordinary makefile, which knows nothing of Davit.
# SPDX-License-Identifier: MIT
CFLAGS = -O2
LDLIBS = -lm

galaxy: galaxy.o gravity.o picture.o
galaxy.o gravity.o picture.o: galaxy.h
