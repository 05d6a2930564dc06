/* What generate.py's kernels and driver.c share.  The kernels are built twice:
   as they are, and with CHECKED, to find the calls that are valid.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CHAINS_H
#define DAVIT_CHAINS_H

typedef struct node
{
  const struct node *left, *right;
  int count, flag, table[4];
} node;

#define PARAMETERS                                                            \
  long n, int *restrict out, const unsigned char *in, const node *p,          \
      const node *q, int mode

typedef void kernel (PARAMETERS);

/* POINTER, unless it is null; that ends the call.  */
const node *followed (const node *pointer);

#ifdef CHECKED
#define AT(pointer) followed (pointer)
#define NAME(suffix) checked_##suffix
#else
#define AT(pointer) (pointer)
#define NAME(suffix) chain_##suffix
#endif

extern kernel *const checked_all[], *const chain_all[];

#endif
