# The tests are found by testsuite/run, and need no list.

CLEANFILES += testsuite/davit.log testsuite/davit.sum
CLEAN_FOLDERS += testsuite/work

check-local: all $(check_PROGRAMS)
	@$(srcdir)/testsuite/run $(RUNFLAGS)

.PHONY: check-steps
check-steps: all
	@$(srcdir)/testsuite/run-steps
