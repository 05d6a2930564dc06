/* What the generated kernels call, and how they are called.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CALLS_H
#define DAVIT_CALLS_H

#include <stddef.h>

enum
{
  TABLE_SIZE = 4096
};

struct pair
{
  double first, second;
};

struct matrix
{
  size_t rows, columns;
  double *data;
};

struct methods
{
  double (*apply) (double);
  void (*fill) (double *, int, double);
};

struct object
{
  const struct methods *methods;
  double (*apply) (double);
};

/* other.c  */
extern double table[TABLE_SIZE];
extern int errors;
double bend (double);
double look_up (int);
double tick (double);
short narrow (signed char, float);
struct pair rotate (struct pair, double);
_Complex double square (_Complex double);
void fill_row (double *, int length, double);
double peek (const double *, long);
void halve (double *, const double *, int length);
int triangle (int);
int compare_doubles (const void *, const void *);
int compare_by_table (const void *, const void *);

/* library.c  */
double wave (double);
double twice_waved (double);
double matrix_get (const struct matrix *, size_t, size_t);
void matrix_set (struct matrix *, size_t, size_t, double);
void add_row (double *, int length, double);
void accumulate (double *, double);

/* driver.c, which has no IR.  */
double opaque (double);
void report_error (const char *);

/* A and B have N + 2 rows of M elements, and point to the second.  */
typedef double kernel (int n, int m, int limit, double *a, double *b,
                       struct matrix *view, struct object *it,
                       double (*f) (double));

struct listing
{
  kernel *run;
  int seed;
  int is_threaded; /* So its arguments must not conflict.  */
};

extern const struct listing listings[];

#endif
