/* Turning an order for one variant into a cache entry.
   SPDX-License-Identifier: GPL-3.0-or-later

   libgccjit exits or crashes on an internal error.  So the compile runs in a
   child, and its parent records what became of it and clears up.  */

#include "driver/order.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "abi/description.h"
#include "abi/path.h"
#include "driver/compile.h"
#include "driver/confine.h"
#include "ir/binary.h"
#include "pass/accounts.h"

enum
{
  MESSAGE_BYTES = 400,
  SYMBOL_BYTES = 200
};

/* The child's exit codes.  EXIT_FAILURE is for what is outside the compiler:
   the assembler, the linker, files and processes.  */
enum
{
  EXIT_GCC_BUG = 4, /* As GCC has it.  */
  EXIT_UNKNOWN_IR = 64,
  EXIT_OWN_BUG
};

typedef struct maker
{
  const jit_order *order;
  const store *cache;
  arena *arena;
  const char *workshop, *messages;
  struct davit_entry entry;
} maker;

static const char *
spell_constant (arena *memory, const struct davit_signature *signature,
                uint32_t slot)
{
  for (uint32_t i = 0; i < signature->fact_count; i++)
    {
      const struct davit_fact *fact = &signature->facts[i];
      if (fact->slot == slot && davit_fact_is_constant (fact))
        return arena_printf (memory, "_%s%" PRIu64, fact->first < 0 ? "m" : "",
                             fact->first < 0 ? -(uint64_t)fact->first
                                             : (uint64_t)fact->first);
    }
  return "";
}

/* What a debugger or profiler shows: "davit_blur_12__ptr__i32__i32_3" is the
   region at line 12 of blur, with its third input made the constant 3.  */
static const char *
spell_symbol (arena *memory, const jit_order *order, const char *entry_name)
{
  const struct davit_region_info *info = order->key.info;
  const struct davit_slot_info *slots = davit_description_slots (info);
  char type[DAVIT_SLOT_TYPE_BYTES];
  char *symbol
      = arena_printf (memory, "davit_%s_%" PRIu32,
                      davit_description_text (info, info->kernel), info->line);
  for (uint32_t i = 0; i < info->slot_count && strlen (symbol) < SYMBOL_BYTES;
       i++)
    if (slots[i].kind == DAVIT_SLOT_INPUT || slots[i].kind == DAVIT_SLOT_HINT)
      symbol = arena_printf (memory, "%s__%s%s", symbol,
                             davit_slot_type (&slots[i], type),
                             spell_constant (memory, &order->signature, i));
  /* It will stand beside the region's other variants.  */
  if (order->is_for_linking)
    symbol = arena_printf (memory, "%s__%.16s", symbol,
                           strrchr (entry_name, '-') + 1);
  for (char *character = symbol; *character; character++)
    *character = davit_harmless_character (*character);
  return symbol;
}

/* Up to LIMIT bytes of the file at PATH, and a zero; null if it is missing. */
static char *
read_file (arena *memory, const char *path, size_t limit, size_t *size)
{
  struct stat status;
  FILE *file = stat (path, &status) == 0 ? fopen (path, "re") : NULL;
  if (!file)
    return NULL;
  if ((size_t)status.st_size < limit)
    limit = (size_t)status.st_size;
  char *bytes = arena_alloc (memory, limit + 1);
  *size = fread (bytes, 1, limit, file);
  fclose (file);
  return bytes;
}

/* The child's half.  */

#ifdef __SANITIZE_ADDRESS__
/* libgccjit leaks, and a setuid program hands on no LSAN_OPTIONS to say so. */
__attribute__ ((visibility ("default"))) const char *
__lsan_default_suppressions (void)
{
  return "leak:libgccjit.so";
}
#endif

/* Stands in for libc's.  libgccjit writes the name that this gives into the
   variant, and in a workshop of its own that need not be random.  */
__attribute__ ((visibility ("default"))) char *
mkdtemp (char *template)
{
  return mkdir (template, 0700) == 0 ? template : NULL;
}

