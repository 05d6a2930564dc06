/* Reading ELF objects, programs, shared libraries and archives of objects.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/elf-file.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_ARMAG "!<thin>\n"

static const char not_binary[] = "not an ELF file or an archive";
static const char damaged[] = "the file is cut short or damaged";

/* Maps PATH.  Returns null, or why it cannot.  */
static const char *
open_file (const char *path, Elf **file)
{
  /* Opening a pipe would wait, and reading it would use it up.  */
  struct stat status;
  if (stat (path, &status) != 0)
    return strerror (errno);
  if (!S_ISREG (status.st_mode) || status.st_size == 0)
    return not_binary;
  int descriptor = open (path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return strerror (errno);
  elf_version (EV_CURRENT);
  *file = elf_begin (descriptor, ELF_C_READ_MMAP, NULL);
  bool is_read = *file && elf_cntl (*file, ELF_C_FDREAD) == 0;
  close (descriptor);
  return is_read ? NULL : damaged;
}

static bool
starts_with (Elf *file, const char *magic)
{
  size_t size;
  const char *bytes = elf_rawfile (file, &size);
  return bytes && size >= strlen (magic)
         && memcmp (bytes, magic, strlen (magic)) == 0;
}

bool
elf_is_binary (const char *path)
{
  Elf *file = NULL;
  const char *cause = open_file (path, &file);
  bool is_binary = cause ? cause == damaged
                         : starts_with (file, ELFMAG)
                               || starts_with (file, ARMAG)
                               || starts_with (file, THIN_ARMAG);
  elf_end (file);
  return is_binary;
}

static const char *
failure (arena *memory, const char *name, const char *cause)
{
  return cause ? arena_printf (memory, "%s: %s", name, cause) : NULL;
}

/* One ELF file.  */

static const char *
string_at (Elf *file, size_t section, size_t offset)
{
  const char *text = elf_strptr (file, section, offset);
  return text ? text : "";
}

static bool
read_symbols (arena *memory, Elf *file, Elf_Scn *table, elf_file *into)
{
  GElf_Shdr header;
  Elf_Data *symbols = elf_getdata (table, NULL);
  if (!symbols || !gelf_getshdr (table, &header))
    return false;
  const char *source = "";
  GElf_Sym symbol;
  for (int i = 1; gelf_getsym (symbols, i, &symbol); i++)
    {
      const char *name = string_at (file, header.sh_link, symbol.st_name);
      int binding = GELF_ST_BIND (symbol.st_info);
      if (GELF_ST_TYPE (symbol.st_info) == STT_FILE)
        source = arena_strdup (memory, name);
      else if (*name)
        VEC_PUSH (memory, into->symbols,
                  (elf_symbol){ .name = arena_strdup (memory, name),
                                .source = binding == STB_LOCAL ? source : "",
                                .size = symbol.st_size,
                                .is_public = binding != STB_LOCAL,
                                .is_weak = binding == STB_WEAK,
                                .is_defined = symbol.st_shndx != SHN_UNDEF });
      into->is_slim_lto |= strcmp (name, "__gnu_lto_slim") == 0;
    }
  return true;
}

static bool
read_sections (arena *memory, Elf *file, elf_file *into)
{
  size_t names;
  if (elf_getshdrstrndx (file, &names) != 0)
    return false;
  Elf_Scn *table = NULL;
  into->is_stripped = true;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file, section));)
    {
      GElf_Shdr header;
      const Elf_Data *data = elf_rawdata (section, NULL);
      if (!data || !gelf_getshdr (section, &header))
        return false;
      const char *name = string_at (file, names, header.sh_name);
      if (strstr (name, "davit") && data->d_buf)
        VEC_PUSH (
            memory, into->sections,
            (elf_section){ arena_strdup (memory, name),
                           memcpy (arena_alloc (memory, data->d_size + 1),
                                   data->d_buf, data->d_size),
                           data->d_size });
      into->is_stripped &= header.sh_type != SHT_SYMTAB;
      if (header.sh_type == SHT_SYMTAB
          || (header.sh_type == SHT_DYNSYM && !table))
        table = section;
    }
  /* libelf finds no sections where their headers are cut off.  */
  return elf_nextscn (file, NULL)
         && (!table || read_symbols (memory, file, table, into));
}

