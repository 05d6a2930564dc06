CLEAN_FOLDERS += testsuite/gcc-12 testsuite/glibc-*

check_PROGRAMS += make-nests
make_nests_SOURCES = \
  testsuite/long/nests/access.c \
  testsuite/long/nests/buffers.c \
  testsuite/long/nests/expression.c \
  testsuite/long/nests/loop.c \
  testsuite/long/nests/main.c \
  testsuite/long/nests/nest.c \
  testsuite/long/nests/nest.h \
  testsuite/long/nests/pattern.c \
  testsuite/long/nests/print.c \
  testsuite/long/nests/single.c \
  testsuite/long/nests/statement.c
make_nests_LDADD = libir.la

check_PROGRAMS += ask-selection
ask_selection_SOURCES = testsuite/long/torchgen/ask.c
ask_selection_LDADD = libselect.la libir.la
CLEAN_FOLDERS += testsuite/torchgen

CLEAN_FOLDERS += testsuite/aarch64

.PHONY: check-aarch64
check-aarch64:
	@$(srcdir)/testsuite/long/aarch64/run $(RUNFLAGS)

.PHONY: check-spellings
check-spellings: all
	@$(srcdir)/bench/spellings/run $(RUNFLAGS)

.PHONY: check-torchgen
check-torchgen: all ask-selection$(EXEEXT)
	@$(srcdir)/testsuite/long/torchgen/run

check_PROGRAMS += backend-cases
check_LTLIBRARIES = libcases.la
libcases_la_SOURCES = \
  testsuite/long/backend/areas.c \
  testsuite/long/backend/cases.h \
  testsuite/long/backend/generate.c \
  testsuite/long/backend/interpret.c
cases_libraries = libcases.la $(backend_libraries) -lm
backend_cases_SOURCES = testsuite/long/backend/main.c
backend_cases_LDADD = $(cases_libraries)

# It runs on machines that have a CUDA driver and no libgccjit.  Which driver
# it finds is up to LD_LIBRARY_PATH.
check_PROGRAMS += ptx-cases
ptx_cases_SOURCES = testsuite/long/backend/gpu.c
ptx_cases_LDADD = $(cases_libraries) testsuite/cuda-sim/libcuda.so.1

check_PROGRAMS += math-cases
math_cases_SOURCES = testsuite/long/backend/math.c
math_cases_LDADD = $(cases_libraries) -lmpfr

long_suites = check-backend check-tsvc check-torture check-vect \
  check-graphite check-csmith \
  check-nests check-wild check-chains check-ptx check-gpu-forms check-libm \
  check-calls check-stages check-tensors check-addresses check-libgomp

.PHONY: check-long check-matrix check-ranges $(long_suites)
$(long_suites): all $(check_PROGRAMS)
	@$(srcdir)/testsuite/long/run $(@:check-%=%) $(RUNFLAGS)

check-matrix: all
	@$(srcdir)/testsuite/run-matrix $(RUNFLAGS)

check-ranges: all
	@EVERY_INTERVAL=$${EVERY_INTERVAL:-either} TEST_SECONDS=0 \
	  $(srcdir)/testsuite/run unit/opt/range-rules.c

check-long:
	@$(MAKE) $(AM_MAKEFLAGS) -j1 --keep-going check-steps check-matrix $(long_suites) \
	  check-ranges check-spellings check-torchgen check-gpu-kit
