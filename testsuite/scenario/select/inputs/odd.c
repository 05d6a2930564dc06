/* Operators of every shape that GNU C allows.  It prints the value of each
   that is named, from several threads at once.  */

#include <davit.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static const char never_used[] = "kept at -O0";

DAVIT_OPERATOR ("odd::jump")
__attribute__ ((noreturn)) void
odd_jump (jmp_buf to)
{
  longjmp (to, 1);
}

DAVIT_OPERATOR ("odd::setjmp")
int
odd_setjmp (int x)
{
  jmp_buf here;
  volatile int stored = davit_feature_selected ("stored");
  if (!setjmp (here))
    odd_jump (here);
  davit_feature_selected ("ignored");
  return davit_dtype_selected ("setjmp", "Int") ? stored + x : 0;
}

DAVIT_OPERATOR ("odd::const")
__attribute__ ((const)) int
odd_const (int x)
{
  return x + 2;
}

DAVIT_OPERATOR ("odd::inline")
__attribute__ ((always_inline)) static inline int
odd_inline (int x)
{
  return x + 3;
}

DAVIT_OPERATOR ("odd::openmp")
int
odd_openmp (int x)
{
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += davit_dtype_selected ("openmp", "Int") ? i : odd_const (x);
  return sum;
}

DAVIT_OPERATOR ("odd::first")
DAVIT_OPERATOR ("odd::second")
int
odd_twice_named (int x)
{
  return 2 * odd_inline (x);
}

DAVIT_OPERATOR ("odd::alias")
int odd_alias (int) __attribute__ ((alias ("odd_twice_named")));

DAVIT_OPERATOR ("odd::goto") int odd_goto (int) __asm__("odd_goto.renamed");

int
odd_goto (int x)
{
  static void *const targets[] = { &&even, &&uneven };
  goto *targets[x & 1];
even:
  return 0;
uneven:
  switch (davit_feature_selected ("switch"))
    {
    case 1:
      return 7;
    default:
      abort ();
    }
}

DAVIT_OPERATOR ("odd::recursive")
static int
odd_recursive (int x)
{
  return x ? odd_recursive (x - 1) + 3 : 0;
}

DAVIT_OPERATOR ("odd::kernel")
DAVIT_KERNEL int
odd_kernel (int x)
{
  int sum = 0;
  for (int i = 0; i < 100; i++)
    sum += davit_dtype_selected ("kernel", "Int") ? i * x : 0;
  return sum;
}

int
main (int argc, char **argv)
{
  int values[argc];
#pragma omp parallel for num_threads(4)
  for (int i = 1; i < argc; i++)
    {
      int (*function) (int) = DAVIT_OPERATOR_FIND (int (int), argv[i]);
      values[i] = function ? function (3) : -1;
    }
  for (int i = 1; i < argc; i++)
    printf ("%d\n", values[i]);
}
