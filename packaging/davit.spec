# rpmbuild -tb davit-VERSION.tar.xz

# The plugin loads only into the release of GCC that it was built for.
%global gcc_release %(gcc -dumpfullversion)
%global plugindir %(realpath "$(gcc -print-file-name=plugin)")

%bcond_without check

Name:           davit
Version:        0.1.0
Release:        1%{?dist}
Summary:        Runs the loops of C functions on threads, vectors and GPUs
License:        GPL-3.0-or-later AND MIT
Source0:        davit-%{version}.tar.xz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  gcc gcc-c++ make gcc-plugin-devel libgccjit-devel
BuildRequires:  gmp-devel isl-devel libyaml-devel xxhash-devel zydis-devel
BuildRequires:  elfutils-libelf-devel jansson-devel
%if %{with check}
BuildRequires:  dejagnu jq
%endif
Requires:       davit-jit%{?_isa} = %{version}-%{release}
Recommends:     libdavit-devel

%description
Davit compiles the loops of marked C functions when the program runs, for the
sizes, the arrays and the machine at hand, and gives the same results.  This
package has the davit command and the manual.

%package -n gcc-plugin-davit
Summary:        Davit's GCC plugin
Requires:       gcc = %{gcc_release}

%description -n gcc-plugin-davit
The plugin that -fplugin=davit loads.

%package -n libdavit
Summary:        The library that programs built with Davit link
License:        MIT
Recommends:     davit-jit

%description -n libdavit
Without davit-jit, programs run the code that was compiled ahead of time, or
else their original loops.

%package jit
Summary:        Davit's run-time compiler
Requires:       binutils

%description jit
The compiler that libdavit starts.

%package -n libdavit-devel
Summary:        Development files for Davit
License:        MIT
Requires:       gcc-plugin-davit%{?_isa} = %{version}-%{release}
Requires:       libdavit%{?_isa} = %{version}-%{release}

%description -n libdavit-devel
The headers, and support for pkg-config, CMake and Autoconf.

%prep
%autosetup

%build
%configure --with-plugindir --docdir=%{_docdir}/davit
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete

%check
%if %{with check}
%make_build cuda-sim
testsuite/run compile exec ir
%endif

%files
%{_bindir}/davit
%{_datadir}/bash-completion/completions/davit
%{_docdir}/davit
%{_mandir}/man1/davit.1*
%{_mandir}/man7/davit-reasons.7*
%{_mandir}/man7/libdavit.7*

%files -n gcc-plugin-davit
%license COPYING
%{plugindir}/davit.so
%{_mandir}/man7/davit-plugin.7*

%files -n libdavit
%license COPYING.MIT
%{_libdir}/libdavit.so.0*

%files jit
%license COPYING
%{_libexecdir}/davit

%files -n libdavit-devel
%{_bindir}/davit-g*
%{_datadir}/davit
%{_includedir}/davit*.h
%{_libdir}/libdavit.a
%{_libdir}/libdavit.so
%{_libdir}/cmake/Davit
%{_libdir}/pkgconfig/davit.pc
%{_datadir}/aclocal/davit.m4
