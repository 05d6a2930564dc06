/* Which loops are worth taking, in functions that are marked by name.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O2 -fplugin-arg-davit-kernels=* -fplugin-arg-davit-remarks" } */
/* clang-format off */

#include <stdint.h>
#include <string.h>

#include <davit.h>

struct node { struct node *next; int key; };

/* Loops with no parallel form.  */

struct node *
chase (struct node *at, int key)
{
  while (at && at->key != key) /* { dg-message {not worth[^\n]*\[uncounted\]} } */
    at = at->next;
  return at;
}

uint32_t
checksum (long n, const uint8_t *text, const uint32_t *table)
{
  uint32_t crc = 0;
  for (long i = 0; i < n; i++) /* { dg-message {not worth[^\n]*\[recurrence\]} } */
    crc = table[(crc ^ text[i]) & 255] ^ crc >> 8;
  return crc;
}

float
dot (long n, const float *x, const float *y)
{
  float sum = 0;
  for (long i = 0; i < n; i++) /* { dg-message {not worth[^\n]*\[float-reduction\]} } */
    sum += x[i] * y[i];
  return sum;
}

void
insertion_sort (int n, int *a)
{
  for (int i = 1; i < n; i++) /* { dg-message {not worth[^\n]*\[recurrence\]} } */
    {
      int j = i, value = a[i];
      for (; j > 0 && a[j - 1] > value; j--)
        a[j] = a[j - 1];
      a[j] = value;
    }
}

uint8_t *
decode (uint8_t *to, const uint8_t *op, const uint8_t *end)
{
  while (op < end) /* { dg-message "not worth" } */
    if (*op == 0)
      *to++ = op[1], op += 2;
    else
      {
        for (int i = 0; i < op[0]; i++) /* { dg-bogus "loop taken" } */
          to[i] = to[i - op[1]];
        to += op[0], op += 3;
      }
  return to;
}

/* Loops that are short, or that libc does as well.  */

void
quaternion (float *q, float scale)
{
  for (int i = 0; i < 4; i++) /* { dg-message {not worth[^\n]*\[slight\]} } */
    q[i] *= scale;
}

struct bands { int gain[22], count; };

void
bounded_by_its_array (struct bands *b)
{
  for (int i = 0; i < b->count; i++) /* { dg-message {not worth[^\n]*\[slight\]} } */
    b->gain[i] += 3;
}

int
match (const char *a, const char *b, int most)
{
  int n = 0;
  while (n < most && a[n] == b[n]) /* { dg-message {not worth[^\n]*\[bytewise\]} } */
    n++;
  return n;
}

void
copy_words (char *to, const char *from, const char *end)
{
  for (; to < end; to += 8, from += 8) /* { dg-message {not worth[^\n]*\[bytewise\]} } */
    memcpy (to, from, 8);
}

/* Their neighbours, which may gain.  */

struct image { int width; float *pixels; };

void
sizes_in_memory (struct image *image)
{
  for (int i = 0; i < image->width; i++) /* { dg-message "loop taken" } */
    image->pixels[i] *= 2;
}

unsigned
polynomial_hash (long n, const uint8_t *text)
{
  unsigned hash = 0;
  for (long i = 0; i < n; i++) /* { dg-message "loop taken" } */
    hash = hash * 31 + text[i];
  return hash;
}

void
sort_rows (int rows, int n, int *a)
{
  for (int row = 0; row < rows; row++) /* { dg-message "loop taken" } */
    insertion_sort (n, a + row * n);
}

long
first_above (long n, const float *x, float limit)
{
  long i = 0;
  while (i < n && x[i] <= limit) /* { dg-message "loop taken" } */
    i++;
  return i;
}

void
converge (long n, float *x)
{
  for (float most = 2; most > 1;) /* { dg-message "loop taken" } */
    {
      most = 0;
      for (long i = 0; i < n; i++) /* { dg-message "loop taken" } */
        most = (x[i] /= 2) > most ? x[i] : most;
    }
}

/* A copy goes along with a loop that gains, and a serial loop does not.  */
struct node *
step (long n, uint8_t *next, uint8_t *now, struct node *at)
{
  for (long i = 1; i < n; i++) /* { dg-message "loop taken" } */
    next[i] = now[i - 1] ^ now[i];
  for (long i = 1; i < n; i++) /* { dg-message "loop taken" } */
    now[i] = next[i];
  while (at->next) /* { dg-message "not worth" } */
    at = at->next;
  return at;
}

/* An interpreter keeps only the loop that gains.  */

#define FOUR(statement) statement statement statement statement

void
interpret (const uint8_t *op, uint32_t state, long n, float *x)
{
  for (; *op; op += 1 + state % 2) /* { dg-message {not worth[^\n]*\[bulk\]} } */
    {
      FOUR (FOUR (FOUR (state ^= state >> 3; state *= state;)))
      FOUR (FOUR (FOUR (state ^= state >> 5; state *= state;)))
      if (*op == 7)
        for (long i = 0; i < n; i++) /* { dg-message "loop taken" } */
          x[i] *= x[i];
    }
}

/* The attribute has all taken, in its helpers too.  */

static struct node *
last_of (struct node *at)
{
  while (at->next) /* { dg-message "loop taken" } */
    at = at->next;
  return at;
}

DAVIT_KERNEL struct node *
asked_for (struct node *at)
{
  while (at->key) /* { dg-message "loop taken" } */
    at = at->next;
  return last_of (at);
}
