/* The forward pass of a small transformer, on a whole prompt.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

enum
{
  LAYERS = 4,
  HEAD = 64
};

struct model
{
  int width, hidden;
  const float *qkv, *merge, *up, *down;
};

static void
normalise (int rows, int n, float *y, const float *x)
{
  for (int r = 0; r < rows; r++, x += n, y += n)
    {
      float squares = 0;
      for (int i = 0; i < n; i++)
        squares += x[i] * x[i];
      float factor = 1 / sqrtf (squares / (float)n + 1e-5f);
      for (int i = 0; i < n; i++)
        y[i] = x[i] * factor;
    }
}

static void
linear (int rows, int ins, int outs, float *y, const float *x, const float *w)
{
  for (int r = 0; r < rows; r++)
    for (int o = 0; o < outs; o++)
      {
        float sum = 0;
        for (int i = 0; i < ins; i++)
          sum += x[r * ins + i] * w[o * ins + i];
        y[r * outs + o] = sum;
      }
}

static void
add (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

static void
activate (int n, float *x)
{
  for (int i = 0; i < n; i++)
    x[i] /= 1 + expf (-x[i]);
}

/* Each token attends to itself and to those before it.  */
static void
attend (int tokens, int width, float *y, const float *qkv, float *scores)
{
  for (int h = 0; h < width / HEAD; h++)
    for (int t = 0; t < tokens; t++)
      {
        const float *q = qkv + t * 3 * width + h * HEAD;
        float *row = scores + (h * tokens + t) * tokens;
        float *sums = y + t * width + h * HEAD, most = -1e30f, total = 0;
        for (int s = 0; s <= t; s++)
          {
            const float *k = qkv + (s * 3 + 1) * width + h * HEAD;
            float sum = 0;
            for (int d = 0; d < HEAD; d++)
              sum += q[d] * k[d];
            row[s] = sum / sqrtf (HEAD);
            if (row[s] > most)
              most = row[s];
          }
        for (int s = 0; s <= t; s++)
          total += row[s] = expf (row[s] - most);
        for (int d = 0; d < HEAD; d++)
          sums[d] = 0;
        for (int s = 0; s <= t; s++)
          {
            const float *v = qkv + (s * 3 + 2) * width + h * HEAD;
            float share = row[s] / total;
            for (int d = 0; d < HEAD; d++)
              sums[d] += share * v[d];
          }
      }
}

struct buffers
{
  float *normal, *wide, *mixed, *scores;
};

BENCH_KERNEL void
forward (const struct model *m, int tokens, float *x, const struct buffers *b)
{
  int width = m->width, hidden = m->hidden;
  for (int l = 0; l < LAYERS; l++)
    {
      normalise (tokens, width, b->normal, x);
      linear (tokens, width, 3 * width, b->wide, b->normal,
              m->qkv + l * 3 * width * width);
      attend (tokens, width, b->mixed, b->wide, b->scores);
      linear (tokens, width, width, b->normal, b->mixed,
              m->merge + l * width * width);
      add (tokens * width, x, b->normal);
      normalise (tokens, width, b->normal, x);
      linear (tokens, width, hidden, b->wide, b->normal,
              m->up + l * hidden * width);
      activate (tokens * hidden, b->wide);
      linear (tokens, hidden, width, b->normal, b->wide,
              m->down + l * hidden * width);
      add (tokens * width, x, b->normal);
    }
}

void
benchmark (void)
{
  int tokens = bench_size (128), heads = bench_size (6), width = HEAD * heads,
      hidden = 4 * width;
  TENSOR (float32, x, -1, 1, tokens, width);
  TENSOR (float32, qkv, -.1, .1, LAYERS, 3 * width, width);
  TENSOR (float32, merge, -.1, .1, LAYERS, width, width);
  TENSOR (float32, up, -.1, .1, LAYERS, hidden, width);
  TENSOR (float32, down, -.1, .1, LAYERS, width, hidden);
  RESULT (float32, tokens, width);
  memcpy (out, x, sizeof *x * tokens * width);
  struct model m = { width, hidden, qkv, merge, up, down };
  struct buffers b
      = { bench_allocate (sizeof (float) * tokens * width),
          bench_allocate (sizeof (float) * tokens * hidden),
          bench_allocate (sizeof (float) * tokens * width),
          bench_allocate (sizeof (float) * heads * tokens * tokens) };
  while (bench_repeat ())
    forward (&m, tokens, out, &b);
}
