/* Reading ELF objects, programs, shared libraries and archives of objects.
   SPDX-License-Identifier: GPL-3.0-or-later

   No offset in a file is trusted.  Files stay mapped until the command
   ends.  */

#include "tool/elf-file.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_ARMAG "!<thin>\n"

typedef struct span
{
  const char *bytes; /* Null for a part that lies outside its whole.  */
  size_t size;
} span;

static span
part (span whole, size_t offset, size_t size)
{
  if (!whole.bytes || offset > whole.size || size > whole.size - offset)
    return (span){ NULL, 0 };
  return (span){ whole.bytes + offset, size };
}

/* Copies SIZE bytes at OFFSET, if they are there.  */
static bool
fetch (span whole, size_t offset, void *into, size_t size)
{
  span source = part (whole, offset, size);
  return source.bytes && memcpy (into, source.bytes, size);
}

static const char *
string_at (span strings, size_t offset)
{
  return offset < strings.size
                 && memchr (strings.bytes + offset, 0, strings.size - offset)
             ? strings.bytes + offset
             : "";
}

static bool
starts_with (span file, const char *magic)
{
  span start = part (file, 0, strlen (magic));
  return start.bytes && memcmp (start.bytes, magic, start.size) == 0;
}

static bool
is_archive (span file)
{
  return starts_with (file, ARMAG) || starts_with (file, THIN_ARMAG);
}

