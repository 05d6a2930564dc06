/* Wrong uses of the attributes of operators and classes.  */

#include <davit.h>

DAVIT_OPERATOR (7) void number (void);   /* { dg-error "needs a name" } */
DAVIT_OPERATOR ("") void empty (void);   /* { dg-error "needs a name" } */
DAVIT_OPERATOR ("a\n") void line (void); /* { dg-error "needs a name" } */

DAVIT_OPERATOR ("a", "train")
void option (void); /* { dg-error "bad option ..train" } */
DAVIT_OPERATOR ("a", "key=float")
void key (void); /* { dg-error "bad option ..key=float" } */
DAVIT_OPERATOR ("a", "key=v1/6;0", "key=v1/7;0")
void keys (void); /* { dg-error "bad option ..key=v1/7" } */

DAVIT_OPERATOR ("a") int variable;      /* { dg-error "only to functions" } */
DAVIT_CLASS ("a") void function (void); /* { dg-error "only to variables" } */

void
local (void)
{
  DAVIT_CLASS ("a") int automatic; /* { dg-error "static storage" } */
}
