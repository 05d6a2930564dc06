CLEAN_FOLDERS += bench/results bench/corpus

.PHONY: bench bench-sizes programs
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)

bench-sizes: all
	@$(srcdir)/bench/sizes

programs: all
	@$(srcdir)/bench/programs/run $(PROGRAMSFLAGS)
