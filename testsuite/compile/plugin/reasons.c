/* Each reason that the plugin gives, at its loop, and with its culprit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O2 -fPIC -fplugin-arg-davit-remarks" } */
/* clang-format off */

#include <alloca.h>
#include <stdatomic.h>
#include <stdio.h>

#include <davit.h>

DAVIT_KERNEL void
unknown_call (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[unknown-call\]} } */
    printf ("%d\n", a[i]); /* { dg-message "the call of 'printf' is in the way; build" } */
}

DAVIT_KERNEL void
indirect_call (int n, int *a, int (*f) (int *))
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[indirect-call\]} } */
    a[i] = f (a); /* { dg-message "this call is in the way" } */
}

DAVIT_KERNEL void
linked (int n, int *a, int (*f) (int))
{
  for (int i = 0; i < n; i++) /* { dg-message "taken, if its calls can be linked" } */
    a[i] = f (i);
}

int exported (int *x) { return ++*x; }

DAVIT_KERNEL void
interposable (int n, int *a)
{
  for (int i = 0; a[i] < n; i++) /* { dg-message {not taken: [^\n]*\[interposable\]} } */
    a[i] = exported (a); /* { dg-message "the call of 'exported'" } */
}

static int is_odd (int x);
static int is_even (int x) { return x == 0 || is_odd (x - 1); }

static int
is_odd (int x)
{
  return x != 0 && is_even (x - 1); /* { dg-message "the cycle is_even -> is_odd -> is_even" } */
}

DAVIT_KERNEL void
recursion (int n, int *a)
{
  for (int i = 0; a[i] < n; i++) /* { dg-message {not taken: [^\n]*\[recursion\]} } */
    a[i] = is_even (n);
}

DAVIT_KERNEL void
volatile_access (int n, int *a, volatile int *port)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[volatile\]} } */
    a[i] = *port; /* { dg-message "this access is in the way" } */
}

DAVIT_KERNEL void
atomic (int n, const int *a, atomic_int *total)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[atomic\]} } */
    *total += a[i]; /* { dg-message "this operation is in the way" } */
}

DAVIT_KERNEL void
assembly (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[asm\]} } */
    {
      a[i] = i;
      __asm__ volatile ("" ::: "memory"); /* { dg-message "this statement" } */
    }
}

struct __attribute__ ((scalar_storage_order ("big-endian"))) packet { int word; };

DAVIT_KERNEL void
type (int n, int *a, const struct packet *p)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[type\]} } */
    a[i] = p[i].word; /* { dg-message "the reversed byte order" } */
}

DAVIT_KERNEL void
operation (int n, void **a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[operation\]} } */
    a[i] = __builtin_frame_address (0); /* { dg-message "the call of 'frame_address'" } */
}

DAVIT_KERNEL void
irreducible (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[irreducible\]} } */
    {
      if (a[i] & 1)
        goto odd;
    even:
      a[i] /= 2;
    odd:
      if (--a[i] > 0)
        goto even;
    }
  /* { dg-message "a label in 'irreducible'" "" { target *-*-* } 0 } */
}

static int
dispatch (int x)
{
  void *const targets[] = { &&small, &&large }; /* { dg-message "the address of a label" } */
  goto *targets[x & 1];
small:
  return 1;
large:
  return 100;
}

DAVIT_KERNEL void
jump (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[jump\]} } */
    a[i] = dispatch (a[i]);
}

static int mix (int x) { return x * 31 ^ x >> 3; }
static int mix_8 (int x) { return mix (mix (mix (mix (mix (mix (mix (mix (x)))))))); }
static int mix_64 (int x) { return mix_8 (mix_8 (mix_8 (mix_8 (mix_8 (mix_8 (mix_8 (mix_8 (x)))))))); }
static int mix_512 (int x) { return mix_64 (mix_64 (mix_64 (mix_64 (mix_64 (mix_64 (mix_64 (mix_64 (x)))))))); }

DAVIT_KERNEL void
too_large (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[too-large\]} } */
    a[i] = mix_512 (mix_512 (mix_512 (mix_512 (mix_512 (a[i])))));
}

#define LOOP for (int i = 0; i < n; i++) /* { dg-message "loop taken" } */
#define FOUR_LOOPS LOOP LOOP LOOP LOOP

DAVIT_KERNEL void
too_deep (int n, int *a)
{
  for (int t = 0; t < n; t++) /* { dg-message "the depth of its loops" } */
    FOUR_LOOPS FOUR_LOOPS FOUR_LOOPS FOUR_LOOPS *a++ = i;
}

DAVIT_KERNEL void
endless (int n, int *a)
{
  for (;;)
    {
      a[0] = 0; /* { dg-message {not taken: [^\n]*\[endless\]} } */
      for (int i = 0; i < n; i++) /* { dg-message "loop taken" } */
        a[i]++;
    }
}

DAVIT_KERNEL int
stack (int n)
{
  int *last = &n;
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[stack\]} } */
    *(last = alloca (sizeof (int))) = i; /* { dg-message "this allocation" } */
  return *last;
}

DAVIT_KERNEL __attribute__ ((optimize ("trapv"))) void
checked (int n, int *a)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[checked\]} } */
    a[i] *= 3; /* { dg-message "-ftrapv is in the way" } */
}

static DAVIT_KERNEL_WITH ("relaxed") float
loose_sum (int n, const float *x)
{
  float sum = 0;
  for (int i = 0; i < n; i++) /* { dg-message "loop taken" } */
    sum += x[i];
  return sum;
}

DAVIT_KERNEL void
other_options (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[other-options\]} } */
    y[i] = loose_sum (i, x); /* { dg-message "the call of 'loose_sum'" } */
}
