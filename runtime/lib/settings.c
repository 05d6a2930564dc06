/* What the environment asks of libdavit.
   SPDX-License-Identifier: MIT  */

#include "lib/settings.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "abi/path.h"
#include "lib/process.h"

enum
{
  DEFAULT_COMPILE_SECONDS = 60
};

struct settings settings;

int
settings_number (const char *name)
{
  const char *text = davit_variable (name);
  long number = text ? strtol (text, NULL, 10) : 0;
  return number <= 0 ? 0 : number < INT_MAX ? (int)number : INT_MAX;
}

static bool
list_has (const char *list, const char *word)
{
  for (const char *item = list; *item; item += *item == ',')
    {
      size_t length = strcspn (item, ",");
      if (length == strlen (word) && strncmp (item, word, length) == 0)
        return true;
      item += length;
    }
  return false;
}

static void
read_once (void)
{
  const char *device = davit_variable ("DAVIT_DEVICE");
  const char *report = davit_variable ("DAVIT_REPORT");
  const char *disabled = davit_variable ("DAVIT_DISABLE");
  int seconds = settings_number ("DAVIT_COMPILE_SECONDS");

  /* The program may overwrite its environment, so strings are copied.  */
  disabled = disabled ? strdup (disabled) : NULL;
  settings.disabled = disabled ? disabled : "";
  settings.specialise = !list_has (settings.disabled, "specialise");
  settings.off = device && strcmp (device, "off") == 0;
  settings.verify = settings_number ("DAVIT_VERIFY") != 0;
  settings.force = settings.verify || settings_number ("DAVIT_FORCE") != 0;
  settings.compile_seconds = seconds ? seconds : DEFAULT_COMPILE_SECONDS;
  settings.dump = process_absolute_path (davit_variable ("DAVIT_DUMP"));
  settings.report = report && strcmp (report, "-") == 0
                        ? "-"
                        : process_absolute_path (report);
}

void
settings_read (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, read_once);
}
