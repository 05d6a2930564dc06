/* The CPU levels that variants are compiled for.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_CPU_H
#define DAVIT_ABI_CPU_H

/* A level counts from 0, and runs the code of all below it.  The names are
   "x86-64", "x86-64-v2", "x86-64-v3" and "x86-64-v4"; or "aarch64".  */

/* The name of LEVEL, or null if this architecture has none such.  */
const char *davit_cpu_name (int level);

/* The level called NAME, or -1.  */
int davit_cpu_find (const char *name);

/* The highest level that the CPU and the kernel support, but no higher than
   the one that the variable DAVIT_CPU names.  */
int davit_cpu_level (void);

#endif
