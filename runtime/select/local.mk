noinst_LTLIBRARIES += libselect.la
libselect_la_SOURCES = \
  runtime/select/document.c \
  runtime/select/document.h \
  runtime/select/name-map.c \
  runtime/select/name-map.h \
  runtime/select/read.c \
  runtime/select/selection.c \
  runtime/select/selection.h \
  runtime/select/write.c
libselect_la_LIBADD = $(YAML_LIBS)
