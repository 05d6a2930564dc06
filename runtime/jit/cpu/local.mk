noinst_LTLIBRARIES += libcpu.la
libcpu_la_SOURCES = \
  runtime/jit/cpu/target.c \
  runtime/jit/cpu/target.h
