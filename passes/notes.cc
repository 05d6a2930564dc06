/* Leaves notes for libdavit on what the unit does to its process.
   SPDX-License-Identifier: GPL-3.0-or-later

     prctl (PR_SET_SECCOMP, ...)        acts as seccomp_load
     mmap (..., MAP_SHARED, file, 0)    acts as shmat

   Nearly every large program imports prctl, syscall or mmap, so the names
   alone tell libdavit too little.  */

#include "passes/notes.h"

#include "abi/notes.h"
#include "passes/passes.h"

namespace davit
{
namespace
{

/* Linux's numbers, for the target.  */
enum
{
  SET_SECCOMP = 22,
  WRITE_PROTECTION = 0x2,
  SHARED_MAP = 0x1,
  ANONYMOUS_MAP = 0x20,
  CALL_LANDLOCK_RESTRICT_SELF = 446,
#ifdef GCC_AARCH64_H
  CALL_PRCTL = 167,
  CALL_SECCOMP = 277,
  CALL_SETNS = 268,
  CALL_UNSHARE = 97
#else
  CALL_PRCTL = 157,
  CALL_SECCOMP = 317,
  CALL_SETNS = 308,
  CALL_UNSHARE = 272
#endif
};

/* Argument INDEX of CALL if it is a constant, or else OTHERWISE.  */
HOST_WIDE_INT
argument (const gcall *call, unsigned index, HOST_WIDE_INT otherwise)
{
  tree value = index < gimple_call_num_args (call)
                   ? gimple_call_arg (call, index)
                   : NULL_TREE;
  while (value && TREE_CODE (value) == SSA_NAME
         && (gimple_assign_single_p (SSA_NAME_DEF_STMT (value))
             || gimple_assign_cast_p (SSA_NAME_DEF_STMT (value))))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  return tree_fits_shwi_p (value) ? tree_to_shwi (value) : otherwise;
}

const char *
system_call_acts_as (const gcall *call)
{
  switch (argument (call, 0, -1))
    {
    case CALL_PRCTL:
      return argument (call, 1, 0) == SET_SECCOMP ? "seccomp_load" : nullptr;
    case CALL_SECCOMP:
      return "seccomp_load";
    case CALL_LANDLOCK_RESTRICT_SELF:
    case CALL_SETNS:
    case CALL_UNSHARE:
      return "unshare";
    default:
      return nullptr;
    }
}

bool
may_share_for_writing (const gcall *mmap)
{
  return argument (mmap, 2, WRITE_PROTECTION) & WRITE_PROTECTION
         && (argument (mmap, 3, SHARED_MAP) & (SHARED_MAP | ANONYMOUS_MAP))
                == SHARED_MAP
         && argument (mmap, 4, 0) != -1;
}

const char *
acts_as (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || !DECL_NAME (callee) || !TREE_PUBLIC (callee))
    return nullptr;
  std::string name = IDENTIFIER_POINTER (DECL_NAME (callee));
  if (name == "syscall")
    return system_call_acts_as (call);
  if (name == "prctl" && argument (call, 0, 0) == SET_SECCOMP)
    return "seccomp_load";
  if ((name == "mmap" || name == "mmap64") && may_share_for_writing (call))
    return "shmat";
  /* With no old size, it maps the same pages again.  */
  if (name == "mremap" && argument (call, 1, 1) == 0)
    return "shmat";
  if (name == "__builtin_ia32_stmxcsr" || name == "__builtin_aarch64_get_fpsr")
    return "fetestexcept";
  return nullptr;
}

} // namespace

/* TEXT is the assembler's for SIZE bytes.  */
static void
write_raw_note (unsigned type, size_t size, const std::string &text)
{
  std::string all = ".pushsection " DAVIT_NOTE_SECTION ", \"a\", %note\n"
                    "\t.balign 4\n\t.long "
                    + std::to_string (sizeof DAVIT_NOTE_OWNER) + ", "
                    + std::to_string (size) + ", " + std::to_string (type)
                    + "\n\t.asciz \"" DAVIT_NOTE_OWNER "\"\n\t.balign 4\n\t"
                    + text + "\n\t.balign 4\n\t.popsection";
  symtab->finalize_toplevel_asm (
      build_string (unsigned (all.size () + 1), all.c_str ()));
}

void
write_note (unsigned type, const std::string &name)
{
  write_raw_note (type, name.size () + 1, ".asciz \"" + name + "\"");
}

void
write_bounds_note (unsigned type, const std::string &section)
{
  std::string text;
  for (const char *end : { "__start_", "__stop_" })
    text += ".hidden " + (end + section) + "\n\t.long " + end + section
            + " - .\n\t";
  write_raw_note (type, 2 * sizeof (int32_t), text);
}

void
leave_notes ()
{
  std::set<std::string> names;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
      if (const char *name
          = edge->call_stmt ? acts_as (edge->call_stmt) : nullptr)
        names.insert (name);
  for (const std::string &name : names)
    write_note (DAVIT_NOTE_ACTS_AS, name);
}

} // namespace davit
