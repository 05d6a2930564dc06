/* The IR's binary form.
   SPDX-License-Identifier: GPL-3.0-or-later

   Numbers are LEB128, and signed ones are zigzagged first.

     image     = "DVIR" version name name place block
     block     = leaves node... (the last one a yield)
     leaves    = count (type name)...
     node      = op (type + T * count) present operand... [flags] [imm]
                 [extent] [name] [file's name] [place] [leaves block...]
     operand   = type value (a constant) | T + type (an undef)
               | 2 * T + how many values ago it was defined, from zero
     name      = 0 (none) | 1 length byte... | 2 + the number of an earlier one
     place     = lines past the last place, column

   T is the number of types.  A node with no file or place of its own has the
   one before it.  */

#include "ir/binary.h"

#include <string.h>

#include "ir/verify.h"

static const char magic[4] = { 'D', 'V', 'I', 'R' };

enum
{
  FORMAT_VERSION = 2,
  FIRST_JIT_OP = IR_SPLAT
};

enum present
{
  HAS_FLAGS = 1 << 0,
  HAS_IMM = 1 << 1,
  HAS_ATTRIBUTE = 1 << 2,
  HAS_NAME = 1 << 3,
  HAS_FILE = 1 << 4,
  HAS_PLACE = 1 << 5,
  HAS_ANY = (1 << 6) - 1
};

enum
{
  OPERAND_CONST = 0,
  OPERAND_UNDEF = IR_SCALAR_COUNT,
  OPERAND_VALUE = 2 * IR_SCALAR_COUNT
};

enum
{
  NAME_NONE,
  NAME_NEW,
  NAME_OLD
};

typedef VEC (const char *) strings;

/* Writing.  */

typedef struct writer
{
  arena *arena;
  VEC (unsigned char) bytes;
  strings names;
  unsigned *numbers; /* Of values, by id.  */
  unsigned value_count;
  ir_location location;
} writer;

static void
put (writer *w, ir_uint number)
{
  for (; number >= 0x80; number >>= 7)
    VEC_PUSH (w->arena, w->bytes, (unsigned char)(number | 0x80));
  VEC_PUSH (w->arena, w->bytes, (unsigned char)number);
}

static void
put_signed (writer *w, ir_int number)
{
  put (w, (ir_uint)number << 1 ^ (ir_uint)(number >> 127));
}

static bool
same_name (const char *a, const char *b)
{
  return a && b ? strcmp (a, b) == 0 : a == b;
}

static void
put_name (writer *w, const char *name)
{
  unsigned index = 0;
  while (index < w->names.count && !same_name (w->names.items[index], name))
    index++;
  bool known = index < w->names.count;
  put (w, known ? NAME_OLD + index : name ? NAME_NEW : NAME_NONE);
  if (known || !name)
    return;
  VEC_PUSH (w->arena, w->names, name);
  put (w, strlen (name));
  for (const char *c = name; *c; c++)
    VEC_PUSH (w->arena, w->bytes, (unsigned char)*c);
}

static void
put_location (writer *w, ir_location location, unsigned present)
{
  if (present & HAS_FILE)
    put_name (w, w->location.file = location.file);
  if (!(present & HAS_PLACE))
    return;
  put_signed (w, (ir_int)location.line - w->location.line);
  put (w, location.column);
  w->location = location;
}

static void
put_leaves (writer *w, const ir_nodes *leaves)
{
  put (w, leaves->count);
  VEC_FOR_EACH (leaf, *leaves)
    {
      put (w, (*leaf)->type);
      put_name (w, (*leaf)->name);
      w->numbers[(*leaf)->id] = w->value_count++;
    }
}

static void
put_operand (writer *w, const ir_node *value)
{
  if (value->op != IR_CONST && value->op != IR_UNDEF)
    {
      put (w, OPERAND_VALUE + w->value_count - 1 - w->numbers[value->id]);
      return;
    }
  put (w,
       value->type + (value->op == IR_CONST ? OPERAND_CONST : OPERAND_UNDEF));
  if (value->op == IR_CONST)
    put_signed (w, value->imm);
}

/* Which optional fields NODE needs.  A yield has no line of text, and so no
   location.  */
