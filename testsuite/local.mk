# The tests are found by testsuite/run, and need no list.

EXTRA_DIST += testsuite/run testsuite/davit.driver testsuite/lib

check-local: all $(check_PROGRAMS)
	@$(srcdir)/testsuite/run $(RUNFLAGS)

clean-local:
	rm -rf testsuite/work testsuite/davit.log testsuite/davit.sum
