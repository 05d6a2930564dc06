#include <davit.h>

/* Each operator returns a number of its own.  */
typedef int operator_type (int dtype);

DAVIT_OPERATOR ("nn::far") operator_type far_away;