static bool
describe_outcome (maker *self, const jit_job *job)
{
  const jit_outcome *outcome = &job->outcome;
  struct davit_entry_numbers *numbers = &self->entry.numbers;
  numbers->status
      = outcome->declined ? DAVIT_ENTRY_DECLINED : DAVIT_ENTRY_COMPILED;
  numbers->reason = outcome->reason;
  numbers->reason_line = outcome->reason_location.line;
  numbers->index_bits = outcome->index_bits;
  numbers->lanes = outcome->lanes ? outcome->lanes : 1;
  const char *plan = log_plan (self->arena, &outcome->log, 0);
  self->entry.texts[DAVIT_ENTRY_ACCOUNTS] = accounts_text (job);
  self->entry.texts[DAVIT_ENTRY_PLAN] = plan ? plan : "";
  if (outcome->declined)
    return true;
  self->entry.image
      = read_file (self->arena, job->output, SIZE_MAX, &numbers->object_size);
  return self->entry.image && numbers->object_size;
}

/* A function whose IR cannot be read stays unseen.  */
static void
read_links (jit_job *job, const struct davit_region_info *info)
{
  arena *memory = job->fn->arena;
  job->links_slot = info->links_slot;
  for (const struct davit_link *place = davit_description_links (info);
       (const char *)place < (const char *)info + info->size; place++)
    {
      jit_link link = { .place = *place };
      const struct davit_function_info *head
          = davit_link_function (info, place);
      const char *ignored;
      if (place->function)
        {
          link.head = *head;
          link.fn = ir_decode (
              memory, (ir_image){ (const void *)(head + 1), head->ir_size },
              &ignored);
        }
      VEC_PUSH (memory, job->links, link);
    }
}

static int
compile_and_publish (maker *self)
{
  const jit_order *order = self->order;
  const struct davit_region_info *info = order->key.info;
  const char *error = NULL;
  ir_image image = { (const unsigned char *)info + info->ir, info->ir_size };
  jit_job job = {
    .fn = ir_decode (self->arena, image, &error),
    .checkpoint = info->checkpoint,
    .signature = order->signature,
    .allows_tf32 = info->flags & DAVIT_REGION_TF32,
    .symbol = self->entry.texts[DAVIT_ENTRY_SYMBOL],
    .output = arena_printf (self->arena, "%s/variant.%s", self->workshop,
                            order->is_for_linking ? "o" : "so"),
    .disabled = order->disabled,
    .dump = order->dump ? fopen (order->dump, "ae") : NULL,
  };
  cpu_target_find (order->key.cpu, &job.target);
  if (job.dump)
    {
      flock (fileno (job.dump), LOCK_EX); /* Compiles take turns at it.  */
      setlinebuf (job.dump); /* It is most wanted when the compile crashes.  */
    }
  bool decoded = job.fn;
  if (decoded && info->flags & DAVIT_REGION_LINKED)
    read_links (&job, info);
  if (decoded)
    error = jit_compile (&job);
  if (!error && !describe_outcome (self, &job))
    error = "the linker wrote nothing";
  if (error)
    {
      fprintf (stderr, "%s\n", error);
      if (!decoded)
        return EXIT_UNKNOWN_IR;
      return job.flaw ? EXIT_OWN_BUG : EXIT_FAILURE;
    }
  return store_publish (self->cache, self->workshop, &self->entry)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}

/* The parent's half.  */

static davit_reason
reason_for (int status, const struct rusage *usage)
{
  if (WIFEXITED (status) && WEXITSTATUS (status) == EXIT_UNKNOWN_IR)
    return DAVIT_REASON_UNKNOWN_IR;
  if ((WIFSIGNALED (status) && WTERMSIG (status) == SIGXCPU)
      || usage->ru_maxrss / 1024 > CONFINED_MEGABYTES / 2)
    return DAVIT_REASON_COMPILER_LIMIT;
  return DAVIT_REASON_COMPILER_FAILED;
}

/* What the child said before it ended with STATUS.  */
static const char *
last_words (const maker *self, int status)
{
  size_t size = 0;
  char *words = read_file (self->arena, self->messages, MESSAGE_BYTES, &size);
  while (size && words[size - 1] == '\n')
    words[--size] = 0;
  if (size)
    return words;
  return WIFSIGNALED (status) ? strsignal (WTERMSIG (status)) : "no message";
}

