#include "library.h"

int
far_away (int dtype)
{
  /* A path that no test runs, to an operator of another file.  */
  extern operator_type eye_m;
  return dtype < 0 ? eye_m (dtype) : 20;
}
