noinst_LTLIBRARIES += libselect.la
libselect_la_SOURCES = \
  runtime/select/document.c \
  runtime/select/document.h \
  runtime/select/dtypes.c \
  runtime/select/dtypes.h \
  runtime/select/name-map.c \
  runtime/select/name-map.h \
  runtime/select/program.c \
  runtime/select/program.h \
  runtime/select/read.c \
  runtime/select/records.c \
  runtime/select/records.h \
  runtime/select/selection.c \
  runtime/select/selection.h \
  runtime/select/write.c
libselect_la_LIBADD = $(YAML_LIBS)
