/* Which functions are kernels, and what their attributes ask for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_KERNEL_H
#define DAVIT_PLUGIN_KERNEL_H

#include "plugin/gcc.h"

namespace davit
{

struct kernel_options
{
  bool relaxed = false;
  bool independent = false;
  bool cpu = false;
  bool cuda = false;
  bool tf32 = false;
};

struct parameter_options
{
  bool is_constexpr = false;
  bool is_dynamic = false;
  bool has_range = false;
  int64_t lower = 0, upper = 0;
};

/* Whether the attribute or `kernels=' marks FUNCTION.  */
bool is_kernel (tree function);

/* Makes HELPER a kernel, since KERNEL cannot take its loops in.  It may have
   other callers, so it gets no option that would change its results.  */
void adopt_as_kernel (tree helper, tree kernel);

kernel_options options_of_kernel (tree kernel);
parameter_options options_of_parameter (tree kernel, tree parameter);

/* The checks of the attribute table.  */
bool check_kernel_options (tree decl, const char *name, tree arguments);
bool check_parameter_list (tree decl, const char *name, tree arguments);
bool check_parameter_range (tree decl, const char *name, tree arguments);

/* Gives the errors that must wait for FUNCTION's definition, because only
   that is sure to name the parameters.  */
void check_kernel_definition (tree function);

} // namespace davit

#endif
