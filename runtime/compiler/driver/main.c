/* davit-jit: compiles one variant of one region into a cache.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "config.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/cpu.h"
#include "abi/description.h"
#include "driver/order.h"
#include "target/cpu.h"

enum
{
  MAX_DESCRIPTION_BYTES = 64 << 20
};

static const char usage[]
    = "Usage: davit-jit --cache DIRECTORY [OPTION]... < DESCRIPTION\n"
      "Compile a region into a cache.  libdavit and `davit compile' run "
      "this.\n\n"
      "  --cpu LEVEL        compile for LEVEL, not for this machine\n"
      "  --signature FACTS  assume FACTS; the default is \"general\"\n"
      "  --disable NAMES    leave out these optimisations\n"
      "  --dump FILE        append the IR after each pass to FILE\n"
      "  --stamp NUMBER     stands for this compiler in the entry\n"
      "  --seconds N        give up after this much CPU time, or on a hang\n"
      "  --priority WHICH   \"foreground\", or \"background\" for spare CPU "
      "time\n"
      "  --object           make an object to link, not one to load\n"
      "  --keep             evict nothing from the cache\n"
      "  --tidy             only clear up after a compile that was killed\n";

typedef struct options
{
  const char *cache;
  bool is_timed, keep, tidy;
  jit_order order;
} options;

static _Noreturn void
refuse (const char *problem, const char *subject)
{
  fprintf (stderr, "davit-jit: %s%s\nTry 'davit-jit --help'.\n", problem,
           subject);
  _Exit (DAVIT_COMPILER_USAGE); /* Nothing is worth freeing.  */
}

static _Noreturn void
answer (const char *text)
{
  fputs (text, stdout);
  exit (EXIT_SUCCESS);
}

static void
take_option (options *chosen, int letter, const char *word)
{
  jit_order *order = &chosen->order;
  switch (letter)
    {
    case 'c':
      chosen->cache = optarg;
      break;
    case 'm':
      order->key.cpu = optarg;
      break;
    case 's':
      order->key.signature = optarg;
      break;
    case 'x':
      order->key.disabled = optarg;
      break;
    case 'd':
      order->dump = optarg;
      break;
    case 'n':
      order->stamp = strtoull (optarg, NULL, 10);
      break;
    case 'l':
      order->seconds = (unsigned)strtoul (optarg, NULL, 10);
      chosen->is_timed = true;
      break;
    case 'p':
      order->is_background = strcmp (optarg, "background") == 0;
      break;
    case 'k':
      chosen->keep = true;
      break;
    case 'o':
      order->is_for_linking = true;
      break;
    case 't':
      chosen->tidy = true;
      break;
    case 'h':
      answer (usage);
    case 'v':
      answer ("davit-jit " PACKAGE_VERSION "\n");
    default:
      refuse ("bad option ", word);
    }
}

static void
parse_options (options *chosen, int argc, char **argv)
{
  static const struct option known[]
      = { { "cache", required_argument, NULL, 'c' },
          { "cpu", required_argument, NULL, 'm' },
          { "signature", required_argument, NULL, 's' },
          { "disable", required_argument, NULL, 'x' },
          { "dump", required_argument, NULL, 'd' },
          { "stamp", required_argument, NULL, 'n' },
          { "seconds", required_argument, NULL, 'l' },
          { "priority", required_argument, NULL, 'p' },
          { "object", no_argument, NULL, 'o' },
          { "keep", no_argument, NULL, 'k' },
          { "tidy", no_argument, NULL, 't' },
          { "help", no_argument, NULL, 'h' },
          { "version", no_argument, NULL, 'v' },
          { NULL, 0, NULL, 0 } };
  for (int letter; (letter = getopt_long (argc, argv, ":", known, NULL)) >= 0;)
    take_option (chosen, letter, argv[optind - 1]);
  if (optind < argc)
    refuse ("unexpected argument ", argv[optind]);
  if (!chosen->cache)
    refuse ("--cache is required", "");
}

static const struct davit_region_info *
read_description (arena *memory)
{
  struct davit_region_info head;
  if (fread (&head, sizeof head, 1, stdin) != 1 || head.size < sizeof head
      || head.size > MAX_DESCRIPTION_BYTES)
    return NULL;
  struct davit_region_info *info = arena_alloc (memory, head.size);
  *info = head;
  size_t size
      = sizeof head + fread (info + 1, 1, head.size - sizeof head, stdin);
  return davit_description_is_valid (info, size) ? info : NULL;
}

static void
complete_order (arena *memory, jit_order *order)
{
  struct davit_key *key = &order->key;
  cpu_target target;
  if (!key->cpu)
    key->cpu = davit_cpu_name (davit_cpu_level ());
  if (!cpu_target_find (key->cpu, &target))
    refuse ("unknown CPU level ", key->cpu);
  key->info = read_description (memory);
  if (!key->info)
    refuse ("the input is not a region's description", "");
  if (!davit_signature_parse (key->signature, key->info->slot_count,
                              &order->signature))
    refuse ("bad signature ", key->signature);
  davit_steps_parse (key->disabled, "davit-jit: --disable", &order->disabled);
}

/* Sheds what came from the program that started this one: its ways with
   signals, and a real user that is not the effective one.  */
static void
start_afresh (void)
{
  sigset_t none;
  for (int number = 1; number < NSIG; number++)
    signal (number, number == SIGXFSZ ? SIG_IGN : SIG_DFL);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);

  if (setregid (getegid (), getegid ()) != 0
      || setreuid (geteuid (), geteuid ()) != 0)
    perror ("davit-jit: cannot take on the effective user");
  umask (077);
}

static void
give_up (int number)
{
  (void)number;
  kill (0, SIGKILL);
}

/* For a compile that hangs, and has outlived the process that was timing it.
 */
static void
set_alarm (const jit_order *order)
{
  int64_t seconds
      = 2 * davit_hang_seconds (order->seconds, order->is_background);
  if (setpgid (0, 0) != 0)
    return;
  signal (SIGALRM, give_up);
  alarm ((unsigned)MIN (seconds, INT32_MAX));
}

int
main (int argc, char **argv)
{
  options chosen
      = { .order = { .key = { .signature = "general", .disabled = "" },
                     .seconds = DAVIT_USUAL_COMPILE_SECONDS } };
  parse_options (&chosen, argc, argv);
  arena *memory = arena_new ();
  start_afresh ();
  if (chosen.is_timed)
    set_alarm (&chosen.order);
  if (!chosen.tidy)
    complete_order (memory, &chosen.order);

  store cache = store_open (memory, chosen.cache);
  int status = chosen.tidy ? EXIT_SUCCESS
                           : (int)jit_order_fill (&chosen.order, &cache);
  if (chosen.tidy
      || (status != DAVIT_COMPILER_FOUND && store_is_due_tidying (&cache)))
    store_tidy (&cache, chosen.keep ? UINT64_MAX : store_limit ());
  arena_free (memory);
  return status;
}
