/* Running davit-watch where the program cannot notice it.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SPAWN_H
#define DAVIT_LIB_SPAWN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi/compiler.h"

/* Starts COMMAND with INPUT, and returns its page, which lasts; or null.  A
   child of `fork' does not have the page.  The caller holds the process lock,
   and may call libc.  */
struct davit_watch_page *spawn (const char *const *command, const void *input,
                                size_t input_size);

/* Whether the command has an outcome by the DEADLINE.  */
bool spawn_await (struct davit_watch_page *, int64_t deadline);

/* Clears up after the commands that have ended, under the process lock.  */
void spawn_reap (void);

#endif
