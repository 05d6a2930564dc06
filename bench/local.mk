EXTRA_DIST += bench

.PHONY: bench
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)