/* Returns null, or why PATH cannot be mapped.  */
static const char *
map_file (const char *path, span *file)
{
  struct stat status;
  if (stat (path, &status) != 0)
    return strerror (errno);
  if (!S_ISREG (status.st_mode) || status.st_size == 0)
    return "not an ELF file or an archive";
  int descriptor = open (path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return strerror (errno);
  void *bytes
      = mmap (NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const char *cause = bytes == MAP_FAILED ? strerror (errno) : NULL;
  close (descriptor);
  if (!cause)
    *file = (span){ bytes, status.st_size };
  return cause;
}

bool
elf_is_binary (const char *path)
{
  span file = { 0 };
  if (map_file (path, &file))
    return false;
  bool is_binary = starts_with (file, ELFMAG) || is_archive (file);
  munmap ((void *)file.bytes, file.size);
  return is_binary;
}

const char *
elf_section_copy (arena *memory, const elf_section *section)
{
  return memcpy (arena_alloc (memory, section->size + 1), section->bytes,
                 section->size);
}

/* One ELF file.  */

typedef VEC (Elf64_Shdr) section_headers;

/* Counts and indices that do not fit the file's header are in section 0.  */
static bool
read_headers (arena *memory, span file, const Elf64_Ehdr *header,
              section_headers *sections)
{
  size_t count = header->e_shnum ? header->e_shnum : 1;
  for (size_t i = 0; i < count; i++)
    {
      Elf64_Shdr section;
      if (!fetch (file, header->e_shoff + i * sizeof section, &section,
                  sizeof section))
        return false;
      if (i == 0 && !header->e_shnum)
        count = section.sh_size;
      if (section.sh_type == SHT_NOBITS || section.sh_type == SHT_NULL)
        section.sh_offset = section.sh_size = 0;
      if (!part (file, section.sh_offset, section.sh_size).bytes)
        return false;
      VEC_PUSH (memory, *sections, section);
    }
  return true;
}

static span
contents (span file, const section_headers *sections, size_t index)
{
  if (index >= sections->count)
    return (span){ NULL, 0 };
  return part (file, sections->items[index].sh_offset,
               sections->items[index].sh_size);
}

static void
read_symbols (arena *memory, span table, span names, elf_file *into)
{
  const char *source = "";
  Elf64_Sym symbol;
  for (size_t i = 1; fetch (table, i * sizeof symbol, &symbol, sizeof symbol);
       i++)
    {
      const char *name = string_at (names, symbol.st_name);
      int binding = ELF64_ST_BIND (symbol.st_info);
      if (ELF64_ST_TYPE (symbol.st_info) == STT_FILE)
        source = name;
      else if (*name)
        VEC_PUSH (memory, into->symbols,
                  (elf_symbol){ .name = name,
                                .source = binding == STB_LOCAL ? source : "",
                                .size = symbol.st_size,
                                .is_public = binding != STB_LOCAL,
                                .is_weak = binding == STB_WEAK,
                                .is_defined = symbol.st_shndx != SHN_UNDEF });
      into->is_slim_lto |= strcmp (name, "__gnu_lto_slim") == 0;
    }
}

static void
read_sections (arena *memory, span file, const section_headers *sections,
               size_t names_index, elf_file *into)
{
  span names = contents (file, sections, names_index);
  const Elf64_Shdr *table = NULL;
  VEC_FOR_EACH (section, *sections)
    {
      VEC_PUSH (memory, into->sections,
                (elf_section){ string_at (names, section->sh_name),
                               file.bytes + section->sh_offset,
                               section->sh_size });
      if (section->sh_type == SHT_SYMTAB
          || (section->sh_type == SHT_DYNSYM && !table))
        table = section;
    }
  into->is_stripped = !table || table->sh_type != SHT_SYMTAB;
  if (table)
    read_symbols (memory, part (file, table->sh_offset, table->sh_size),
                  contents (file, sections, table->sh_link), into);
}

static const char *
failure (arena *memory, const char *name, const char *cause)
{
  return arena_printf (memory, "%s: %s", name, cause);
}

static const char *
read_elf (arena *memory, span file, const char *name, elf_files *files)
{
  Elf64_Ehdr header;
  section_headers sections = { 0 };
  if (!starts_with (file, ELFMAG))
    return failure (memory, name, "not an ELF file or an archive");
  if (!fetch (file, 0, &header, sizeof header))
    return failure (memory, name, "the file is cut short");
  if (header.e_ident[EI_CLASS] != ELFCLASS64
      || header.e_ident[EI_DATA] != ELFDATA2LSB)
    return failure (memory, name, "not a 64-bit little-endian ELF file");
  if (!header.e_shoff)
    return failure (memory, name, "its section headers were removed");
  if (!read_headers (memory, file, &header, &sections))
    return failure (memory, name, "the file is cut short or damaged");

  elf_file result = { .name = name };
  read_sections (memory, file, &sections,
                 header.e_shstrndx == SHN_XINDEX ? sections.items[0].sh_link
                                                 : header.e_shstrndx,
                 &result);
  VEC_PUSH (memory, *files, result);
  return NULL;
}

/* Archives.  */

static size_t
decimal_field (const char *field, size_t size)
{
  size_t value = 0;
  for (size_t i = 0; i < size && field[i] >= '0' && field[i] <= '9'; i++)
    value = value * 10 + (field[i] - '0');
  return value;
}

/* "NAME/", or "/OFFSET" of a line "NAME/" in LONG_NAMES.  */
static const char *
member_name (arena *memory, const struct ar_hdr *header, span long_names)
{
  span name = { header->ar_name, sizeof header->ar_name };
  const char *ending = "/";
  if (name.bytes[0] == '/')
    {
      size_t offset = decimal_field (name.bytes + 1, name.size - 1);
      name = part (long_names, offset, long_names.size - offset);
      ending = "/\n";
    }
  const char *end
      = name.bytes ? memmem (name.bytes, name.size, ending, strlen (ending))
                   : NULL;
  return end ? arena_printf (memory, "%.*s", (int)(end - name.bytes),
                             name.bytes)
             : "?";
}

/* A thin archive holds only paths, which start at its own folder.  */
static const char *
read_thin_member (arena *memory, const char *archive, const char *member,
                  elf_files *files)
{
  int folder = *member == '/' ? 0 : (int)(basename (archive) - archive);
  const char *path = arena_printf (memory, "%.*s%s", folder, archive, member);
  span file = { 0 };
  const char *cause = map_file (path, &file);
  return cause ? failure (memory, path, cause)
               : read_elf (memory, file, path, files);
}

static const char *
read_archive (arena *memory, span file, const char *path, elf_files *files)
{
  bool is_thin = starts_with (file, THIN_ARMAG);
  span long_names = { 0 };
  const char *problem = NULL;
  struct ar_hdr header;
  for (size_t at = SARMAG; !problem && at < file.size; at += at % 2)
    {
      if (!fetch (file, at, &header, sizeof header))
        return failure (memory, path, "the archive is cut short");
      at += sizeof header;
      bool is_index = header.ar_name[0] == '/'
                      && (header.ar_name[1] < '0' || header.ar_name[1] > '9');
      size_t size = decimal_field (header.ar_size, sizeof header.ar_size);
      span member = part (file, at, is_thin && !is_index ? 0 : size);
      if (!member.bytes)
        return failure (memory, path, "the archive is cut short");
      at += member.size;

      const char *name = member_name (memory, &header, long_names);
      if (is_index)
        long_names = member; /* The symbol index comes before them.  */
      else if (is_thin)
        problem = read_thin_member (memory, path, name, files);
      else if (starts_with (member, ELFMAG))
        problem
            = read_elf (memory, member,
                        arena_printf (memory, "%s(%s)", path, name), files);
    }
  return problem;
}

const char *
elf_read (arena *memory, const char *path, elf_files *files)
{
  span file = { 0 };
  const char *cause = map_file (path, &file);
  if (cause)
    return failure (memory, path, cause);
  return is_archive (file) ? read_archive (memory, file, path, files)
                           : read_elf (memory, file, path, files);
}