static unsigned
present_fields (const writer *w, const ir_node *node)
{
  ir_location here = node->location, last = w->location;
  unsigned moved
      = (same_name (here.file, last.file) ? 0 : HAS_FILE)
        | (here.file && (here.line != last.line || here.column != last.column)
               ? HAS_PLACE
               : 0);
  bool stale_slot = (node->op == IR_LOAD || node->op == IR_SPECULATIVE_LOAD)
                    && !(node->flags & IR_HINTED);
  return (node->flags ? HAS_FLAGS : 0)
         | (node->imm && !stale_slot ? HAS_IMM : 0)
         | (node->attribute ? HAS_ATTRIBUTE : 0) | (node->name ? HAS_NAME : 0)
         | (node->op != IR_YIELD ? moved : 0);
}

static void put_block (writer *, const ir_block *);

static void
put_node (writer *w, const ir_node *node)
{
  unsigned present = present_fields (w, node);
  put (w, node->op);
  put (w, node->type + (ir_uint)IR_SCALAR_COUNT * node->operands.count);
  put (w, present);
  VEC_FOR_EACH (operand, node->operands)
    put_operand (w, *operand);
  if (present & HAS_FLAGS)
    put (w, node->flags);
  if (present & HAS_IMM)
    put_signed (w, node->imm);
  if (present & HAS_ATTRIBUTE)
    put (w, node->attribute);
  if (present & HAS_NAME)
    put_name (w, node->name);
  put_location (w, node->location, present);
  if (node->type != IR_VOID)
    w->numbers[node->id] = w->value_count++;
  if (node->blocks[0])
    put_leaves (w, &node->results);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    put_block (w, node->blocks[i]);
}

static void
put_block (writer *w, const ir_block *block)
{
  put_leaves (w, &block->args);
  IR_FOR_EACH_NODE (node, block)
    put_node (w, node);
}

ir_image
ir_encode (const ir_function *fn)
{
  writer w = { .arena = fn->arena,
               .numbers = ARENA_ARRAY (fn->arena, unsigned, fn->id_limit) };
  for (size_t i = 0; i < sizeof magic; i++)
    put (&w, (unsigned char)magic[i]);
  put (&w, FORMAT_VERSION);
  put_name (&w, fn->name);
  put_location (&w, fn->location.file ? fn->location : (ir_location){ 0 },
                HAS_FILE | HAS_PLACE);
  put_block (&w, fn->body);
  return (ir_image){ w.bytes.items, w.bytes.count };
}

/* Reading.  After an error every number reads as zero, and every loop stops,
   so the work and the memory stay in proportion to the image.  */

typedef struct reader
{
  arena *arena;
  const unsigned char *at, *end;
  ir_function *fn;
  strings names;
  ir_nodes values;
  ir_location location;
  const char *error;
} reader;

static unsigned
reject (reader *r, const char *cause)
{
  if (!r->error)
    r->error = cause;
  return 0;
}

static ir_uint
get (reader *r, ir_uint limit)
{
  ir_uint number = 0;
  for (unsigned shift = 0; shift < 128 && !r->error; shift += 7)
    {
      if (r->at == r->end)
        return reject (r, "the IR is cut short");
      unsigned char byte = *r->at++;
      number |= (ir_uint)(byte & 0x7f) << shift;
      if (byte < 0x80 && number <= limit)
        return number;
      if (byte < 0x80)
        break;
    }
  return reject (r, "the IR has a number that is out of range");
}

static ir_int
get_signed (reader *r)
{
  ir_uint number = get (r, ~(ir_uint)0);
  return (ir_int)(number >> 1 ^ -(number & 1));
}

/* How many of something follow, each of a byte or more.  */
static size_t
get_count (reader *r)
{
  ir_uint count = get (r, UINT32_MAX);
  if (count > (size_t)(r->end - r->at))
    return reject (r, "the IR is cut short");
  return (size_t)count;
}

static ir_type
get_type (reader *r)
{
  return (ir_type)get (r, IR_SCALAR_COUNT - 1);
}

static const char *
get_name (reader *r)
{
  size_t code = (size_t)get (r, NAME_NEW + r->names.count);
  if (code != NAME_NEW)
    return code == NAME_NONE ? NULL : r->names.items[code - NAME_OLD];
  size_t length = get_count (r);
  char *name = memcpy (arena_alloc (r->arena, length + 1), r->at, length);
  r->at += length;
  VEC_PUSH (r->arena, r->names, name);
  return name;
}

