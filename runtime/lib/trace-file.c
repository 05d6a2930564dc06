/* The selection file that DAVIT_TRACE names.
   SPDX-License-Identifier: MIT

   Each new fact goes into the file at once, under a lock.  So runs and
   processes that share a file merge, and one that crashes or is killed loses
   nothing.  libdavit has no YAML parser, and needs none for its own file: that
   is an outline of sorted lines, and merging is inserting a line.  */

#include "lib/trace-file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/path.h"
#include "lib/process.h"

static const char header[]
    = "# A Davit trace, version 1.  Each run adds to it: edit only a copy.\n";

/* Absolute, in case the program changes its folder.  */
static char *pattern;

static void
find_pattern (void)
{
  pattern = process_absolute_path (davit_variable ("DAVIT_TRACE"));
}

bool
trace_file_is_wanted (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, find_pattern);
  return pattern;
}

/* The file, while it is locked.  After a failure, edits do nothing.  */
typedef struct outline
{
  char *path;
  int descriptor;
  int failure; /* An errno value.  */
  int programs_errno, cancel_state;
  char *text; /* Ends with a zero.  */
  size_t size;
  size_t unchanged; /* So many bytes at the start need no writing.  */
  size_t at;        /* Where the children of the last line start.  */
  size_t indent;    /* Theirs.  */
} outline;

/* Replaces the REMOVED bytes at AT by ADDED.  */
static void
splice_text (outline *self, size_t at, size_t removed, const char *added)
{
  if (self->failure)
    return;
  size_t length = strlen (added);
  char *text = realloc (self->text, self->size + length + 1);
  if (!text)
    {
      self->failure = ENOMEM;
      return;
    }
  memmove (text + at + length, text + at + removed,
           self->size - at - removed + 1);
  for (size_t i = 0; i < length; i++)
    text[at + i] = added[i];
  self->text = text;
  self->size += length - removed;
  if (at < self->unchanged)
    self->unchanged = at;
}

static size_t
next_line (const outline *self, size_t at)
{
  const char *end = strchrnul (self->text + at, '\n');
  return end - self->text + (*end != '\0');
}

/* Where the child that starts with START is, or belongs.  */
static size_t
find_child (const outline *self, const char *start, bool *is_there)
{
  size_t at = self->at;
  int order = -1;
  for (; at < self->size; at = next_line (self, at))
    {
      size_t indent = strspn (self->text + at, " ");
      if (indent == self->indent)
        order = strncmp (self->text + at, start, strlen (start));
      if (indent < self->indent || order >= 0)
        break;
    }
  *is_there = order == 0;
  return at;
}

/* INDENT spaces, BEFORE, NAME in quotes unless it is null, and AFTER; for the
   caller to free.  Null if memory is short.  */
static char *
format_start (size_t indent, const char *before, const char *name,
              const char *after)
{
  char *text = NULL;
  size_t length;
  FILE *stream = open_memstream (&text, &length);
  if (!stream)
    return NULL;
  const char *quote = name ? "\"" : "";
  fprintf (stream, "%*s%s%s", (int)indent, "", before, quote);
  for (const char *c = name; c && *c; c++)
    fprintf (stream, strchr ("\"\\", *c) ? "\\%c" : "%c", *c);
  fprintf (stream, "%s%s", quote, after);
  fclose (stream);
  return text;
}

/* Makes sure of a child line that starts as format_start says.  A new one ends
   with REST.  Returns where the rest of the line is.  */
static size_t
ensure_child (outline *self, const char *before, const char *name,
              const char *after, const char *rest)
{
  if (self->failure)
    return 0;
  char *start = format_start (self->indent, before, name, after);
  if (!start)
    {
      self->failure = ENOMEM;
      return 0;
    }
  bool is_there;
  size_t at = find_child (self, start, &is_there);
  if (!is_there)
    {
      splice_text (self, at, 0, rest);
      splice_text (self, at, 0, start);
    }
  at += strlen (start);
  free (start);
  return at;
}

/* Goes to the children of the key WORD, or else of the key NAME.  */
static void
descend (outline *self, const char *word, const char *name)
{
  size_t rest = ensure_child (self, word, name, ":", "\n");
  if (!self->failure)
    self->at = next_line (self, rest);
  self->indent += 2;
}

static void
raise_flag (outline *self, const char *key, bool value)
{
  size_t rest = ensure_child (self, key, NULL, ": ", "false\n");
  if (value && !self->failure
      && strncmp (self->text + rest, "false", strlen ("false")) == 0)
    splice_text (self, rest, strlen ("false"), "true");
}

/* Opening and closing.  */

static bool
read_locked (outline *self)
{
  /* A file system that has no locks still serves one process.  */
  while (flock (self->descriptor, LOCK_EX) != 0 && errno == EINTR)
    continue;
  struct stat status;
  if (fstat (self->descriptor, &status) != 0)
    return false;
  self->text = calloc (status.st_size + 1, 1);
  if (!self->text
      || pread (self->descriptor, self->text, status.st_size, 0) < 0)
    return false;
  self->unchanged = self->size = strlen (self->text);
  return true;
}

static void
open_outline (outline *self)
{
  *self = (outline){ .descriptor = -1, .programs_errno = errno };
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &self->cancel_state);
  self->path = process_expand_pid (pattern);
  if (self->path)
    self->descriptor = open (self->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (self->descriptor < 0 || !read_locked (self))
    self->failure = errno;
  else if (strncmp (self->text, header, strlen (header)) != 0)
    splice_text (self, 0, self->size, header);
  raise_flag (self, "include_all_operators", false);
}

static bool
write_changes (const outline *self)
{
  if (self->unchanged == self->size)
    return true;
  for (size_t at = self->unchanged; at < self->size;)
    {
      ssize_t written = pwrite (self->descriptor, self->text + at,
                                self->size - at, (off_t)at);
      if (written <= 0)
        return false;
      at += written;
    }
  return ftruncate (self->descriptor, (off_t)self->size) == 0;
}

/* A trace with a hole would build a broken program, so a failure is told.  */
static void
complain (const char *path, int error)
{
  static bool has_complained;
  if (!has_complained)
    dprintf (STDERR_FILENO, "davit: cannot write the trace to %s: %s\n",
             path ? path : pattern, strerror (error));
  has_complained = true;
}

static void
close_outline (outline *self)
{
  if (!self->failure && !write_changes (self))
    self->failure = errno;
  if (self->failure)
    complain (self->path, self->failure);
  if (self->descriptor >= 0)
    close (self->descriptor);
  free (self->text);
  free (self->path);
  pthread_setcancelstate (self->cancel_state, NULL);
  errno = self->programs_errno;
}

void
trace_file_start (void)
{
  outline file;
  open_outline (&file);
  close_outline (&file);
}

void
trace_file_lacks_memory (void)
{
  complain (NULL, ENOMEM);
}

void
trace_file_add_operator (const char *name, bool is_root, bool is_for_training)
{
  outline file;
  open_outline (&file);
  descend (&file, "operators", NULL);
  descend (&file, "", name);
  raise_flag (&file, "include_all_overloads", false);
  raise_flag (&file, "is_root_operator", is_root);
  raise_flag (&file, "is_used_for_training", is_for_training);
  close_outline (&file);
}

void
trace_file_add_item (const char *section, const char *key, const char *item)
{
  outline file;
  open_outline (&file);
  descend (&file, section, NULL);
  if (key)
    descend (&file, "", key);
  ensure_child (&file, "- ", item, "", "\n");
  close_outline (&file);
}
