noinst_LTLIBRARIES += libabi.la
libabi_la_SOURCES = \
  runtime/abi/compiler.c \
  runtime/abi/compiler.h \
  runtime/abi/cpu.c \
  runtime/abi/cpu.h \
  runtime/abi/description.c \
  runtime/abi/description.h \
  runtime/abi/entry.c \
  runtime/abi/entry.h \
  runtime/abi/footprint.h \
  runtime/abi/notes.h \
  runtime/abi/path.c \
  runtime/abi/path.h \
  runtime/abi/policy.c \
  runtime/abi/policy.h \
  runtime/abi/reason.c \
  runtime/abi/reason.h \
  runtime/abi/reasons.def \
  runtime/abi/region.h \
  runtime/abi/signature.c \
  runtime/abi/signature.h \
  runtime/abi/step.c \
  runtime/abi/step.h \
  runtime/abi/steps.def \
  runtime/abi/table.h \
  runtime/abi/view.h \
  runtime/abi/variant.h runtime/abi/device.h
