/* A call that is added to a graph is checked as a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-Wall -ftrack-macro-expansion=0" } */

#include <davit.h>

struct wide
{
  _Alignas(64) float values[16];
};

void scale (float *x, long n), take (struct wide);
float sum (const float *x, long n);

void
build (davit_graph *graph, float *x, double *y, struct wide wide)
{
  DAVIT_GRAPH_CALL (graph, scale, x);
  /* { dg-error "too few arguments" "" { target *-*-* } .-1 } */
  /* { dg-error "static assertion" "" { target *-*-* } .-2 } */
  DAVIT_GRAPH_CALL (graph, scale, y, 1);
  /* { dg-message "incompatible pointer type" "" { target *-*-* } .-1 } */
  DAVIT_GRAPH_CALL (graph, sum, x, 1);
  /* { dg-error "must return void" "" { target *-*-* } .-1 } */
  DAVIT_GRAPH_CALL (graph, take, wide);
  /* { dg-error "cannot copy an argument" "" { target *-*-* } .-1 } */
  DAVIT_GRAPH_LAUNCH (graph, scale, (-1), x, 1);
  /* { dg-error "negative size" "" { target *-*-* } .-1 } */
}
