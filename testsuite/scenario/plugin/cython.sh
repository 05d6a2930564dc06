# The bounds checks in Cython's default output are made ahead of the loops.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

! is_sanitized || skip "Python is not built with libdavit's sanitizer"
command -v cython3 >/dev/null || skip "cython3 is missing"
python=$(sed -n '1s/^#! *//p' "$(command -v cython3)")
headers=$($python -c 'import sysconfig; print (sysconfig.get_path ("include"))')
[ -f "$headers/Python.h" ] || skip "Python's headers are missing"

cat >kernels.pyx <<'SOURCE'
def product(double[:, :] a, double[:, :] b, double[:, :] c):
    cdef Py_ssize_t i, j, k
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            for k in range(a.shape[1]):
                c[i, j] += a[i, k] * b[k, j]

def add(double[:] x, double[:] y):
    cdef Py_ssize_t i
    for i in range(x.shape[0]):
        y[i] += 2 * x[i]
SOURCE
cat >use.py <<'SOURCE'
import array, sys, kernels
def ones(*shape):
    return memoryview(array.array("d", [1]) * (shape[0] * 90)).cast("B").cast("d", shape)
c, y = ones(int(sys.argv[1]), 90), array.array("d", [1]) * 9000
kernels.add(array.array("d", [1]) * 9000, y)
try:
    kernels.product(ones(90, 90), ones(90, 90), c)
except IndexError:
    print("too few rows", end=" ")
print(c[70, 3], y[8999])
SOURCE
cython3 -3 kernels.pyx
davit_cc -O2 -w -fwrapv -fPIC -shared -I"$headers" -idirafter "${headers%/*}" \
  -fplugin-arg-davit-kernels='__pyx_pf_7kernels*' \
  kernels.c -o kernels.so
export DAVIT_FORCE=1 DAVIT_THREADS=3

check "the results are right" prints '^91.0 3.0$' "$python" use.py 90
check "a nest gets threads" reports '__pyx_pf_7kernels_product#1' threads vectors
check "so does one loop" reports __pyx_pf_7kernels_2add threads
check "a bad index raises, after the rows before it" \
  prints '^too few rows 91.0 3.0$' "$python" use.py 80
