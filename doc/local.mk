# The manual is installed as it is, and some pages also become man pages.

doc_DATA = README.md
manualdir = $(docdir)/doc
manual_DATA = $(wildcard $(srcdir)/doc/*.md $(srcdir)/doc/*.svg)

man_MANS = davit.1 davit-plugin.7 davit-reasons.7 libdavit.7
CLEANFILES += $(man_MANS)

# $(call write_man,SUMMARY)
write_man = $(AM_V_GEN)$(AWK) -v page=$@ -v summary='$(1)' \
  -v version=$(VERSION) -v pages='$(man_MANS)' -v manual='$(manualdir)' \
  -f $(srcdir)/doc/man.awk $< > $@.tmp && mv $@.tmp $@

davit.1: doc/command.md doc/man.awk
	$(call write_man,look into programs built with Davit)
davit-plugin.7: doc/plugin.md doc/man.awk
	$(call write_man,GCC plugin that offloads the loops of C functions)
davit-reasons.7: doc/reasons.md doc/man.awk
	$(call write_man,why Davit leaves a loop slow)
libdavit.7: doc/runtime.md doc/man.awk
	$(call write_man,variables and behaviour of programs built with Davit)
