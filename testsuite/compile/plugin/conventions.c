/* What the IR cannot say about a call or an access keeps a loop out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-fplugin-arg-davit-remarks" } */

#ifdef __x86_64__
#define OTHER_CONVENTION __attribute__ ((ms_abi))
#else
#define OTHER_CONVENTION __attribute__ ((aarch64_vector_pcs))
#endif

OTHER_CONVENTION __attribute__ ((const)) int other (int, int);

__attribute__ ((davit_kernel)) void
by_name (int n, int *y)
{
  for (int i = 0; i < n; i++) /* { dg-message "has an operation" } */
    y[i] = other (i, 7);      /* { dg-message "calling convention" } */
}

__attribute__ ((davit_kernel ("independent"))) void
by_pointer (int n, int *y, int (OTHER_CONVENTION *callee) (int))
{
  for (int i = 0; i < n; i++) /* { dg-message "has an operation" } */
    y[i] = callee (i);        /* { dg-message "calling convention" } */
}

struct __attribute__ ((scalar_storage_order ("big-endian"))) swapped
{
  _Complex float z;
};

__attribute__ ((davit_kernel)) void
real_parts (int n, float *y, const struct swapped *x)
{
  for (int i = 0; i < n; i++) /* { dg-message "uses a type" } */
    y[i] = __real__ x[i].z;   /* { dg-message "reversed byte order" } */
}

__attribute__ ((davit_kernel, optimize ("non-call-exceptions"))) void
may_throw (int n, int *y)
{
  for (int i = 0; i < n; i++) /* { dg-message "or an exception" } */
    y[i] /= i;
}
