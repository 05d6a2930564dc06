noinst_LTLIBRARIES += libtarget.la
libtarget_la_SOURCES = \
  runtime/compiler/target/cpu.c \
  runtime/compiler/target/cpu.h \
  runtime/compiler/target/cycles.c \
  runtime/compiler/target/cycles.h \
  runtime/compiler/target/device.c \
  runtime/compiler/target/device.h \
  runtime/compiler/target/gpu.c \
  runtime/compiler/target/gpu.h \
  runtime/compiler/target/libmvec.c \
  runtime/compiler/target/libmvec.h
