noinst_LTLIBRARIES += libdriver.la
libdriver_la_SOURCES = \
  runtime/compiler/driver/compile.c \
  runtime/compiler/driver/compile.h \
  runtime/compiler/driver/passes.def \
  runtime/compiler/driver/sketch.c \
  runtime/compiler/driver/sketch.h

# Each layer comes before those that it uses.
backend_libraries = libcodegen.la libpass.la libtarget.la libmath.la \
  libscalar.la libanalysis.la libir.la libabi.la
compiler_libraries = libdriver.la libmap.la libloop.la $(backend_libraries)

pkglibexec_PROGRAMS += davit-jit
davit_jit_SOURCES = \
  runtime/compiler/driver/confine.c \
  runtime/compiler/driver/confine.h \
  runtime/compiler/driver/main.c \
  runtime/compiler/driver/order.c \
  runtime/compiler/driver/order.h
davit_jit_LDADD = libstore.la $(compiler_libraries)

noinst_PROGRAMS += davit-opt
davit_opt_SOURCES = \
  runtime/compiler/driver/davit-opt/facts.c \
  runtime/compiler/driver/davit-opt/main.c \
  runtime/compiler/driver/davit-opt/nest.c \
  runtime/compiler/driver/davit-opt/nest.h \
  runtime/compiler/driver/davit-opt/passes.def \
  runtime/compiler/driver/davit-opt/scalar.c
davit_opt_LDADD = liboutline.la $(compiler_libraries)

pkglibexec_PROGRAMS += davit-watch
davit_watch_SOURCES = runtime/compiler/driver/watch.c
davit_watch_LDADD = libstore.la libir.la libabi.la