/* Whether the compile would fail in any run, and not only in this one.  */
static bool
would_recur (const maker *self, int status)
{
  return confine_is_generous (self->order->seconds)
         && (WIFSIGNALED (status) || WEXITSTATUS (status) == EXIT_GCC_BUG
             || WEXITSTATUS (status) >= EXIT_UNKNOWN_IR
             || self->entry.numbers.reason == DAVIT_REASON_COMPILER_LIMIT);
}

/* An entry with another stamp tells this run what went wrong, and is a miss
   for every other.  */
static enum davit_compiler_status
record_failure (maker *self, int status, const struct rusage *usage)
{
  const char *words = last_words (self, status);
  fprintf (stderr, "davit-jit: %s\n", words);
  if (WIFSIGNALED (status)
      && (WTERMSIG (status) == SIGKILL || WTERMSIG (status) == SIGTERM))
    return DAVIT_COMPILER_BROKE;
  if (!store_has_room (self->cache, self->workshop))
    return DAVIT_COMPILER_CANNOT_WRITE;
  if (!confine_has_binutils (self->arena))
    return DAVIT_COMPILER_NO_BINUTILS;
  self->entry.numbers.status = DAVIT_ENTRY_FAILED;
  self->entry.numbers.reason = reason_for (status, usage);
  self->entry.texts[DAVIT_ENTRY_PLAN] = words;
  if (!would_recur (self, status))
    self->entry.numbers.stamp = ~self->order->stamp;
  return store_publish (self->cache, self->workshop, &self->entry)
             ? DAVIT_COMPILER_PUBLISHED
             : DAVIT_COMPILER_CANNOT_WRITE;
}

/* Starts the child in the workshop.  */
static pid_t
start (maker *self, bool in_spare_time)
{
  self->messages = arena_printf (self->arena, "%s/messages", self->workshop);
  pid_t child = fork ();
  if (child != 0)
    return child;
  if (in_spare_time)
    confine_to_spare_time ();
  confine (self->arena, self->order->seconds, self->workshop);
  dup2 (open (self->messages, O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
        STDERR_FILENO);
  exit (compile_and_publish (self));
}

static enum davit_compiler_status
conclude (maker *self, pid_t child)
{
  int status;
  struct rusage usage;
  if (child < 0 || wait4 (child, &status, 0, &usage) != child)
    return DAVIT_COMPILER_BROKE;
  return status == 0 ? DAVIT_COMPILER_PUBLISHED
                     : record_failure (self, status, &usage);
}

/* A process cannot raise its priority again.  So where no CPU is ever idle,
   the compile starts anew with this process's.  */
static enum davit_compiler_status
supervise (maker *self)
{
  for (bool in_spare_time = self->order->is_background;
       (self->workshop = store_make_workshop (self->cache));
       in_spare_time = false)
    {
      pid_t child = start (self, in_spare_time);
      if (child < 0 || !in_spare_time || !confine_is_starved (child))
        {
          enum davit_compiler_status status = conclude (self, child);
          store_remove_tree (self->workshop);
          return status;
        }
      kill (child, SIGKILL);
      store_remove_tree (self->workshop);
    }
  return DAVIT_COMPILER_CANNOT_WRITE;
}

static bool
is_made (const jit_order *order, const char *path)
{
  struct davit_entry entry;
  if (order->dump || !davit_entry_read (path, &entry))
    return false;
  free (entry.image);
  return entry.numbers.status != DAVIT_ENTRY_FAILED
         && davit_entry_is_current (&entry, order->stamp);
}

enum davit_compiler_status
jit_order_fill (const jit_order *order, const store *cache)
{
  char name[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (&order->key, name);
  store_lock_entry (cache, name);
  if (is_made (order, store_path (cache, name)))
    return DAVIT_COMPILER_FOUND;

  maker self = {
    .order = order,
    .cache = cache,
    .arena = cache->arena,
    .entry = { .numbers.stamp = order->stamp,
               .texts = { [DAVIT_ENTRY_NAME] = name,
                          [DAVIT_ENTRY_SYMBOL]
                          = spell_symbol (cache->arena, order, name),
                          [DAVIT_ENTRY_CPU] = order->key.cpu,
                          [DAVIT_ENTRY_ACCOUNTS] = "",
                          [DAVIT_ENTRY_SIGNATURE] = order->key.signature } },
  };
  return supervise (&self);
}
