noinst_LTLIBRARIES += liboutline.la
liboutline_la_SOURCES = \
  runtime/compiler/outline/calls.c \
  runtime/compiler/outline/calls.h \
  runtime/compiler/outline/constant.c \
  runtime/compiler/outline/constant.h \
  runtime/compiler/outline/continuation.c \
  runtime/compiler/outline/continuation.h \
  runtime/compiler/outline/cycle.c \
  runtime/compiler/outline/cycle.h \
  runtime/compiler/outline/describe.c \
  runtime/compiler/outline/describe.h \
  runtime/compiler/outline/footprint.c \
  runtime/compiler/outline/footprint.h \
  runtime/compiler/outline/frame.c \
  runtime/compiler/outline/frame.h \
  runtime/compiler/outline/idiom.c \
  runtime/compiler/outline/idiom.h \
  runtime/compiler/outline/memory.c \
  runtime/compiler/outline/memory.h \
  runtime/compiler/outline/object.c \
  runtime/compiler/outline/object.h \
  runtime/compiler/outline/prospect.c \
  runtime/compiler/outline/prospect.h \
  runtime/compiler/outline/reach.c \
  runtime/compiler/outline/reach.h \
  runtime/compiler/outline/roles.c \
  runtime/compiler/outline/roles.h \
  runtime/compiler/outline/survey.c \
  runtime/compiler/outline/survey.h
