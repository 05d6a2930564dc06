/* The vector forms of libm's functions that glibc's libmvec has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "target/libmvec.h"

#include <dlfcn.h>

const char *
vector_math_symbol (arena *memory, const cpu_target *target, const char *name,
                    ir_type type, unsigned count)
{
  unsigned bytes = register_bytes (type);
  const char *isa = !cpu_is_x86 (target) ? "n"
                    : bytes == 16        ? "b"
                    : bytes == 32        ? "d"
                                         : "e";
  return arena_printf (memory, "_ZGV%sN%u%.*s_%s", isa,
                       8 * bytes / ir_bits (type), (int)count, "vv", name);
}

bool
cpu_has_vector_math (const cpu_target *target, const char *name)
{
  void *library = dlopen ("libmvec.so.1", RTLD_LAZY | RTLD_NODELETE);
  if (!library)
    return false;
  arena *memory = arena_new ();
  bool found = false;
  for (ir_type element = IR_F32; element <= IR_F64; element++)
    for (unsigned count = 1; count <= 2; count++)
      {
        ir_type type = vector_of_size (element, target->vector_bytes);
        found |= dlsym (library,
                        vector_math_symbol (memory, target, name, type, count))
                 != NULL;
      }
  arena_free (memory);
  dlclose (library);
  return found;
}
