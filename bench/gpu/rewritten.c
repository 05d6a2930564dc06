/* OpenMP offloads of the kernels for which directives are not enough.  The
   linker puts openmp_NAME in the kernel's place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Y += A X, or the same of A's transpose.  */
static void
add_product (int rows, int cols, double *y, const double *a, int row_step,
             int col_step, const double *x)
{
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < rows; i++)
    {
      double sum = y[i];
      for (int j = 0; j < cols; j++)
        sum += a[i * row_step + j * col_step] * x[j];
      y[i] = sum;
    }
}

static void
clear (int n, double *x)
{
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void
openmp_atax (int m, int n, double *y, double *ax, double *a, double *x)
{
  clear (n, y);
  clear (m, ax);
  add_product (m, n, ax, a, n, 1, x);
  add_product (n, m, y, a, 1, n, ax);
}

void
openmp_bicg (int n, double *ap, double *ar, double *a, double *p, double *r)
{
  clear (n, ap);
  add_product (n, n, ap, a, n, 1, p);
  add_product (n, n, ar, a, 1, n, r);
}

static inline uint8_t
tint (const uint8_t pixel[3], float red, float green, float blue)
{
  float level = red * pixel[0] + green * pixel[1] + blue * pixel[2];
  return level > 255 ? 255 : (uint8_t)level;
}

void
openmp_sepia (uint8_t *pixels, size_t count)
{
#pragma omp target teams distribute parallel for simd
  for (size_t i = 0; i < count; i++)
    {
      uint8_t *p = pixels + 3 * i;
      uint8_t red = tint (p, 0.39f, 0.77f, 0.19f);
      uint8_t green = tint (p, 0.35f, 0.69f, 0.17f);
      p[2] = tint (p, 0.27f, 0.53f, 0.13f);
      p[1] = green;
      p[0] = red;
    }
}

/* A team shares one row of results.  */
void
openmp_tensor (int l, int m, int n, double *t, double *basis)
{
  double row[1024];
  if (n > 1024)
    abort ();
#pragma omp target teams distribute private(row)
  for (size_t i = 0; i < (size_t)l * m; i++)
    {
#pragma omp parallel for simd
      for (int k = 0; k < n; k++)
        {
          double sum = 0;
          for (int s = 0; s < n; s++)
            sum += t[i * n + s] * basis[s * n + k];
          row[k] = sum;
        }
#pragma omp parallel for simd
      for (int k = 0; k < n; k++)
        t[i * n + k] = row[k];
    }
}

/* A table on the device of where the N ROWS are there.  */
static float **
device_rows (float **rows, int n)
{
  float **table = malloc (n * sizeof *table);
  for (int i = 0; i < n; i++)
    {
      float *row = rows[i];
#pragma omp target data use_device_ptr(row)
      table[i] = row;
    }
#pragma omp target enter data map(to : table[:n])
  return table;
}

void
openmp_wave (float **first, float **second, float **third, int n, int steps,
             float c2)
{
  static float **tables[3];
  for (int i = 0; i < 3 && !tables[i]; i++)
    tables[i] = device_rows (i == 0 ? first : i == 1 ? second : third, n);
  for (int t = 0; t < steps; t++)
    {
      float **old = tables[t % 3], **u = tables[(t + 1) % 3];
      float **next = tables[(t + 2) % 3];
#pragma omp target teams distribute parallel for simd collapse(2)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          {
            float around
                = u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1];
            next[i][j] = 2 * u[i][j] - old[i][j] + c2 * (around - 4 * u[i][j]);
          }
    }
}

/* Every column has the same coefficients, so they are worked out once.  */
void
openmp_tridiagonal (double *u, double *upper, int rows, int cols, double rate)
{
#pragma omp target
  for (int i = 0; i < rows; i++)
    upper[i] = i ? -rate / (1 + 2 * rate + rate * upper[i - 1]) : 0;
#pragma omp target teams distribute parallel for simd
  for (int j = 0; j < cols; j++)
    {
      for (int i = 1; i < rows; i++)
        u[i * cols + j] = (u[i * cols + j] + rate * u[(i - 1) * cols + j])
                          / (1 + 2 * rate + rate * upper[i - 1]);
      for (int i = rows - 2; i > 0; i--)
        u[i * cols + j] -= upper[i] * u[(i + 1) * cols + j];
    }
}

/* Column K is left to the last, since the others need it as it was.  */
void
openmp_invert (size_t n, double *a)
{
  for (size_t k = 0; k < n; k++)
    {
#pragma omp target teams distribute parallel for simd
      for (size_t j = 0; j < n; j++)
        if (j != k)
          a[k * n + j] /= a[k * n + k];
#pragma omp target teams distribute parallel for simd collapse(2)
      for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
          if (i != k && j != k)
            a[i * n + j] -= a[i * n + k] * a[k * n + j];
#pragma omp target
      a[k * n + k] = 1 / a[k * n + k];
#pragma omp target teams distribute parallel for simd
      for (size_t i = 0; i < n; i++)
        if (i != k)
          a[i * n + k] *= -a[k * n + k];
    }
}