static ir_location
get_location (reader *r, unsigned present)
{
  if (present & HAS_FILE)
    r->location.file = get_name (r);
  if (present & HAS_PLACE)
    {
      r->location.line += (unsigned)get_signed (r);
      r->location.column = (unsigned)get (r, UINT32_MAX);
    }
  return r->location.file ? r->location : (ir_location){ 0 };
}

/* Reads the arguments of BLOCK, or else the results of CONTROL.  */
static void
get_leaves (reader *r, ir_block *block, ir_node *control)
{
  for (size_t count = get_count (r); count && !r->error; count--)
    {
      ir_type type = get_type (r);
      ir_node *leaf = block ? ir_add_arg (r->fn, block, type)
                            : ir_add_result (r->fn, control, type);
      leaf->name = get_name (r);
      VEC_PUSH (r->arena, r->values, leaf);
    }
}

static ir_node *
get_operand (reader *r)
{
  size_t code = (size_t)get (r, OPERAND_VALUE + r->values.count - 1);
  if (code >= OPERAND_VALUE)
    return r->values.items[r->values.count - 1 - (code - OPERAND_VALUE)];
  ir_type type = (ir_type)(code % IR_SCALAR_COUNT);
  if (code >= OPERAND_UNDEF || type == IR_VOID)
    return ir_undef (r->fn, type);
  return ir_const (r->fn, type, get_signed (r));
}

static void
get_fields (reader *r, ir_node *node, size_t count)
{
  unsigned present = (unsigned)get (r, HAS_ANY);
  for (; count && !r->error; count--)
    ir_add_operand (r->fn, node, get_operand (r));
  if (present & HAS_FLAGS)
    node->flags = (unsigned)get (r, UINT32_MAX);
  if (present & HAS_IMM)
    node->imm = get_signed (r);
  if (present & HAS_ATTRIBUTE)
    node->attribute = (uint64_t)get (r, UINT64_MAX);
  if (present & HAS_NAME)
    node->name = get_name (r);
  node->location = get_location (r, present);
}

static void
get_block (reader *r, ir_block *block, unsigned depth)
{
  if (depth > IR_MAX_DEPTH)
    reject (r, "the IR is nested too deeply");
  get_leaves (r, block, NULL);
  while (!r->error && !(block->last && block->last->op == IR_YIELD))
    {
      ir_op op = (ir_op)get (r, FIRST_JIT_OP - 1);
      if (!ir_ops[op].name)
        reject (r, "the IR has an operation that this version does not know");
      size_t shape = (size_t)get (r, UINT32_MAX);
      ir_node *node
          = ir_node_new (r->fn, op, (ir_type)(shape % IR_SCALAR_COUNT));
      ir_insert (block, NULL, node);
      get_fields (r, node, shape / IR_SCALAR_COUNT);
      if (node->type != IR_VOID)
        VEC_PUSH (r->arena, r->values, node);
      if (node->blocks[0])
        get_leaves (r, NULL, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        get_block (r, node->blocks[i], depth + 1);
    }
}

static const char *
get_function (reader *r)
{
  if (get (r, UINT32_MAX) != FORMAT_VERSION && !r->error)
    return "the IR is of a format version that this Davit does not read";
  const char *name = get_name (r);
  r->fn = ir_function_new (r->arena, name ? name : "");
  r->fn->location = get_location (r, HAS_FILE | HAS_PLACE);
  get_block (r, r->fn->body, 1);
  if (r->at != r->end)
    reject (r, "bytes follow the end of the IR");
  return r->error ? r->error : ir_verify (r->fn);
}

ir_function *
ir_decode (arena *memory, ir_image image, const char **error)
{
  if (image.size < sizeof magic
      || memcmp (image.bytes, magic, sizeof magic) != 0)
    {
      *error = "this is not Davit's IR";
      return NULL;
    }
  reader r = { .arena = memory,
               .at = image.bytes + sizeof magic,
               .end = image.bytes + image.size };
  *error = get_function (&r);
  return *error ? NULL : r.fn;
}
