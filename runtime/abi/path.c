/* Where caches lie, and which places code may be loaded from.
   SPDX-License-Identifier: MIT  */

#include "abi/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

char *
davit_path_join (const char *directory, const char *name)
{
  char *path;
  return directory && asprintf (&path, "%s/%s", directory, name) >= 0 ? path
                                                                      : NULL;
}

const char *
davit_variable (const char *name)
{
  const char *value = secure_getenv (name);
  return value && *value ? value : NULL;
}

char *
davit_user_cache (void)
{
  const char *named = davit_variable ("DAVIT_CACHE");
  const char *base = davit_variable ("XDG_CACHE_HOME");
  if (named)
    return strdup (named);
  if (base && *base == '/')
    return davit_path_join (base, "davit");
  return davit_path_join (davit_variable ("HOME"), ".cache/davit");
}

void
davit_make_directories (const char *path, mode_t mode)
{
  char *prefix = strdup (path);
  if (!prefix)
    return;
  for (char *slash = strchr (prefix, '/'); slash;
       slash = strchr (slash + 1, '/'))
    {
      *slash = 0;
      mkdir (prefix, mode);
      *slash = '/';
    }
  mkdir (prefix, mode);
  free (prefix);
}

/* In a user namespace, all the users that it does not map have one id.  The
   machine's root, which owns /proc, is usually among them.  */
static bool
is_unmapped (uid_t owner)
{
  struct stat proc;
  return owner != 0 && stat ("/proc", &proc) == 0 && proc.st_uid == owner;
}

static bool
lies_in (const char *path, const char *directory)
{
  size_t length = strlen (directory);
  return strncmp (path, directory, length) == 0 && path[length] == '/';
}

static bool
is_above_home (const char *path)
{
  const char *named = davit_variable ("HOME");
  char *home = named ? realpath (named, NULL) : NULL;
  bool is_above = home && lies_in (home, path);
  free (home);
  return is_above;
}

/* Whether the owner of PATH can be taken for root: it is the system's, or its
   owner could replace the user's whole home.  */
static bool
is_administered (const char *path)
{
  return !strchr (path + 1, '/') || lies_in (path, "/usr")
         || strcmp (path, "/var/tmp") == 0 || strcmp (path, "/dev/shm") == 0
         || is_above_home (path);
}

/* The kernel knows who is who, and lets only the owner ask for O_NOATIME.  */
static bool
is_own (const char *path)
{
  int file = open (path, O_RDONLY | O_NOATIME | O_NONBLOCK | O_CLOEXEC);
  return file >= 0 && close (file) == 0;
}

static bool
has_trusted_owner (const char *path, const struct stat *status)
{
  if (is_unmapped (status->st_uid))
    return is_administered (path) || is_own (path);
  return status->st_uid == 0 || status->st_uid == geteuid ();
}

bool
davit_is_private (const char *path, const struct stat *status)
{
  return has_trusted_owner (path, status)
         && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Whether no other user can rename what this user keeps in the directory.
   Where each user has a group of the same number, that group is the user.  */
static bool
guards_its_names (const char *path, const struct stat *status)
{
  bool own_group = status->st_gid == getegid ()
                   && status->st_gid == status->st_uid && status->st_uid != 0
                   && !is_unmapped (status->st_uid);
  mode_t others = own_group ? S_IWOTH : S_IWOTH | S_IWGRP;
  return has_trusted_owner (path, status)
         && (status->st_mode & S_ISVTX || !(status->st_mode & others));
}

/* PATH is absolute, and is put back as it was.  */
static bool
ancestors_are_safe (char *path)
{
  for (char *slash = path; slash; slash = strchr (slash + 1, '/'))
    {
      struct stat status;
      char *end = slash == path ? slash + 1 : slash, kept = *end;
      *end = 0;
      bool safe
          = lstat (path, &status) == 0 && guards_its_names (path, &status);
      *end = kept;
      if (!safe)
        return false;
    }
  return true;
}

static const char *
find_flaw (char *path)
{
  struct stat status;
  struct statvfs file_system;
  if (!path || lstat (path, &status) != 0 || !S_ISDIR (status.st_mode))
    return "cannot be made or reached";
  if (!davit_is_private (path, &status))
    return "can be written by another user";
  if (!ancestors_are_safe (path))
    return "lies in one that another user can write";
  if (statvfs (path, &file_system) == 0 && file_system.f_flag & ST_NOEXEC)
    return "is on a file system mounted noexec";
  return NULL;
}

char *
davit_trusted_directory (const char *path, const char **flaw)
{
  char *real = path ? realpath (path, NULL) : NULL;
  const char *found = find_flaw (real);
  if (flaw)
    *flaw = found;
  if (!found)
    return real;
  free (real);
  return NULL;
}
