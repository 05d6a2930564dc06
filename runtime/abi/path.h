/* Where caches lie, and which places code may be loaded from.
   SPDX-License-Identifier: MIT

   Strings that are returned are the caller's to free, and null on failure.  */

#ifndef DAVIT_ABI_PATH_H
#define DAVIT_ABI_PATH_H

#include <stdbool.h>
#include <sys/stat.h>

/* DIRECTORY/NAME; null too if DIRECTORY is.  */
char *davit_path_join (const char *directory, const char *name);

/* The variable NAME, unless it is empty or the program is privileged.  */
const char *davit_variable (const char *name);

/* The user's cache as the environment names it.  It need not exist.  */
char *davit_user_cache (void);

/* Makes PATH and the directories above it, as far as that can be done.  */
void davit_make_directories (const char *path, mode_t mode);

/* Whether only this user, and root, can change the file at PATH.  */
bool davit_is_private (const char *path, const struct stat *);

/* The real path of the directory PATH, provided that no other user can change
   what it holds and that its file system lets code run.  Otherwise *FLAW,
   unless FLAW is null, completes the sentence "The directory ...".  */
char *davit_trusted_directory (const char *path, const char **flaw);

/* CHARACTER if it can stand in any file name or symbol; else '_'.  */
static inline char
davit_harmless_character (char character)
{
  bool harmless = (character >= 'a' && character <= 'z')
                  || (character >= 'A' && character <= 'Z')
                  || (character >= '0' && character <= '9');
  return harmless ? character : (char)'_';
}

#endif
