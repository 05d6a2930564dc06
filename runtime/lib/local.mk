lib_LTLIBRARIES += libdavit.la
libdavit_la_SOURCES = \
  runtime/lib/apart.c \
  runtime/lib/apart.h \
  runtime/lib/cache.c \
  runtime/lib/cache.h \
  runtime/lib/call.c \
  runtime/lib/call.h \
  runtime/lib/compile.c \
  runtime/lib/compile.h \
  runtime/lib/cores.c \
  runtime/lib/cores.h \
  runtime/lib/cost.c \
  runtime/lib/cost.h \
  runtime/lib/cuda/bytes.c \
  runtime/lib/cuda/bytes.h \
  runtime/lib/cuda/data.c \
  runtime/lib/cuda/driver.c \
  runtime/lib/cuda/driver.def \
  runtime/lib/cuda/driver.h \
  runtime/lib/cuda/gpu.c \
  runtime/lib/cuda/gpu.h \
  runtime/lib/cuda/lane.c \
  runtime/lib/cuda/lane.h \
  runtime/lib/cuda/map.c \
  runtime/lib/cuda/map.h \
  runtime/lib/cuda/memo.c \
  runtime/lib/cuda/memo.h \
  runtime/lib/cuda/mirror.c \
  runtime/lib/cuda/mirror.h \
  runtime/lib/cuda/offload.c \
  runtime/lib/cuda/offload.h \
  runtime/lib/cuda/place.c \
  runtime/lib/cuda/place.h \
  runtime/lib/cuda/resident.c \
  runtime/lib/cuda/resident.h \
  runtime/lib/cuda/span.h \
  runtime/lib/cuda/stock.c \
  runtime/lib/cuda/stock.h \
  runtime/lib/cuda/transaction.c \
  runtime/lib/cuda/transaction.h \
  runtime/lib/cuda/view.c \
  runtime/lib/cuda/weigh.c \
  runtime/lib/cuda/weigh.h \
  runtime/lib/dispatch.c \
  runtime/lib/dispatch.h \
  runtime/lib/export.h \
  runtime/lib/gate.c \
  runtime/lib/gate.h \
  runtime/lib/graph/crew.c \
  runtime/lib/graph/crew.h \
  runtime/lib/graph/device.c \
  runtime/lib/graph/device.h \
  runtime/lib/graph/dot.c \
  runtime/lib/graph/effects.c \
  runtime/lib/graph/effects.h \
  runtime/lib/graph/graph.c \
  runtime/lib/graph/graph.h \
  runtime/lib/graph/history.c \
  runtime/lib/graph/history.h \
  runtime/lib/graph/interval.c \
  runtime/lib/graph/interval.h \
  runtime/lib/graph/links.c \
  runtime/lib/graph/links.h \
  runtime/lib/graph/order.c \
  runtime/lib/graph/order.h \
  runtime/lib/graph/plan.c \
  runtime/lib/graph/plan.h \
  runtime/lib/graph/replay.c \
  runtime/lib/graph/replay.h \
  runtime/lib/graph/run.c \
  runtime/lib/json.c \
  runtime/lib/json.h \
  runtime/lib/launch.c \
  runtime/lib/machine.h \
  runtime/lib/operators.c \
  runtime/lib/places.c \
  runtime/lib/places.h \
  runtime/lib/pool.c \
  runtime/lib/pool.h \
  runtime/lib/process.c \
  runtime/lib/process.h \
  runtime/lib/registry.c \
  runtime/lib/registry.h \
  runtime/lib/report.c \
  runtime/lib/report.h \
  runtime/lib/scratch.c \
  runtime/lib/scratch.h \
  runtime/lib/settings.c \
  runtime/lib/settings.h \
  runtime/lib/spawn.c \
  runtime/lib/spawn.h \
  runtime/lib/state.c \
  runtime/lib/state.h \
  runtime/lib/system.c \
  runtime/lib/system.h \
  runtime/lib/trace-file.c \
  runtime/lib/trace-file.h \
  runtime/lib/trace.c \
  runtime/lib/trace.h \
  runtime/lib/trial.c \
  runtime/lib/trial.h \
  runtime/lib/tune.c \
  runtime/lib/tune.h \
  runtime/lib/variants.c \
  runtime/lib/variants.h \
  runtime/lib/verify.c \
  runtime/lib/verify.h
libdavit_la_CPPFLAGS = $(AM_CPPFLAGS) \
  -DJIT_FROM_LIBDIR=$(call relative_path,$(libdir),$(pkglibexecdir))
libdavit_la_LIBADD = libabi.la

# It stays loaded, because its threads and exit handler outlive a library of
# kernels that the program unloads.
libdavit_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete \
  -Wl,--version-script=$(srcdir)/runtime/lib/libdavit.map
EXTRA_libdavit_la_DEPENDENCIES = runtime/lib/libdavit.map
