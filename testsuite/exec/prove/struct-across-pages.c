/* Where a struct lies does not decide which variant runs, and a field that
   cannot be read is left alone.  */

#include <sys/mman.h>
#include <unistd.h>

#include "test.h"

struct job
{
  int rows, unused[15], columns;
  float *in, *out;
};

/* { dg-report some_rows threads vectors compiles==1 calls.cpu==2 } */
/* { dg-report no_rows calls.cpu==1 } */
#define DEFINE(name)                                                          \
  KERNEL void name (const struct job *job, const int *wanted, int *seen)      \
  {                                                                           \
    for (int y = 0; y < job->rows; y++)                                       \
      {                                                                       \
        if (wanted[y])                                                        \
          for (int x = 0; x < job->columns; x++)                              \
            job->out[y * job->columns + x] += job->in[y * job->columns + x];  \
        seen[y] = y;                                                          \
      }                                                                       \
  }
DEFINE (some_rows)
DEFINE (no_rows)

int
main (void)
{
  enum
  {
    ROWS = 2001,
    COLUMNS = 51
  };
  size_t page = (size_t)getpagesize ();
  char *pages = mmap (NULL, 2 * page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct job *inside = (struct job *)pages;
  struct job *across = (struct job *)(pages + page - 32);
  *inside = *across
      = (struct job){ .rows = ROWS,
                      .columns = COLUMNS,
                      TEST_ARRAY (float, ROWS * COLUMNS, -1, 1),
                                  TEST_ZEROS (float, ROWS * COLUMNS) };
  int *wanted = TEST_ARRAY (int, ROWS, 0, 3), *seen = TEST_ZEROS (int, ROWS);
  some_rows (inside, wanted, seen);
  some_rows (across, wanted, seen);
  TEST_PRINT (inside->out, ROWS * COLUMNS);

  mprotect (pages + page, page, PROT_NONE);
  no_rows (across, TEST_ZEROS (int, ROWS), seen);
  TEST_PRINT (seen, ROWS);
}
