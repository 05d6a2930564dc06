CLEAN_FOLDERS += bench/results bench/corpus

.PHONY: bench bench-libm bench-sizes bench-tensors programs
bench: all
	@$(srcdir)/bench/run $(BENCHFLAGS)
	@test -n "$(BENCHFLAGS)" || $(srcdir)/bench/tensors/run

bench-tensors: all
	@$(srcdir)/bench/tensors/run $(BENCHFLAGS)

bench-libm: all
	@$(srcdir)/bench/libm

bench-sizes: all
	@$(srcdir)/bench/sizes

programs: all
	@$(srcdir)/bench/programs/run $(PROGRAMSFLAGS)
