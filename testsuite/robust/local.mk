CLEAN_FOLDERS += instrumented

.PHONY: check-address check-thread coverage fuzz growth
check-address check-thread coverage: all $(check_PROGRAMS)
	@$(srcdir)/testsuite/robust/instrumented $(@:check-%=%) $(RUNFLAGS)

fuzz:
	@$(srcdir)/testsuite/robust/fuzz $(RUNFLAGS)

growth: all
	@$(srcdir)/testsuite/robust/growth $(RUNFLAGS)
