# The simulated CUDA driver.  It is built for the tests and never installed.

check_PROGRAMS += testsuite/cuda-sim/libcuda.so.1
testsuite_cuda_sim_libcuda_so_1_SOURCES = \
  testsuite/cuda-sim/counts.def \
  testsuite/cuda-sim/driver/allocate.c \
  testsuite/cuda-sim/driver/capture.c \
  testsuite/cuda-sim/driver/context.c \
  testsuite/cuda-sim/driver/copy.c \
  testsuite/cuda-sim/driver/driver.h \
  testsuite/cuda-sim/driver/entry.c \
  testsuite/cuda-sim/driver/launch.c \
  testsuite/cuda-sim/driver/stream.c \
  testsuite/cuda-sim/driver/tools.c \
  testsuite/cuda-sim/memory.c \
  testsuite/cuda-sim/memory.h \
  testsuite/cuda-sim/ptx/access.c \
  testsuite/cuda-sim/ptx/code.h \
  testsuite/cuda-sim/ptx/control.c \
  testsuite/cuda-sim/ptx/decode.c \
  testsuite/cuda-sim/ptx/integer.c \
  testsuite/cuda-sim/ptx/machine.c \
  testsuite/cuda-sim/ptx/machine.h \
  testsuite/cuda-sim/ptx/matrix.c \
  testsuite/cuda-sim/ptx/module.c \
  testsuite/cuda-sim/ptx/parse.c \
  testsuite/cuda-sim/ptx/ptx.h \
  testsuite/cuda-sim/ptx/race.c \
  testsuite/cuda-sim/ptx/reader.h \
  testsuite/cuda-sim/ptx/real.c \
  testsuite/cuda-sim/ptx/symbol.c \
  testsuite/cuda-sim/ptx/token.c \
  testsuite/cuda-sim/sim.c \
  testsuite/cuda-sim/sim.h
testsuite_cuda_sim_libcuda_so_1_CPPFLAGS = -D_GNU_SOURCE \
  -I$(srcdir)/testsuite/cuda-sim
testsuite_cuda_sim_libcuda_so_1_CFLAGS = $(AM_CFLAGS) -fPIC -frounding-math \
  -ffp-contract=off
testsuite_cuda_sim_libcuda_so_1_LDADD = -lm
testsuite_cuda_sim_libcuda_so_1_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared \
  -pthread -Wl,-soname,libcuda.so.1,-z,nodelete,-z,defs -o $@

.PHONY: cuda-sim
cuda-sim: testsuite/cuda-sim/libcuda.so.1
