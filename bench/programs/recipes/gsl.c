/* Solves, factors and transforms random data, and writes the results' bits.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_fft_complex.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_sort_vector.h>
#include <stdio.h>

static gsl_matrix *
random_matrix (gsl_rng *rng, size_t rows, size_t columns)
{
  gsl_matrix *a = gsl_matrix_alloc (rows, columns);
  for (size_t i = 0; i < rows * columns; i++)
    a->data[i] = gsl_rng_uniform (rng) - 0.5;
  return a;
}

static gsl_matrix *
random_covariance (gsl_rng *rng, size_t n)
{
  gsl_matrix *samples = random_matrix (rng, 2 * n, n);
  gsl_matrix *a = gsl_matrix_alloc (n, n);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, samples, samples, 0, a);
  gsl_matrix_free (samples);
  return a;
}

static void
solve (gsl_rng *rng, size_t n)
{
  gsl_matrix *a = random_matrix (rng, n, n);
  gsl_vector *x = gsl_vector_alloc (n);
  gsl_permutation *pivots = gsl_permutation_alloc (n);
  int sign;
  gsl_vector_set_all (x, 1);
  gsl_linalg_LU_decomp (a, pivots, &sign);
  gsl_linalg_LU_svx (a, pivots, x);
  gsl_vector_fwrite (stdout, x);
}

static void
invert_covariance (gsl_rng *rng, size_t n)
{
  gsl_matrix *a = random_covariance (rng, n);
  gsl_linalg_cholesky_decomp1 (a);
  gsl_linalg_cholesky_invert (a);
  gsl_matrix_fwrite (stdout, a);
}

static void
find_components (gsl_rng *rng, size_t n)
{
  gsl_matrix *a = random_covariance (rng, n), *axes = gsl_matrix_alloc (n, n);
  gsl_vector *variances = gsl_vector_alloc (n);
  gsl_eigen_symmv (a, variances, axes, gsl_eigen_symmv_alloc (n));
  gsl_sort_vector (variances);
  gsl_vector_fwrite (stdout, variances);
  gsl_matrix_fwrite (stdout, axes);
}

static void
find_singular_values (gsl_rng *rng, size_t n)
{
  gsl_matrix *u = random_matrix (rng, 2 * n, n), *v = gsl_matrix_alloc (n, n);
  gsl_vector *values = gsl_vector_alloc (n);
  gsl_linalg_SV_decomp (u, v, values, gsl_vector_alloc (n));
  gsl_vector_fwrite (stdout, values);
  gsl_matrix_fwrite (stdout, v);
}

static void
transform_image (gsl_rng *rng, size_t n)
{
  gsl_matrix *image = random_matrix (rng, n, 2 * n);
  gsl_fft_complex_wavetable *table = gsl_fft_complex_wavetable_alloc (n);
  gsl_fft_complex_workspace *space = gsl_fft_complex_workspace_alloc (n);
  for (size_t row = 0; row < n; row++)
    gsl_fft_complex_forward (image->data + 2 * n * row, 1, n, table, space);
  for (size_t column = 0; column < n; column++)
    gsl_fft_complex_forward (image->data + 2 * column, n, n, table, space);
  gsl_matrix_fwrite (stdout, image);
}

int
main (void)
{
  gsl_rng *rng = gsl_rng_alloc (gsl_rng_mt19937);
  solve (rng, 1500);
  invert_covariance (rng, 750);
  find_components (rng, 500);
  find_singular_values (rng, 350);
  transform_image (rng, 1500);
}
