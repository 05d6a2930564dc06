lib_LTLIBRARIES += libdavit.la
libdavit_la_SOURCES = \
  runtime/lib/ambient.c \
  runtime/lib/ambient.h \
  runtime/lib/amx.c \
  runtime/lib/amx.h \
  runtime/lib/apart.c \
  runtime/lib/apart.h \
  runtime/lib/breakdown.c \
  runtime/lib/breakdown.h \
  runtime/lib/budget.c \
  runtime/lib/budget.h \
  runtime/lib/built-in.c \
  runtime/lib/built-in.h \
  runtime/lib/cache.c \
  runtime/lib/cache.h \
  runtime/lib/call.c \
  runtime/lib/call.h \
  runtime/lib/callees.c \
  runtime/lib/callees.h \
  runtime/lib/cgroup.c \
  runtime/lib/cgroup.h \
  runtime/lib/compile.c \
  runtime/lib/compile.h \
  runtime/lib/continuation.c \
  runtime/lib/cores.c \
  runtime/lib/cores.h \
  runtime/lib/cost.c \
  runtime/lib/cost.h \
  runtime/lib/cpus.c \
  runtime/lib/cpus.h \
  runtime/lib/device/bytes.c \
  runtime/lib/device/bytes.h \
  runtime/lib/device/cost-model.c \
  runtime/lib/device/cost-model.h \
  runtime/lib/device/cuda/functions.def \
  runtime/lib/device/cuda/operations.c \
  runtime/lib/device/data.c \
  runtime/lib/device/device.h \
  runtime/lib/device/driver.c \
  runtime/lib/device/driver.h \
  runtime/lib/device/gpu.c \
  runtime/lib/device/gpu.h \
  runtime/lib/device/headroom.c \
  runtime/lib/device/headroom.h \
  runtime/lib/device/map.c \
  runtime/lib/device/map.h \
  runtime/lib/device/memo.c \
  runtime/lib/device/memo.h \
  runtime/lib/device/memory-pool.c \
  runtime/lib/device/memory-pool.h \
  runtime/lib/device/mirror.c \
  runtime/lib/device/mirror.h \
  runtime/lib/device/offload.c \
  runtime/lib/device/offload.h \
  runtime/lib/device/operations.h \
  runtime/lib/device/pipeline.c \
  runtime/lib/device/pipeline.h \
  runtime/lib/device/placement.c \
  runtime/lib/device/placement.h \
  runtime/lib/device/resident.c \
  runtime/lib/device/resident.h \
  runtime/lib/device/stream.c \
  runtime/lib/device/stream.h \
  runtime/lib/device/tensor-cores.c \
  runtime/lib/device/tensor-cores.h \
  runtime/lib/device/transaction.c \
  runtime/lib/device/transaction.h \
  runtime/lib/device/view.c \
  runtime/lib/device/write-back.c \
  runtime/lib/device/write-back.h \
  runtime/lib/dispatch.c \
  runtime/lib/dispatch.h \
  runtime/lib/export.h \
  runtime/lib/gate.c \
  runtime/lib/gate.h \
  runtime/lib/graph/device.c \
  runtime/lib/graph/device.h \
  runtime/lib/graph/dot.c \
  runtime/lib/graph/edges.c \
  runtime/lib/graph/edges.h \
  runtime/lib/graph/effects.c \
  runtime/lib/graph/effects.h \
  runtime/lib/graph/graph.c \
  runtime/lib/graph/graph.h \
  runtime/lib/graph/history.c \
  runtime/lib/graph/history.h \
  runtime/lib/graph/interval.c \
  runtime/lib/graph/interval.h \
  runtime/lib/graph/order.c \
  runtime/lib/graph/order.h \
  runtime/lib/graph/plan.c \
  runtime/lib/graph/plan.h \
  runtime/lib/graph/replay.c \
  runtime/lib/graph/replay.h \
  runtime/lib/graph/run.c \
  runtime/lib/graph/scheduler.c \
  runtime/lib/graph/scheduler.h \
  runtime/lib/homes.c \
  runtime/lib/homes.h \
  runtime/lib/hints.c \
  runtime/lib/hints.h \
  runtime/lib/host.c \
  runtime/lib/host.h \
  runtime/lib/imports.c \
  runtime/lib/imports.h \
  runtime/lib/intercept.c \
  runtime/lib/intercept.h \
  runtime/lib/json.c \
  runtime/lib/json.h \
  runtime/lib/keep.c \
  runtime/lib/keep.h \
  runtime/lib/launch.c \
  runtime/lib/launch.h \
  runtime/lib/libm.c \
  runtime/lib/libm.h \
  runtime/lib/link.c \
  runtime/lib/link.h \
  runtime/lib/lookup.c \
  runtime/lib/lookup.h \
  runtime/lib/loop-map.c \
  runtime/lib/loop-map.h \
  runtime/lib/machine.h \
  runtime/lib/mappings.c \
  runtime/lib/mappings.h \
  runtime/lib/names.c \
  runtime/lib/objects.c \
  runtime/lib/objects.h \
  runtime/lib/operators.c \
  runtime/lib/original.c \
  runtime/lib/original.h \
  runtime/lib/pace.h \
  runtime/lib/places.c \
  runtime/lib/places.h \
  runtime/lib/pool.c \
  runtime/lib/pool.h \
  runtime/lib/process.c \
  runtime/lib/process.h \
  runtime/lib/race.c \
  runtime/lib/race.h \
  runtime/lib/ranks.c \
  runtime/lib/ranks.h \
  runtime/lib/record.c \
  runtime/lib/record.h \
  runtime/lib/registry.c \
  runtime/lib/registry.h \
  runtime/lib/report.c \
  runtime/lib/report.h \
  runtime/lib/sampler.c \
  runtime/lib/sampler.h \
  runtime/lib/scratch.c \
  runtime/lib/scratch.h \
  runtime/lib/seats.c \
  runtime/lib/seats.h \
  runtime/lib/settings.c \
  runtime/lib/settings.h \
  runtime/lib/signals.c \
  runtime/lib/signals.h \
  runtime/lib/span.h \
  runtime/lib/spawn.c \
  runtime/lib/spawn.h \
  runtime/lib/spin.h \
  runtime/lib/state.c \
  runtime/lib/state.h \
  runtime/lib/symbols.c \
  runtime/lib/symbols.h \
  runtime/lib/system.c \
  runtime/lib/system.h \
  runtime/lib/tally.c \
  runtime/lib/tally.h \
  runtime/lib/trace-file.c \
  runtime/lib/trace-file.h \
  runtime/lib/trace.c \
  runtime/lib/trace.h \
  runtime/lib/tune.c \
  runtime/lib/tune.h \
  runtime/lib/variant.c \
  runtime/lib/variant.h \
  runtime/lib/verify.c \
  runtime/lib/verify.h \
  runtime/lib/workers.c \
  runtime/lib/workers.h
libdavit_la_CPPFLAGS = $(AM_CPPFLAGS) \
  -DJIT_FROM_LIBDIR=$(call relative_path,$(libdir),$(pkglibexecdir))
libdavit_la_LIBADD = libabi.la

# It stays loaded, because its threads and exit handler outlive a library of
# kernels that the program unloads.
libdavit_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete \
  -Wl,--version-script=$(srcdir)/runtime/lib/libdavit.map
EXTRA_libdavit_la_DEPENDENCIES = runtime/lib/libdavit.map

# The archive has one object, whose own names are local as in the shared library.
staticlibdir = $(libdir)
staticlib_DATA = .libs/libdavit.a
CLEANFILES += .libs/libdavit.a
.libs/libdavit.a: libdavit.la
	$(AM_V_GEN)$(CC) -r -nostdlib -flinker-output=nolto-rel -o .libs/libdavit.o \
	  $(foreach object,$(libdavit_la_OBJECTS),$(dir $(object)).libs/$(notdir $(object:.lo=.o))) \
	  .libs/libabi.a && $(OBJCOPY) --localize-hidden .libs/libdavit.o && \
	  rm -f $@ && $(AR) crD $@ .libs/libdavit.o
