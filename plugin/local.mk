include_HEADERS += \
  runtime/include/davit-block.h \
  runtime/include/davit-data.h \
  runtime/include/davit-debug.h \
  runtime/include/davit-graph.h \
  runtime/include/davit-grid.h \
  runtime/include/davit-macros.h \
  runtime/include/davit-threads.h
include_HEADERS += runtime/include/davit.h runtime/include/davit-operators.h

plugin_LTLIBRARIES += davit.la
davit_la_SOURCES = \
  passes/exact.cc \
  passes/exact.h \
  passes/footprint.cc \
  passes/footprint.h \
  passes/graph.cc \
  passes/grid.cc \
  passes/grid.h \
  passes/loop-map.cc \
  passes/loop-map.h \
  passes/notes.cc \
  passes/notes.h \
  passes/outline.cc \
  passes/outline/atomic.cc \
  passes/outline/bfloat.cc \
  passes/outline/bfloat.h \
  passes/outline/boundary.cc \
  passes/outline/boundary.h \
  passes/outline/builtin.cc \
  passes/outline/call.cc \
  passes/outline/checkpoint.cc \
  passes/outline/checkpoint.h \
  passes/outline/control.cc \
  passes/outline/data.cc \
  passes/outline/data.h \
  passes/outline/error-number.cc \
  passes/outline/error-number.h \
  passes/outline/expression.cc \
  passes/outline/fortify.cc \
  passes/outline/fortify.h \
  passes/outline/guard.cc \
  passes/outline/guard.h \
  passes/outline/helpers.cc \
  passes/outline/helpers.h \
  passes/outline/inlining.cc \
  passes/outline/inlining.h \
  passes/outline/intrinsic.cc \
  passes/outline/lifetime.cc \
  passes/outline/lifetime.h \
  passes/outline/math.cc \
  passes/outline/narrow.cc \
  passes/outline/narrow.h \
  passes/outline/outside.cc \
  passes/outline/outside.h \
  passes/outline/probe.cc \
  passes/outline/probe.h \
  passes/outline/profile.cc \
  passes/outline/profile.h \
  passes/outline/record.cc \
  passes/outline/record.h \
  passes/outline/reference.cc \
  passes/outline/region.cc \
  passes/outline/region.h \
  passes/outline/settle.cc \
  passes/outline/settle.h \
  passes/outline/thunk.cc \
  passes/outline/thunk.h \
  passes/outline/translation.cc \
  passes/outline/translation.h \
  passes/outline/types.cc \
  passes/outline/types.h \
  passes/outline/unseen.cc \
  passes/outline/writer.cc \
  passes/outline/writer.h \
  passes/passes.def \
  passes/passes.h \
  passes/select.cc \
  passes/select/signature.cc \
  passes/select/table.cc \
  passes/select/tests.cc \
  passes/select/trees.cc \
  passes/select/unit.cc \
  passes/select/unit.h \
  passes/static.cc \
  plugin/arguments.cc \
  plugin/arguments.h \
  plugin/attributes.cc \
  plugin/attributes.h \
  plugin/gcc.h \
  plugin/intrinsics.cc \
  plugin/intrinsics.def \
  plugin/intrinsics.h \
  plugin/kernel.cc \
  plugin/kernel.h \
  plugin/operators.cc \
  plugin/operators.h \
  plugin/plugin.cc \
  plugin/ranges.cc \
  plugin/ranges.h \
  plugin/remarks.cc \
  plugin/remarks.h \
  plugin/runtime.h
davit_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir) \
  -isystem $(GCC_PLUGIN_DIR)/include -DDAVIT_VERSION='"$(VERSION)"'
# GCC itself is built without RTTI and exceptions.
davit_la_CXXFLAGS = -std=gnu++14 $(WARNING_FLAGS) -fno-rtti -fno-exceptions
davit_la_LDFLAGS = -module -avoid-version -shared \
  -Wl,--version-script=$(srcdir)/plugin/davit.map
davit_la_LIBADD = \
  liboutline.la \
  libscalar.la \
  libanalysis.la \
  libabi.la \
  libselect.la \
  libir.la
