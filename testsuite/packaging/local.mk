CLEAN_FOLDERS += testsuite/clean-root testsuite/toolchains testsuite/compilers

.PHONY: check-compilers check-packaging
check-compilers: all
	@$(srcdir)/testsuite/run-compilers $(RUNFLAGS)

check-packaging: all dist
	@TEST_SECONDS=7200 $(srcdir)/testsuite/run --jobs 1 $(or $(RUNFLAGS),packaging)
