/* What the environment asks of libdavit.
   SPDX-License-Identifier: MIT  */

#include "lib/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "abi/compiler.h"
#include "abi/path.h"
#include "abi/step.h"
#include "lib/keep.h"
#include "lib/process.h"

struct settings settings;

int
settings_number (const char *name)
{
  const char *text = davit_variable (name);
  long number = text ? strtol (text, NULL, 10) : 0;
  return number <= 0 ? 0 : number < INT_MAX ? (int)number : INT_MAX;
}

/* The program may overwrite its environment or change its directory, so the
   value is copied, unless memory is short.  */
static const char *
read_text (const char *name, char *(*copy) (const char *))
{
  const char *value = davit_variable (name);
  if (!value || strcmp (value, "-") == 0)
    return value ? "-" : NULL;
  const char *copied = copy (value);
  return copied ? copied : value;
}

/* Present when the program uses ThreadSanitizer.  */
extern void __tsan_init (void) __attribute__ ((weak, visibility ("default")));

/* Unless it was built into this library too, ThreadSanitizer does not see how
   the threads here wait for each other, and would report races.  */
static const char *
read_device (void)
{
  const char *device = davit_variable ("DAVIT_DEVICE");
#ifndef __SANITIZE_THREAD__
  if (!device && __tsan_init)
    return "off";
#endif
  return device;
}

static void
read_once (void)
{
  const char *device = read_device ();
  const char *disabled = read_text ("DAVIT_DISABLE", keep_text);
  int seconds = settings_number ("DAVIT_COMPILE_SECONDS");
  settings.disabled = disabled ? disabled : "";
  struct davit_step_set steps = { 0 };
  davit_steps_parse (settings.disabled, "davit: DAVIT_DISABLE", &steps);
  settings.specialise = !steps.has[DAVIT_STEP_SPECIALISE];
  settings.race = !steps.has[DAVIT_STEP_RACE];
  settings.off = device && strcmp (device, "off") == 0;
  settings.allows_gpu = !settings.off && !(device && !strcmp (device, "cpu"));
  settings.prefers_gpu = device && strcmp (device, "cuda") == 0;
  settings.verify = settings_number ("DAVIT_VERIFY") != 0;
  const char *force = davit_variable ("DAVIT_FORCE");
  settings.force_resume
      = force && !strcmp (force, "resume") && !settings.verify;
  settings.force = settings.verify || settings.force_resume
                   || settings_number ("DAVIT_FORCE") != 0;
  settings.compile_seconds = seconds ? seconds : DAVIT_USUAL_COMPILE_SECONDS;
  settings.dump = read_text ("DAVIT_DUMP", process_keep_path);
  settings.report = read_text ("DAVIT_REPORT", process_keep_path);
}

/* pthread_once would make a system call, which a sandbox may punish.  */
void
settings_read (void)
{
  static atomic_bool is_read;
  if (is_read)
    return;
  struct caller caller = process_come_in ();
  process_lock ();
  if (!is_read)
    read_once ();
  is_read = true;
  process_unlock ();
  process_go_out (caller);
}
