/* Davit: run the loops of marked C functions on threads and vectors.
   SPDX-License-Identifier: MIT

   Code that uses this header builds and works without the plugin too, under
   any C compiler: the marks then mean nothing.

   A mark goes in front of a function's declaration or definition.  A
   parameter is given by its name, as a string, or by its position, counted
   from 1.

     DAVIT_KERNEL DAVIT_CONSTEXPR ("taps")
     void fir (long n, int taps, float *y, const float *x, const float *h);  */

#ifndef DAVIT_H
#define DAVIT_H

/* 1 if the plugin is loaded, else 0.  */
#if defined __has_attribute
#if __has_attribute(davit_kernel)
#define DAVIT_HAS_PLUGIN 1
#endif
#endif
#ifndef DAVIT_HAS_PLUGIN
#define DAVIT_HAS_PLUGIN 0
#endif

#if DAVIT_HAS_PLUGIN
#define DAVIT_ATTRIBUTE_(attribute) __attribute__ ((attribute))
#else
#define DAVIT_ATTRIBUTE_(attribute)
#endif

/* Offloads the function's loop nests.  They give the same bits as before.  */
#define DAVIT_KERNEL DAVIT_ATTRIBUTE_ (davit_kernel)

/* The same with options:

   "relaxed"      Float reductions may be reordered, and FMA and vector math
                  used.
   "tf32"         Likewise, and a GPU's products of matrices may cut their
                  floats to 11 bits.
   "independent"  The author vouches that the iterations of the outermost
                  loops do not depend on each other.
   "cpu"          Never use the GPU.
   "cuda"         Prefer the GPU, and accept pointers to its memory.  */
#define DAVIT_KERNEL_WITH(...) DAVIT_ATTRIBUTE_ (davit_kernel (__VA_ARGS__))

/* Always compiles for the values of these parameters.  */
#define DAVIT_CONSTEXPR(...) DAVIT_ATTRIBUTE_ (davit_constexpr (__VA_ARGS__))

/* Never specialises on the values of these parameters, nor on the alignment
   of those that are pointers.  */
#define DAVIT_DYNAMIC(...) DAVIT_ATTRIBUTE_ (davit_dynamic (__VA_ARGS__))

/* The integer PARAMETER normally lies between LOWER and UPPER, inclusive.
   This is checked, never trusted.  */
#define DAVIT_RANGE(parameter, lower, upper)                                  \
  DAVIT_ATTRIBUTE_ (davit_range (parameter, lower, upper))

#include "davit-macros.h"

#include "davit-grid.h"

#include "davit-block.h"
#include "davit-data.h"
#include "davit-debug.h"
#include "davit-graph.h"
#include "davit-operators.h"
#include "davit-threads.h"

#endif
