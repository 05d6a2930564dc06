lib_LTLIBRARIES += libdavit.la
libdavit_la_SOURCES = \
  runtime/lib/export.h \
  runtime/lib/launch.c
libdavit_la_LIBADD = libabi.la

# It stays loaded, because its threads and exit handler outlive a library of
# kernels that the program unloads.
libdavit_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete \
  -Wl,--version-script=$(srcdir)/runtime/lib/libdavit.map
EXTRA_libdavit_la_DEPENDENCIES = runtime/lib/libdavit.map
EXTRA_DIST += runtime/lib/libdavit.map
