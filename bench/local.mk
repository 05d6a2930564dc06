EXTRA_DIST += bench/run bench/chart.awk bench/table.awk bench/bench.h bench/driver.c \
  bench/basic bench/ceiling bench/everyday bench/grid bench/index bench/small \
  bench/textbook
CLEAN_FOLDERS += bench/results

.PHONY: bench
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)