/* Returns null, or the cause of failure.  */
static const char *
read_elf (arena *memory, Elf *file, const char *name, elf_files *files)
{
  GElf_Ehdr header;
  if (!gelf_getehdr (file, &header))
    return starts_with (file, ELFMAG) ? damaged : not_binary;
  if (header.e_ident[EI_CLASS] != ELFCLASS64
      || header.e_ident[EI_DATA] != ELFDATA2LSB)
    return "not a 64-bit little-endian ELF file";
  if (!header.e_shoff)
    return "its section headers were removed";
  elf_file result = { .name = name };
  if (!read_sections (memory, file, &result))
    return damaged;
  VEC_PUSH (memory, *files, result);
  return NULL;
}

/* Archives.  */

/* libelf gives only as much of this as the file has.  */
static size_t
stated_size (arena *memory, const struct ar_hdr *header)
{
  return strtoul (arena_printf (memory, "%.10s", header->ar_size), NULL, 10);
}

static const char *
read_archive (arena *memory, Elf *archive, const char *path, elf_files *files)
{
  size_t size, end = SARMAG;
  const char *bytes = elf_rawfile (archive, &size);
  Elf_Cmd command = ELF_C_READ_MMAP;
  for (Elf *member; (member = elf_begin (-1, command, archive));)
    {
      const Elf_Arhdr *header = elf_getarhdr (member);
      const char *name = arena_printf (memory, "%s(%s)", path,
                                       header ? header->ar_name : "?");
      const char *cause
          = header ? read_elf (memory, member, name, files) : damaged;
      end = (size_t)elf_getbase (member);
      end += stated_size (memory, (const struct ar_hdr *)(bytes + end) - 1);
      command = elf_next (member);
      elf_end (member);
      if (cause && cause != not_binary)
        return failure (memory, name, cause);
    }
  return failure (memory, path,
                  end > size || end + end % 2 < size ? damaged : NULL);
}

/* libelf does not know thin archives, which hold only the paths of their
   members.  Those start at the archive's own folder, and all stand in its
   table of names, each ended by "/\n".  */
static const char *
read_thin_archive (arena *memory, Elf *archive, const char *path,
                   elf_files *files)
{
  size_t size, length;
  const char *at = elf_rawfile (archive, &size), *end = at + size;
  for (at += SARMAG; at < end; at += length + length % 2)
    {
      const struct ar_hdr *header = (const void *)at;
      if ((size_t)(end - at) < sizeof *header)
        return failure (memory, path, damaged);
      at += sizeof *header;
      length = stated_size (memory, header);
      if (length > (size_t)(end - at))
        return failure (memory, path, damaged);
      if (memcmp (header->ar_name, "//", 2) == 0)
        {
          end = at + length;
          break;
        }
    }
  for (const char *stop; at < end && (stop = memmem (at, end - at, "/\n", 2));
       at = stop + 2)
    {
      int folder = *at == '/' ? 0 : (int)(basename (path) - path);
      const char *name = arena_printf (memory, "%.*s%.*s", folder, path,
                                       (int)(stop - at), at);
      Elf *member = NULL;
      const char *cause = open_file (name, &member);
      cause = cause ? cause : read_elf (memory, member, name, files);
      elf_end (member);
      if (cause)
        return failure (memory, name, cause);
    }
  return NULL;
}

static const char *
read_any (arena *memory, Elf *file, const char *path, elf_files *files)
{
  if (elf_kind (file) == ELF_K_AR)
    return read_archive (memory, file, path, files);
  if (starts_with (file, THIN_ARMAG))
    return read_thin_archive (memory, file, path, files);
  return failure (memory, path, read_elf (memory, file, path, files));
}

const char *
elf_read (arena *memory, const char *path, elf_files *files)
{
  Elf *file = NULL;
  const char *cause = open_file (path, &file);
  const char *problem = cause ? failure (memory, path, cause)
                              : read_any (memory, file, path, files);
  elf_end (file);
  return problem;
}
