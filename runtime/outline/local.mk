noinst_LTLIBRARIES += liboutline.la
liboutline_la_SOURCES = \
  runtime/outline/constant.c \
  runtime/outline/constant.h \
  runtime/outline/describe.c \
  runtime/outline/describe.h \
  runtime/outline/footprint.c \
  runtime/outline/footprint.h \
  runtime/outline/frame.c \
  runtime/outline/frame.h \
  runtime/outline/idiom.c \
  runtime/outline/idiom.h \
  runtime/outline/memory.c \
  runtime/outline/memory.h \
  runtime/outline/object.c \
  runtime/outline/object.h \
  runtime/outline/reach.c \
  runtime/outline/reach.h
