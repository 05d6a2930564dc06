/* The host half of a GPU variant.
   SPDX-License-Identifier: GPL-3.0-or-later

     sum = local; launch { store sum }      sum = reserve; launch { store sum }
     scale = 1 / load sum                   launch { y[i] *= 1 / load sum }
     launch { y[i] *= scale }               write (&img->n, read (&img->n) + 1)
     img->n++

   A value that only later kernels use never comes to the host.  */

#include "map/gpu/host.h"

#include <stddef.h>

#include "abi/device.h"
#include "analysis/alias.h"
#include "analysis/slice.h"
#include "ir/service.h"
#include "loop/guard/guards.h"
#include "map/gpu/access.h"
#include "scalar/opt.h"
#include "target/gpu.h"

enum
{
  POOL_ALIGNMENT = 128
};

void
decline_unless (ir_builder *b, ir_node *condition, davit_reason reason)
{
  ir_builder failed = ir_at_end (b->fn, ir_if (b, condition)->blocks[1]);
  ir_emit (&failed, IR_DECLINE, IR_VOID, 0, NULL)->imm = reason;
}

/* The nodes outside any launch, in the order of the text.  */
static void
add_host_nodes (arena *memory, const ir_block *block, ir_nodes *nodes)
{
  IR_FOR_EACH_NODE (node, block)
    {
      VEC_PUSH (memory, *nodes, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        if (node->op != IR_LAUNCH)
          add_host_nodes (memory, node->blocks[i], nodes);
    }
}

static ir_nodes
host_nodes (ir_function *fn)
{
  ir_nodes nodes = { 0 };
  add_host_nodes (fn->arena, fn->body, &nodes);
  return nodes;
}

/* Values that stay on the device.  */

static ir_node *
copy_into (ir_builder *b, const node_set *on_device, ir_node *value,
           ir_map *copies)
{
  if (!set_has (on_device, value) || ir_map_get (copies, value))
    return ir_mapped (copies, value);
  VEC_FOR_EACH (operand, value->operands)
    copy_into (b, on_device, *operand, copies);
  return ir_clone (b, value, copies);
}

static void
keep_values_on_device (ir_function *fn)
{
  node_set on_device = { .arena = fn->arena };
  ir_nodes nodes = host_nodes (fn);
  VEC_FOR_EACH (each, nodes)
    {
      ir_node *node = *each;
      if (node->op == IR_LOAD && node->flags & IR_READONLY)
        set_add (&on_device, node);
      VEC_FOR_EACH (operand, node->operands)
        if (set_has (&on_device, *operand) && ir_can_speculate (node)
            && node->op != IR_CALL && !gpu_obstacle (node))
          set_add (&on_device, node);
      if (node->op != IR_LAUNCH)
        continue;
      ir_builder start = ir_before (fn, ir_body (node)->first);
      ir_map copies = { .arena = fn->arena };
      IR_FOR_EACH_NESTED (user, ir_body (node))
        VEC_FOR_EACH (operand, user->operands)
          *operand = copy_into (&start, &on_device, *operand, &copies);
    }
  opt_remove_dead (fn, fn->body);
}

/* Accesses.  */

static void
go_through_libdavit (ir_function *fn, ir_node *access)
{
  ir_builder b = ir_before (fn, access);
  ir_type type = access->op == IR_SPECULATIVE_LOAD ? access->type
                                                   : ir_access_type (access);
  ir_node *size = ir_i64 (&b, ir_bytes (type)),
          *address = ir_operand (access, 0);
  ir_node *cell = IR_EMIT (&b, IR_LOCAL, IR_PTR, size);
  if (access->op == IR_STORE)
    {
      set_field (&b, cell, 0, ir_operand (access, 1));
      IR_CALL_SERVICE (&b, write, cell, address, size);
    }
  else
    {
      if (pointer_base (address)->op == IR_LOCAL)
        IR_CALL_SERVICE (&b, fetch, cell, address, size);
      else
        IR_CALL_SERVICE (&b, read, cell, address, size);
      ir_replace (access, ir_load (&b, type, cell));
    }
  ir_remove (access);
}

/* Locals.  Those of a constant size share device buffer 0.  */

typedef struct reserver
{
  ir_function *fn;
  node_set records; /* The locals that libdavit reads.  */
  ir_node *pool;    /* Its size is patched.  */
  int64_t pool_bytes;
  bool ran_out;
} reserver;

static ir_node *
take_from_pool (reserver *r, ir_builder *b, int64_t bytes)
{
  if (!r->pool)
    {
      ir_builder start = ir_before (r->fn, r->fn->body->first);
      r->pool
          = IR_CALL_SERVICE (&start, reserve, ir_i64 (b, 0), ir_i64 (b, 0));
    }
  int64_t offset = r->pool_bytes;
  r->pool_bytes += (bytes + POOL_ALIGNMENT) & -POOL_ALIGNMENT;
  r->pool->operands.items[1] = ir_i64 (b, r->pool_bytes);
  return ir_binary_imm (b, IR_ADD, r->pool, offset);
}

/* The buffers below FIRST_FREE are in use.  */
static void
reserve_in (reserver *r, const ir_block *block, int64_t first_free)
{
  IR_FOR_EACH_NODE_SAFE (node, block)
    if (node->op == IR_LOCAL && !set_has (&r->records, node))
      {
        ir_builder b = ir_before (r->fn, node);
        ir_node *size = ir_operand (node, 0);
        ir_node *address
            = size->op == IR_CONST
                  ? take_from_pool (r, &b, (int64_t)size->imm)
                  : IR_CALL_SERVICE (&b, reserve, ir_i64 (&b, first_free),
                                     ir_binary_imm (&b, IR_SMAX, size, 1));
        first_free += size->op != IR_CONST;
        r->ran_out |= first_free > DAVIT_DEVICE_BUFFERS;
        ir_replace (node, ir_convert (&b, IR_BITCAST, IR_PTR, address));
        ir_remove (node);
      }
    else if (node->op != IR_LAUNCH)
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        reserve_in (r, node->blocks[i], first_free);
}

/* The whole.  */

static bool
is_service (const ir_node *node, size_t member)
{
  return node->op == IR_SERVICE && node->imm == (ir_int)member;
}

/* Whether an access or a `map' may come after the nest that MAP opens.  */
static bool
has_sequel (const ir_node *map)
{
  for (const ir_node *up = ir_parent (map); up; up = ir_parent (up))
    {
      if (ir_is_loop (up))
        return true;
      for (const ir_node *node = up->next; node;
           node = ir_next_nested (node, up->block))
        if (node->op == IR_DECLINE || ir_traits (node) & IR_WRITES)
          return true;
    }
  return false;
}

/* Whether BLOCK may ask for memory after a kernel has started.  *HAS_LAUNCHED
   says whether one may have, before and after.  */
static bool
reserves_late (const ir_block *block, bool *has_launched)
{
  IR_FOR_EACH_NODE (node, block)
    {
      bool in_second_arm = *has_launched;
      *has_launched |= node->op == IR_LAUNCH
                       || (ir_is_loop (node) && ir_holds_op (node, IR_LAUNCH));
      if (node->op == IR_LOCAL && ir_operand (node, 0)->op != IR_CONST
          && *has_launched)
        return true;
      if (node->op != IR_LAUNCH && node->blocks[0]
          && reserves_late (node->blocks[0], has_launched))
        return true;
      if (node->blocks[1] && reserves_late (node->blocks[1], &in_second_arm))
        return true;
      *has_launched |= in_second_arm;
    }
  return false;
}

static void
tell_which_is_last (ir_function *fn, const ir_nodes *nodes)
{
  bool may_need_libm = false;
  IR_FOR_EACH_NESTED (node, fn->body)
    may_need_libm |= node->flags & IR_LIFTED && launch_around (node);
  VEC_FOR_EACH (node, *nodes)
    if (is_service (*node, offsetof (struct davit_device, map)))
      {
        ir_builder b = ir_before (fn, *node);
        set_field (&b, ir_operand (*node, 2),
                   offsetof (struct davit_workload, is_last),
                   ir_i64 (&b, !may_need_libm && !has_sequel (*node)
                                   && !reserves_late ((*node)->block,
                                                      &(bool){ false })));
      }
}

davit_reason
finish_host_half (ir_function *fn)
{
  keep_values_on_device (fn);
  ir_nodes nodes = host_nodes (fn);
  tell_which_is_last (fn, &nodes);
  VEC_FOR_EACH (each, nodes)
    if ((*each)->op == IR_SPECULATIVE_LOAD
        || (ir_is_load_or_store (*each) && !((*each)->flags & IR_PRIVATE)))
      go_through_libdavit (fn, *each);
    else if ((*each)->op == IR_ATOMIC
             || ((*each)->op == IR_CALL && ir_traits (*each) & IR_WRITES))
      return DAVIT_REASON_GPU_CALL;

  reserver r = { fn, .records.arena = fn->arena };
  nodes = host_nodes (fn);
  VEC_FOR_EACH (node, nodes)
    if ((*node)->op == IR_APART || (*node)->op == IR_SERVICE)
      {
        bool is_map = is_service (*node, offsetof (struct davit_device, map));
        set_add (&r.records, pointer_base (ir_operand (*node, 0)));
        set_add (&r.records, ir_operand (*node, is_map ? 2 : 0));
      }
  reserve_in (&r, fn->body, 1);
  return r.ran_out ? DAVIT_REASON_GPU_LIMIT : DAVIT_REASON_NONE;
}
