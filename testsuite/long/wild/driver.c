/* Usage: PROGRAM SEED.  Compares one kernel's two builds on many calls.
   SPDX-License-Identifier: GPL-3.0-or-later

   The kernels are not made to be valid.  The reference runs first, and a call
   is dropped if it traps on undefined behaviour or takes too many steps.  Each
   array lies amid a vast space, whose pages are filled as the reference
   touches them.  Davit may then read just those pages, and write just the ones
   that the reference wrote.  */

#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>

#include "test.h"
#include "wild.h"

#define SPACE (INT64_C (1) << 37)

enum
{
  CALLS = 24,
  MAX_STEPS = 400000,
  MAX_PAGES = 200
};

struct page
{
  char *address;
  bool written;
  char *expected;
};

static struct
{
  const struct kernel *kernel;
  long sizes[5];
  void *arrays[ARRAYS];
  uint64_t seed;
  bool has_extremes;
} call;

static char *space;
static size_t page_bytes;
static struct page pages[MAX_PAGES];
static int page_count;
static long steps_left;
static sigjmp_buf dropped;

static uint64_t
mix (uint64_t bits)
{
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return bits ^ bits >> 31;
}

static int
kind_at (const char *address)
{
  return call.kernel->kinds[(address - space) / SPACE];
}

static size_t
kind_bytes (int kind)
{
  return kind == 'd' ? 8 : kind == 'f' || kind == 'b' ? 4 : kind - '0';
}

static void
fill_element (char *place, int kind)
{
  static const double extremes[]
      = { 0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, 3e9, -1 };
  uint64_t random = mix (call.seed + (uint64_t)(place - space));
  bool is_extreme = call.has_extremes && random % 8 == 0;
  uint64_t least = UINT64_C (1) << (8 * kind_bytes (kind) - 1);
  uint64_t integer = kind == 'b'   ? random
                     : !is_extreme ? random / 8 % 23 - 3
                                   : (random & 8 ? least : 0) - (random >> 63);
  double real = is_extreme ? extremes[random / 8 % 8]
                           : (int)(random / 8 % 41 - 10) * 0.3;
  float single = (float)real;
  memcpy (place,
          kind == 'd'   ? (void *)&real
          : kind == 'f' ? (void *)&single
                        : (void *)&integer,
          kind_bytes (kind));
}

static void
fill (const struct page *page)
{
  int kind = kind_at (page->address);
  mprotect (page->address, page_bytes, PROT_READ | PROT_WRITE);
  for (size_t at = 0; at < page_bytes; at += kind_bytes (kind))
    fill_element (page->address + at, kind);
  if (!page->written)
    mprotect (page->address, page_bytes, PROT_READ);
}

/* A page's first fault lets it be read, and its second lets it be written.  */
static void
on_reference_fault (int number, siginfo_t *info, void *context)
{
  (void)context;
  uintptr_t offset = (uintptr_t)info->si_addr - (uintptr_t)space;
  if (number != SIGSEGV || offset >= ARRAYS * SPACE || page_count == MAX_PAGES)
    siglongjmp (dropped, 1);
  char *address = space + offset / page_bytes * page_bytes;
  struct page *page = pages;
  while (page < pages + page_count && page->address != address)
    page++;
  page->written = page < pages + page_count;
  page->address = address;
  page_count += !page->written;
  fill (page);
}

void count_step (void) __asm__("__sanitizer_cov_trace_pc");

void
count_step (void)
{
  if (--steps_left < 0)
    siglongjmp (dropped, 1);
}

static void
handle_faults (struct sigaction action)
{
  static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP };
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigaction (faults[i], &action, NULL);
}

static uint64_t
run (const struct kernel *kernel)
{
  const long *sizes = call.sizes;
  return kernel->run (sizes[0], sizes[1], sizes[2], sizes[3], sizes[4],
                      call.arrays);
}

/* False if the call is dropped.  */
static bool
run_reference (uint64_t *result)
{
  for (; page_count > 0; page_count--)
    mprotect (pages[page_count - 1].address, page_bytes, PROT_NONE);
  steps_left = MAX_STEPS;
  handle_faults ((struct sigaction){ .sa_sigaction = on_reference_fault,
                                     .sa_flags = SA_SIGINFO });
  if (sigsetjmp (dropped, 1))
    return false;
  *result = run (call.kernel);
  handle_faults ((struct sigaction){ .sa_handler = SIG_DFL });
  return true;
}

static uint64_t
element_bits (const char *place, int kind)
{
  uint64_t bits = 0;
  memcpy (&bits, place, kind_bytes (kind));
  return kind == 'f'   ? bits_of (*(const float *)place)
         : kind == 'd' ? bits_of (*(const double *)place)
                       : bits;
}

