CLEAN_FOLDERS += bench/results bench/corpus

.PHONY: bench bench-libm bench-sizes programs
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)

bench-libm: all
	@$(srcdir)/bench/libm

bench-sizes: all
	@$(srcdir)/bench/sizes

programs: all
	@$(srcdir)/bench/programs/run $(PROGRAMSFLAGS)
