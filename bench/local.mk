EXTRA_DIST += bench/run bench/chart.awk bench/table.awk bench/bench.h bench/driver.c \
  bench/basic bench/ceiling bench/everyday bench/grid bench/index bench/small \
  bench/textbook bench/fresh bench/sizes bench/sizes.c
CLEAN_FOLDERS += bench/results

.PHONY: bench bench-sizes
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)

bench-sizes: all
	@$(srcdir)/bench/sizes
