# What other projects' builds use, and the release tarball.

aclocaldir = $(datadir)/aclocal
aclocal_DATA = packaging/davit.m4

completiondir = $(datadir)/bash-completion/completions
pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/Davit
completion_DATA = packaging/bash/davit

# These are written as they are installed, when the directories are known.
# Outside /usr, davit.pc also tells programs where libdavit is when they run.
RPATH = $(if $(filter /usr/lib%,$(libdir)),,-Wl,-rpath,$${libdir})
INCLUDEDIR_FROM_LIBDIR = $(call relative,$(libdir),$(includedir))
PLUGINDIR_FROM_LIBDIR = $(call relative,$(libdir),$(plugindir))
template_names = libdir includedir plugindir VERSION GCC_MAJOR RPATH \
  INCLUDEDIR_FROM_LIBDIR PLUGINDIR_FROM_LIBDIR

# $(call install_template,NAME,DIRECTORY)
install_template = $(MKDIR_P) '$(DESTDIR)$(2)' && \
  sed $(foreach name,$(template_names),-e 's|[@]$(name)@|$($(name))|') \
    $(srcdir)/packaging/$(1).in > '$(DESTDIR)$(2)/$(1)' && \
  chmod 644 '$(DESTDIR)$(2)/$(1)'

install-data-local:
	$(call install_template,davit.pc,$(pkgconfigdir))
	$(call install_template,DavitConfig.cmake,$(cmakedir))
	$(call install_template,DavitConfigVersion.cmake,$(cmakedir))

uninstall-local:
	rm -f '$(DESTDIR)$(pkgconfigdir)/davit.pc' \
	  '$(DESTDIR)$(cmakedir)/DavitConfig.cmake' \
	  '$(DESTDIR)$(cmakedir)/DavitConfigVersion.cmake'

# A release has every file that git tracks, so there is no list to keep.  Its
# MANIFEST stands in for git when a release is made from a release.
dist-hook:
	(cd $(srcdir) && if test -f MANIFEST; then cat MANIFEST; \
	  else git ls-files; fi) > $(distdir)/MANIFEST
	test -s $(distdir)/MANIFEST
	to=$$(cd $(distdir) && pwd) && cd $(srcdir) && \
	  xargs -d '\n' cp -fp --parents -t "$$to" < "$$to/MANIFEST"

# With SOURCE_DATE_EPOCH, one commit gives one tarball.
dist dist-xz: export TAR_OPTIONS = --owner=0 --group=0 --numeric-owner \
  --sort=name --mode=u+w,go-w $(SOURCE_DATE_EPOCH:%=--mtime=@%)