static void
require_same (const char *what, uint64_t expected, uint64_t actual)
{
  if (expected == actual)
    return;
  printf ("%s is %#" PRIx64 ", not %#" PRIx64 "\n", what, actual, expected);
  exit (EXIT_FAILURE);
}

static void
compare_page (const struct page *page)
{
  int kind = kind_at (page->address);
  long array = (page->address - space) / SPACE;
  if (memcmp (page->address, page->expected, page_bytes) == 0)
    return;
  for (size_t at = 0; at < page_bytes; at += kind_bytes (kind))
    {
      char name[64];
      snprintf (name, sizeof name, "byte %td of a%ld",
                page->address + at - (char *)call.arrays[array], array);
      require_same (name, element_bits (page->expected + at, kind),
                    element_bits (page->address + at, kind));
    }
}

static void
compare_call (const struct kernel *marked, uint64_t expected)
{
  const long *sizes = call.sizes;
  printf ("n=%ld m=%ld lo=%ld s=%ld t=%ld", sizes[0], sizes[1], sizes[2],
          sizes[3], sizes[4]);
  for (int i = 0; i < ARRAYS; i++)
    printf (" a%d=%tx", i, (char *)call.arrays[i] - space);
  putchar ('\n');
  fflush (stdout);
  for (struct page *page = pages; page < pages + page_count; page++)
    {
      memcpy (page->expected, page->address, page_bytes);
      fill (page);
    }
  require_same ("the result", expected, run (marked));
  for (int i = 0; i < page_count; i++)
    compare_page (&pages[i]);
}

#define ONE_OF(...)                                                           \
  ((long[]){                                                                  \
      __VA_ARGS__ }[test_random ()                                            \
                    % (sizeof ((long[]){ __VA_ARGS__ }) / sizeof (long))])

static bool
may_overlap (int first, int second)
{
  return first == second || (!strchr ("fd", first) && !strchr ("fd", second));
}

/* Element 0 or element N of an array often starts a page.  */
static void
place_array (int i, bool overlaps)
{
  const char *kinds = call.kernel->kinds;
  long bytes = (long)kind_bytes (kinds[i]), other = test_random () % ARRAYS;
  char *start = space + i * SPACE + SPACE / 2;
  if (overlaps && other < i && may_overlap (kinds[i], kinds[other]))
    start = (char *)((uintptr_t)call.arrays[other] / bytes * bytes);
  long n = call.sizes[0] % 4096, m = call.sizes[1] % 4096;
  call.arrays[i] = start - bytes * ONE_OF (0, 0, 0, n, n, m, n * m, 1, -1, 9);
}

/* Each new set of small values costs a compile, so most calls keep them.  */
static void
choose_call (int number)
{
  long *sizes = call.sizes;
  sizes[0] = ONE_OF (33, 35, 47, 64, 65, 67, 100, 129, 300);
  sizes[1] = ONE_OF (33, 37, 48, 70, sizes[0]);
  if (number % 8 == 0)
    {
      sizes[2] = ONE_OF (0, 1, -3, 35, -40, 250, INT32_MAX - 67, -20);
      sizes[3] = ONE_OF (1, 1, 2, 3, -1, -2, 0, 37, -70, 1 << 26);
      sizes[4] = ONE_OF (0, 1, -1, 2, 5, -7, 40, 64, 255);
    }
  if (number % 8 > 5)
    sizes[test_random () % 2] = ONE_OF (0, -1, -40, 1, 2, 3, 4, 7, 16);
  call.seed = test_random ();
  call.has_extremes = number % 4 == 1;
  for (int i = 0; i < ARRAYS; i++)
    place_array (i, number % 8 >= 3 && number % 8 <= 5);
}

int
main (int argc, char **argv)
{
  unsigned seed = argc == 2 ? (unsigned)strtoul (argv[1], NULL, 10) : 0;
  for (call.kernel = reference_kernels; call.kernel->seed != seed;)
    if (!(++call.kernel)->run)
      return EXIT_FAILURE;
  page_bytes = (size_t)sysconf (_SC_PAGESIZE);
  space = mmap (NULL, ARRAYS * SPACE, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (space == MAP_FAILED)
    return EXIT_FAILURE;
  for (int i = 0; i < MAX_PAGES; i++)
    pages[i].expected = test_allocate (page_bytes);
  for (unsigned i = 0; i < seed % 100000; i++)
    test_random ();

  for (int number = 0; number < CALLS; number++)
    {
      uint64_t expected;
      choose_call (number);
      if (run_reference (&expected))
        compare_call (&davit_kernels[call.kernel - reference_kernels],
                      expected);
    }
  return EXIT_SUCCESS;
}
