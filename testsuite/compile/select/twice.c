/* A name registered twice is reported with both places.  A declaration that
   repeats the attribute, another key and a class are no rivals.  */

#include <davit.h>

DAVIT_OPERATOR ("nn::add") int first (void);

DAVIT_OPERATOR ("nn::add")
int
first (void) /* { dg-message "first registered here" } */
{
  return 1;
}

DAVIT_OPERATOR ("nn::add")
int
second (void) /* { dg-error "operator .nn::add. is registered twice" } */
{
  return 2;
}

DAVIT_OPERATOR ("nn::add", "key=v1/6;0")
int
keyed (void)
{
  return 3;
}

DAVIT_CLASS ("nn::add") int object;
