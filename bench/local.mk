CLEAN_FOLDERS += bench/results

.PHONY: bench bench-sizes
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)

bench-sizes: all
	@$(srcdir)/bench/sizes
