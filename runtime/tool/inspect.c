/* `davit inspect': what Davit has left in a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/cpu.h"
#include "abi/description.h"
#include "abi/path.h"
#include "abi/reason.h"
#include "analysis/range-print.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "support/store.h"
#include "tool/command.h"
#include "tool/options.h"
#include "tool/programs.h"
#include "tool/regions.h"
#include "tool/select.h"

static const char help[]
    = "Usage: davit inspect [OPTION]... FILE...\n"
      "Show the regions and operators in programs, libraries, objects and\n"
      "archives.\n\n"
      "  --kernel GLOB      only those of these functions\n"
      "  --continuations    also each rest of a region that a call may move "
      "to\n"
      "  --ir               print each region's IR, with its value ranges\n"
      "These compile each region:\n"
      "  --plan             say what the optimiser does to it\n"
      "  --schedule         print its loops as they will run\n"
      "  --passes           print the IR after each pass\n"
      "  --assembly         print the machine code (needs objdump)\n"
      "  --ptx              print the GPU's code; implies --cuda\n"
      "  --cuda             for an NVIDIA GPU\n"
      "  --cpu LEVEL        for this CPU level, not this machine's\n"
      "  --signature FACTS  for these facts, as a run report lists them; the\n"
      "                     default is separate arrays and positive sizes\n";

typedef struct inspection
{
  arena *arena;
  const char *kernel, *cpu, *signature;
  bool continuations, ir, plan, schedule, passes, assembly, ptx, cuda;
} inspection;

/* Prints the NAMES of the bits of SET, each after a space.  */
static void
print_bits (uint32_t set, const char *const *names)
{
  for (; *names; names++, set >>= 1)
    if (set & 1)
      printf (" %s", *names);
}

static void
print_slot (region info, uint32_t index)
{
  static const char *const roles[]
      = { "count", "stride",  "divisor",   "flag",    "index",
          "read",  "written", "constexpr", "dynamic", NULL };
  const struct davit_slot_info *slot = &davit_description_slots (info)[index];
  char type[DAVIT_SLOT_TYPE_BYTES];
  printf ("  s%-3" PRIu32 " %-6s %-5s %s%s", index,
          slot->kind == DAVIT_SLOT_INPUT   ? "input"
          : slot->kind == DAVIT_SLOT_HINT  ? "hint"
          : slot->kind == DAVIT_SLOT_STATE ? "state"
                                           : "output",
          davit_slot_type (slot, type),
          davit_description_text (info, slot->name), slot->roles ? ":" : "");
  print_bits (slot->roles, roles);
  if (slot->roles & DAVIT_ROLE_RANGE)
    printf (" range %" PRId64 "..%" PRId64, slot->lower, slot->upper);
  putchar ('\n');
}

static void
print_summary (arena *memory, region info)
{
  static const char *const flags[]
      = { "relaxed",   "cpu",          "cuda",
          "float",     "work-guessed", "grid",
          "indirect",  "instrumented", "resumable",
          "continues", "linked",       "tf32",
          NULL };
  printf ("region %s\n  %" PRIu32 " bytes of IR, hash %s",
          region_title (memory, info), info->ir_size,
          region_hash (memory, info));
  print_bits (info->flags, flags);
  putchar ('\n');
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (davit_description_slots (info)[i].kind != DAVIT_SLOT_UNUSED)
      print_slot (info, i);
}

static ir_function *
decode_ir (arena *memory, region info, const char **error)
{
  ir_image image = { (const unsigned char *)info + info->ir, info->ir_size };
  return ir_decode (memory, image, error);
}

/* A run would name this machine's libm, if the region has exact calls of it.
 */
static uint64_t
libm_for (arena *memory, region info)
{
  const char *error;
  const ir_function *fn = decode_ir (memory, info, &error);
  return fn && !(info->flags & DAVIT_REGION_RELAXED)
                 && ir_has_flags_inside (fn->body, IR_LIBM)
             ? DAVIT_ANY_LIBM
             : 0;
}

static int
print_ir (arena *memory, region info)
{
  const char *error;
  ir_function *fn = decode_ir (memory, info, &error);
  if (!fn)
    return fail ("cannot read the IR of %s: %s", region_title (memory, info),
                 error);
  ir_print_options options = { 0 };
  range_annotate (fn, &options);
  ir_print (stdout, fn, &options);
  return STATUS_OK;
}

static void
print_plan (const struct davit_entry *entry)
{
  const struct davit_entry_numbers *numbers = &entry->numbers;
  const struct davit_reason_text *reason
      = davit_reason_text ((int)numbers->reason);
  printf ("  for %s, %s:\n", entry->texts[DAVIT_ENTRY_CPU],
          entry->texts[DAVIT_ENTRY_SIGNATURE]);
  if (numbers->status == DAVIT_ENTRY_COMPILED)
    printf ("    %" PRIu32 " lanes, %" PRIu32 "-bit indices\n    plan: %s\n",
            numbers->lanes, numbers->index_bits,
            entry->texts[DAVIT_ENTRY_PLAN]);
  if (reason)
    printf ("    %s at line %" PRIu32 ": %s [%s]; %s\n",
            numbers->status == DAVIT_ENTRY_COMPILED ? "one thread"
                                                    : "not compiled",
            numbers->reason_line, reason->cause, reason->key, reason->remedy);
}

/* Prints the parts of the compiler's DUMP whose headings start with TITLE,
   with each line after INDENT.  A heading is left out if it says no more.  */
