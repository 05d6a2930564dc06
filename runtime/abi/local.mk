noinst_LTLIBRARIES += libabi.la
libabi_la_SOURCES = \
  runtime/abi/cpu.c \
  runtime/abi/cpu.h \
  runtime/abi/reason.c \
  runtime/abi/reason.h \
  runtime/abi/reasons.def \
  runtime/abi/region.h \
  runtime/abi/signature.h \
  runtime/abi/table.h \
  runtime/abi/variant.h
