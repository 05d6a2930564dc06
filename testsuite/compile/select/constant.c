/* The tests take constant strings, however those are reached.  */
/* { dg-options "-O0" } */

#include <davit.h>

static const char tag[] = "add";
static const char *const pointer = "add";

int
ask (const char *name)
{
  const char *local = "Float";
  int sum = davit_dtype_selected (tag, local);
  sum += davit_dtype_selected (pointer, "Int")
         + davit_feature_selected (__func__);
  sum += davit_dtype_selected (tag, name); /* { dg-error "argument 2 of" } */
  return sum
         + davit_feature_selected (""); /* { dg-error "constant string" } */
}