static void
print_dumped (const char *dump, const char *title, const char *indent)
{
  FILE *file = fopen (dump, "re");
  if (!file)
    return;
  char *line = NULL;
  size_t size = 0;
  for (bool wanted = false; getline (&line, &size, file) >= 0;)
    {
      bool is_heading = strncmp (line, ";; ", 3) == 0;
      if (is_heading)
        wanted = strncmp (line + 3, title, strlen (title)) == 0;
      if (wanted && !(is_heading && line[3 + strlen (title)] == '\n'))
        printf ("%s%s", *line == '\n' ? "" : indent, line);
    }
  free (line);
  fclose (file);
}

static int
print_assembly (const char *path)
{
  const char *objdump[] = { "objdump",
                            "--disassemble",
                            "--line-numbers",
                            "--no-show-raw-insn",
                            "--section=.text",
                            path,
                            NULL };
  return run_program (objdump, -1) == 0
             ? STATUS_OK
             : fail ("objdump failed; is binutils installed?");
}

static const char *
choose_signature (const inspection *self, region info)
{
  uint32_t flags = self->cuda || self->ptx ? DAVIT_SIGNATURE_GPU : 0;
  if (!self->signature)
    return region_usual_signature (self->arena, info, DAVIT_PRECISION_SIGNS,
                                   flags, libm_for (self->arena, info));
  if (!flags || strstr (self->signature, "cuda"))
    return self->signature;
  return strcmp (self->signature, "general") == 0
             ? "cuda"
             : arena_printf (self->arena, "%s,cuda", self->signature);
}

static int
print_compiled_in (const inspection *self, region info, const char *directory)
{
  const char *disabled = davit_variable ("DAVIT_DISABLE");
  struct davit_key key = { info, self->cpu, choose_signature (self, info),
                           disabled ? disabled : "" };
  const char *dump = arena_printf (self->arena, "%s/dump", directory);
  struct davit_entry entry;
  const char *path
      = compile_entry (self->arena, &key, directory,
                       arena_printf (self->arena, "--dump=%s", dump), &entry);
  /* The passes are most wanted when one has failed.  */
  if (self->passes)
    print_dumped (dump, "after", "");
  if (!path)
    return STATUS_FAILED;
  print_plan (&entry);
  if (self->schedule)
    print_dumped (dump, "schedule", "    ");
  if (self->ptx)
    print_dumped (dump, "ptx", "");
  return self->assembly && entry.numbers.status == DAVIT_ENTRY_COMPILED
             ? print_assembly (path)
             : STATUS_OK;
}

static int
inspect_region (const inspection *self, region info)
{
  print_summary (self->arena, info);
  if (self->ir && print_ir (self->arena, info) != STATUS_OK)
    return STATUS_FAILED;
  if (!self->plan && !self->schedule && !self->passes && !self->assembly
      && !self->ptx)
    return STATUS_OK;
  const char *directory = make_temporary_directory (self->arena);
  if (!directory)
    return STATUS_FAILED;
  int status = print_compiled_in (self, info, directory);
  store_remove_tree (directory);
  return status;
}

static int
inspect_with_continuations (const inspection *self, region info)
{
  int status = inspect_region (self, info);
  regions continuations = region_continuations (self->arena, info);
  if (self->continuations)
    VEC_FOR_EACH (rest, continuations)
      status |= inspect_region (self, *rest);
  return status;
}

static int
inspect_file (const inspection *self, const elf_file *file)
{
  regions found = { 0 };
  const char *error = regions_read (self->arena, file, &found);
  int status = error ? fail ("%s", error) : STATUS_OK;
  printf ("%s: %u region%s\n", file->name, found.count, plural (found.count));
  VEC_FOR_EACH (info, found)
    if (fnmatch (self->kernel, davit_description_text (*info, (*info)->kernel),
                 0)
        == 0)
      status |= inspect_with_continuations (self, *info);
  if (strcmp (self->kernel, "*") == 0
      && (error = select_list_operators (self->arena, file)))
    status = fail ("%s", error);
  return status;
}

static int
inspect_paths (const inspection *self, words paths)
{
  int status = STATUS_OK;
  VEC_FOR_EACH (path, paths)
    {
      elf_files files = { 0 };
      const char *error = elf_read (self->arena, *path, &files);
      if (error)
        status = fail ("%s", error);
      VEC_FOR_EACH (file, files)
        status |= inspect_file (self, file);
    }
  return status;
}

int
command_inspect (int argc, char **argv)
{
  inspection self = { .arena = command_arena (),
                      .kernel = "*",
                      .cpu = davit_cpu_name (davit_cpu_level ()) };
  const option_spec specs[]
      = { { "kernel", .value = &self.kernel },
          { "continuations", .given = &self.continuations },
          { "ir", .given = &self.ir },
          { "plan", .given = &self.plan },
          { "schedule", .given = &self.schedule },
          { "passes", .given = &self.passes },
          { "assembly", .given = &self.assembly },
          { "ptx", .given = &self.ptx },
          { "cuda", .given = &self.cuda },
          { "cpu", .value = &self.cpu },
          { "signature", .value = &self.signature },
          { 0 } };
  words paths = parse_options (self.arena, argc, argv, specs,
                               help_with_levels (self.arena, help));
  if (paths.count == 0)
    return fail_usage (argv[0], "no file given");
  require_level (argv[0], self.cpu);
  return inspect_paths (&self, paths);
}
