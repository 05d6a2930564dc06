/* What the environment asks of libdavit.  doc/runtime.md has the details.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SETTINGS_H
#define DAVIT_LIB_SETTINGS_H

#include <stdbool.h>

struct settings
{
  bool off, force, verify, specialise, race;
  bool force_resume; /* Forced calls start on the original loops.  */
  bool allows_gpu, prefers_gpu;
  int compile_seconds;
  const char *report;   /* Null if none is wanted.  */
  const char *dump;     /* Likewise.  */
  const char *disabled; /* Never null.  */
};

/* Read-only once settings_read has returned.  */
extern struct settings settings;

/* Fills in SETTINGS, the first time that it is called.  */
void settings_read (void);

/* The number that the variable NAME starts with, if that is positive; or 0. */
int settings_number (const char *name);

#endif
