/* Moving the four bytes of a pixel as one word, where branches choose which.
   SPDX-License-Identifier: GPL-3.0-or-later

     if (p[4 * i + 3])                  w = word (p + 4 * i)
       q[4 * i] = p[4 * i], ...         if (w >> 24) word (q + 4 * i) = ...

   Few machines can mask bytes, and many can mask words.  An aligned word lies
   on the page of any byte that is loaded from it, so the loop keeps a version
   for those that are not.  */

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/transform/transform.h"

enum
{
  WORD = 4,
  ALL_BYTES = (1 << WORD) - 1,
  BOTH_ENDS = 1 | 1 << (WORD - 1)
};

/* The accesses that each iteration makes to one word.  */
typedef struct pixel
{
  const memory_access *lowest;
  access_list loads, stores; /* In the order of the text.  */
  unsigned always_loaded;    /* A bit for each byte.  */
} pixel;

typedef VEC (pixel) pixel_list;

static unsigned
byte_of (const pixel *p, const memory_access *a)
{
  int64_t distance = 0;
  constant_distance (p->lowest, a, &distance);
  return (unsigned)distance;
}

/* Adds the pixel that starts with LOWEST, if LOOP reaches nothing else that
   may be that memory, and loads from it only before it stores.  */
static void
add_pixel (nest *n, const ir_node *loop, const memory_access *lowest,
           pixel_list *pixels)
{
  pixel p = { .lowest = lowest };
  VEC_FOR_EACH (a, n->accesses)
    {
      int64_t distance;
      if (!ir_is_inside ((*a)->node, loop)
          || !may_share_memory (n, lowest, *a))
        continue;
      if (!constant_distance (lowest, *a, &distance) || distance < 0
          || distance >= WORD || (*a)->bytes != 1
          || !ir_is_load_or_store ((*a)->node)
          || (!(*a)->writes && p.stores.count)
          || (!distance && (*a)->position < lowest->position))
        return;
      access_list *list = (*a)->writes ? &p.stores : &p.loads;
      VEC_PUSH (n->arena, *list, *a);
      if (!(*a)->writes && ir_parent ((*a)->node) == loop)
        p.always_loaded |= 1u << distance;
    }
  VEC_PUSH (n->arena, *pixels, p);
}

static pixel_list
find_pixels (nest *n, const ir_node *loop)
{
  pixel_list pixels = { 0 };
  int64_t stride;
  const poly *rest;
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, loop) && (*a)->offset && (*a)->bytes == 1
        && !ir_is_inside ((*a)->base, loop)
        && poly_is_constant (
            poly_factor (&n->algebra, (*a)->offset, ir_counter (loop), &rest),
            &stride)
        && stride == WORD && rest && !poly_varies (rest, loop))
      add_pixel (n, loop, *a, &pixels);
  return pixels;
}

/* Bytes that are not stored get what the iteration has loaded from them.  */
static bool
can_store_whole (const pixel *p)
{
  unsigned known = p->always_loaded;
  VEC_FOR_EACH (store, p->stores)
    {
      if ((*store)->node->block != p->stores.items[0]->node->block)
        return false;
      known |= 1u << byte_of (p, *store);
    }
  return p->stores.count > 1 && known == ALL_BYTES;
}

static bool
has_branch_over (const access_list *accesses, const ir_node *loop)
{
  VEC_FOR_EACH (a, *accesses)
    if (ir_parent ((*a)->node) != loop)
      return true;
  return false;
}

static ir_node *
emit_address (ir_builder *b, const pixel *p, const ir_map *map)
{
  return ir_binary (b, IR_PTRADD, p->lowest->base,
                    poly_emit (b, p->lowest->offset, map));
}

static ir_node *
load_whole (ir_function *fn, const ir_node *loop, const pixel *p)
{
  ir_builder b = ir_before (fn, ir_body (loop)->first);
  ir_node *word = emit_load_like (&b, p->lowest->node, IR_I32,
                                  emit_address (&b, p, NULL));
  VEC_FOR_EACH (load, p->loads)
    {
      ir_node *shifted
          = ir_binary_imm (&b, IR_LSHR, word, (ir_int)8 * byte_of (p, *load));
      ir_replace ((*load)->node, ir_convert (&b, IR_TRUNC, IR_I8, shifted));
      ir_remove ((*load)->node);
    }
  return word;
}

static void
store_whole (ir_function *fn, const pixel *p, ir_node *word)
{
  ir_node *last = p->stores.items[p->stores.count - 1]->node;
  ir_builder b = ir_after (fn, last);
  VEC_FOR_EACH (store, p->stores)
    {
      ir_int shift = (ir_int)8 * byte_of (p, *store);
      ir_node *byte
          = ir_convert (&b, IR_ZEXT, IR_I32, ir_operand ((*store)->node, 1));
      word = ir_binary (
          &b, IR_OR,
          ir_binary_imm (&b, IR_AND, word, ~((ir_int)0xff << shift)),
          ir_binary_imm (&b, IR_SHL, byte, shift));
    }
  emit_store_like (&b, last, emit_address (&b, p, NULL), word);
  VEC_FOR_EACH (store, p->stores)
    ir_remove ((*store)->node);
}

/* A bool for whether a word that is loaded whole might not be there.  */
static ir_node *
emit_may_straddle (nest *n, ir_node *loop, const pixel_list *pixels)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_map at_start = { .arena = n->arena };
  ir_map_put (&at_start, ir_counter (loop), ir_lower (loop));
  ir_node *bits = ir_i64 (&b, 0);
  VEC_FOR_EACH (p, *pixels)
    if (p->always_loaded && (p->always_loaded & BOTH_ENDS) != BOTH_ENDS)
      bits = ir_binary (&b, IR_OR, bits,
                        ir_convert (&b, IR_BITCAST, IR_I64,
                                    emit_address (&b, p, &at_start)));
  return edit_folded (&b, IR_NE, 0,
                      edit_folded (&b, IR_AND, 0, bits, ir_i64 (&b, WORD - 1)),
                      ir_i64 (&b, 0));
}

static void
make_words_in (nest *n, ir_node *loop)
{
  pixel_list pixels = find_pixels (n, loop);
  bool pays = false;
  VEC_FOR_EACH (p, pixels)
    pays |= (p->always_loaded && has_branch_over (&p->loads, loop))
            || (can_store_whole (p) && has_branch_over (&p->stores, loop));
  if (!pays || may_not_return (loop))
    return;
  ir_node *may_straddle = emit_may_straddle (n, loop, &pixels);
  if (!ir_is_const (may_straddle, 0))
    version_loop (n->fn, loop, may_straddle);
  VEC_FOR_EACH (p, pixels)
    {
      ir_node *word = p->always_loaded ? load_whole (n->fn, loop, p)
                                       : ir_const (n->fn, IR_I32, 0);
      if (can_store_whole (p))
        store_whole (n->fn, p, word);
    }
  nest_record (n, DAVIT_STEP_WORDS, loop, "bytes moved as words");
  nest_refresh (n);
}

void
make_words (nest *n)
{
  ir_nodes loops = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (is_counted (node) && !loops_in (n->arena, ir_body (node)).count)
      VEC_PUSH (n->arena, loops, node);
  if (!n->unguarded && !n->failure)
    VEC_FOR_EACH (loop, loops)
      make_words_in (n, *loop);
}
