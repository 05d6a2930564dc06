# The tests are found by testsuite/run, and need no list.

EXTRA_DIST += testsuite/run testsuite/run-matrix \
  testsuite/davit.driver testsuite/lib \
  testsuite/compile testsuite/exec testsuite/ir testsuite/scenario \
  testsuite/unit
CLEANFILES += testsuite/davit.log testsuite/davit.sum
CLEAN_FOLDERS += testsuite/work

check-local: all $(check_PROGRAMS)
	@$(srcdir)/testsuite/run $(RUNFLAGS)
