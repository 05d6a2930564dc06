/* Reading ELF objects, programs, shared libraries and archives of objects.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_ELF_FILE_H
#define DAVIT_TOOL_ELF_FILE_H

#include <stdbool.h>

#include "support/arena.h"

typedef struct elf_section
{
  const char *name;
  const char *bytes; /* Aligned as by malloc, and followed by a zero.  */
  size_t size;
} elf_section;

typedef struct elf_symbol
{
  const char *name;
  const char *source; /* Of a local symbol: its file's base name, or "".  */
  size_t size;
  bool is_public, is_weak, is_defined;
} elf_symbol;

typedef struct elf_file
{
  const char *name;           /* "PATH", or "PATH(MEMBER)".  */
  VEC (elf_section) sections; /* Only Davit's own.  */
  VEC (elf_symbol) symbols;   /* Only the dynamic ones, if it is stripped.  */
  bool is_stripped;
  bool is_slim_lto; /* It holds no code until it is linked.  */
} elf_file;

typedef VEC (elf_file) elf_files;

/* Whether PATH is a regular file that starts like ELF or an archive.  */
bool elf_is_binary (const char *path);

/* Appends the file at PATH to FILES, or each object if it is an archive.
   Returns null, or a message that names the file and the cause.  */
const char *elf_read (arena *, const char *path, elf_files *files);

#endif
