include_HEADERS += runtime/include/davit.h runtime/include/davit-operators.h

pkglib_LTLIBRARIES += davit.la
davit_la_SOURCES = \
  passes/outline.cc \
  passes/passes.def \
  passes/passes.h \
  passes/select.cc \
  passes/select/signature.cc \
  passes/select/table.cc \
  passes/select/tests.cc \
  passes/select/trees.cc \
  passes/select/unit.cc \
  passes/select/unit.h \
  plugin/arguments.cc \
  plugin/arguments.h \
  plugin/attributes.cc \
  plugin/attributes.h \
  plugin/gcc.h \
  plugin/kernel.cc \
  plugin/kernel.h \
  plugin/operators.cc \
  plugin/operators.h \
  plugin/plugin.cc
davit_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir) \
  -isystem $(GCC_PLUGIN_DIR)/include -DDAVIT_VERSION='"$(VERSION)"'
# GCC itself is built without RTTI and exceptions.
davit_la_CXXFLAGS = -std=gnu++14 $(WARNING_FLAGS) -fno-rtti -fno-exceptions
davit_la_LDFLAGS = -module -avoid-version -shared \
  -Wl,--version-script=$(srcdir)/plugin/davit.map
davit_la_LIBADD = \
  libabi.la \
  libselect.la \
  libir.la
EXTRA_DIST += plugin/davit.map
