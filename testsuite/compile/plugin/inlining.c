/* A guard does not cost a small function its inlining, and none is left where
   the work is a small constant.  */
/* { dg-options "-O2 -fplugin-arg-davit-kernels=* -fdump-tree-optimized" } */

static float
dot (int n, const float *a, const float *b)
{
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += (int)a[i] * (int)b[i];
  return (float)sum;
}

static inline void
product (int n, float *c, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

static float
square (int n, const float *a)
{
  return dot (n, a, a);
}

float
fixed (float *c, const float *a, const float *b)
{
  product (3, c, a, b);
  product (2, c + 9, a, b);
  return dot (3, a, b) + square (8, a) + square (4, b);
}

float
any (int n, const float *a, const float *b)
{
  return dot (n, a, b);
}

/* { dg-final { scan-dump-times optimized "davit_launch \\(" 1 } } */
/* { dg-final { scan-dump-not optimized "davit_resume|;; Function (dot|product|square)" } } */
