noinst_LTLIBRARIES += libtarget.la
libtarget_la_SOURCES = \
  runtime/compiler/target/cpu.c \
  runtime/compiler/target/cpu.h \
  runtime/compiler/target/device.c \
  runtime/compiler/target/device.h
