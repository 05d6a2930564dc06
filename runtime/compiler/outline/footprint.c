/* The footprint of a function, from its IR.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k = 0 to 256                 k = counter 0, 256
       i = add base, k                i = add base, k
       if slt i, n             =>     j = at most i, n, by 1
         store y + 4 * i              write (add y, (mul j, 4))

   Loops are counted first, on the guess that they do not change what they load
   from fixed addresses (img->w); libdavit checks that.  Each access then gets
   the steps that work out its address, with what the branches around it say of
   each value.  A value that a loop carries is unknown; but a pointer that is
   one of several, as when two arrays take turns, gives an access to each.  */

#include "outline/footprint.h"

#include <string.h>

#include "analysis/edit.h"
#include "analysis/linear.h"
#include "analysis/premise.h"
#include "scalar/opt.h"
#include "scalar/speculate.h"

enum
{
  BUDGET = 20000, /* Steps that may be asked for, new or not.  */
  MAX_CHOICES = 16
};

typedef uint16_t step_id;

/* Where a value is asked for.  */
typedef struct context
{
  struct context *outer;
  premises known;
  ir_map values;
} context;

typedef struct encoder
{
  arena *arena;
  const footprint_request *request;
  VEC (struct davit_step) steps;
  unsigned budget;
  bool has_failed;
  context anywhere;
} encoder;

/* Steps.  */

static step_id
emit (encoder *self, struct davit_step step)
{
  self->has_failed |= !self->budget || self->steps.count == DAVIT_MAX_STEPS;
  if (self->has_failed)
    return 0;
  self->budget--;
  /* Work adds up, and all else is the same a second time.  */
  for (unsigned i = 1; i < self->steps.count && step.op != DAVIT_STEP_WORK;
       i++)
    if (memcmp (&self->steps.items[i], &step, sizeof step) == 0)
      return (step_id)i;
  VEC_PUSH (self->arena, self->steps, step);
  return (step_id)(self->steps.count - 1);
}

#define EMIT(self, name, width, ...)                                          \
  emit (self, (struct davit_step){                                            \
                  .op = DAVIT_STEP_##name, .bits = width, __VA_ARGS__ })

static step_id
constant (encoder *self, unsigned bits, int64_t value)
{
  return EMIT (self, CONSTANT, bits, .constant = value);
}

static step_id
unknown (encoder *self, unsigned bits)
{
  return EMIT (self, UNKNOWN, bits, .constant = 0);
}

/* Values.  */

static const struct rule
{
  enum davit_step_op op;
  bool is_unsigned;
  int constant;
} rules[IR_OP_LIMIT] = {
  [IR_ADD] = { DAVIT_STEP_ADD, false, 0 },
  [IR_PTRADD] = { DAVIT_STEP_ADD, false, 0 },
  [IR_SUB] = { DAVIT_STEP_SUB, false, 0 },
  [IR_MUL] = { DAVIT_STEP_MUL, false, 0 },
  [IR_SDIV] = { DAVIT_STEP_DIV, false, 0 },
  [IR_UDIV] = { DAVIT_STEP_DIV, true, 0 },
  [IR_SREM] = { DAVIT_STEP_REM, false, 0 },
  [IR_UREM] = { DAVIT_STEP_REM, true, 0 },
  [IR_AND] = { DAVIT_STEP_AND, false, 0 },
  [IR_OR] = { DAVIT_STEP_OR, false, 0 },
  [IR_XOR] = { DAVIT_STEP_XOR, false, 0 },
  [IR_SHL] = { DAVIT_STEP_SHL, false, 0 },
  [IR_ASHR] = { DAVIT_STEP_SHR, false, 0 },
  [IR_LSHR] = { DAVIT_STEP_SHR, true, 0 },
  [IR_SMIN] = { DAVIT_STEP_MIN, false, 0 },
  [IR_UMIN] = { DAVIT_STEP_MIN, true, 0 },
  [IR_SMAX] = { DAVIT_STEP_MAX, false, 0 },
  [IR_UMAX] = { DAVIT_STEP_MAX, true, 0 },
  [IR_EQ] = { DAVIT_STEP_EQUAL, false, 0 },
  [IR_NE] = { DAVIT_STEP_EQUAL, false, 0 },
  [IR_SLT] = { DAVIT_STEP_LESS, false, 1 },
  [IR_SLE] = { DAVIT_STEP_LESS, false, 0 },
  [IR_ULT] = { DAVIT_STEP_LESS, true, 1 },
  [IR_ULE] = { DAVIT_STEP_LESS, true, 0 },
  [IR_SEXT] = { DAVIT_STEP_CONVERT, false, 0 },
  [IR_ZEXT] = { DAVIT_STEP_CONVERT, true, 0 },
  [IR_TRUNC] = { DAVIT_STEP_CONVERT, false, 0 },
  [IR_BITCAST] = { DAVIT_STEP_CONVERT, false, 0 },
};

static step_id value_of (encoder *, context *, ir_node *value);

static bool
fits_step (const ir_node *value)
{
  return value->type != IR_VOID && !ir_is_float (value->type)
         && !ir_is_vector (value->type) && ir_bits (value->type) <= 64;
}

/* A step's bool is 0 or 1, however it is read.  */
static bool
follows_rule (const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (!fits_step (*operand)
        || ((*operand)->type == IR_BOOL && node->op == IR_SEXT))
      return false;
  return rules[node->op].op != DAVIT_STEP_UNKNOWN;
}

static struct davit_step
step_by_rule (ir_op op, unsigned bits)
{
  return (struct davit_step){ .op = rules[op].op,
                              .bits = bits,
                              .flags = rules[op].is_unsigned
                                           ? DAVIT_STEP_UNSIGNED
                                           : 0,
                              .constant = rules[op].constant };
}

static step_id
apply_rule (encoder *self, context *here, const ir_node *node)
{
  struct davit_step step = step_by_rule (node->op, ir_bits (node->type));
  for (unsigned i = 0; i < node->operands.count; i++)
    step.operands[i] = value_of (self, here, ir_operand (node, i));
  step_id result = emit (self, step);
  return node->op == IR_NE ? EMIT (
             self, XOR, 1, .operands = { result, constant (self, 1, 1) })
                           : result;
}

static const footprint_source *
source_of (const encoder *self, const ir_node *value)
{
  return value->op == IR_INPUT ? &self->request->sources[value->imm] : NULL;
}

static step_id
input_value (encoder *self, const ir_node *input)
{
  const footprint_source *source = source_of (self, input);
  if (source->is_address)
    return unknown (self, 64);
  return emit (self, (struct davit_step){ .op = source->op,
                                          .bits = ir_bits (input->type),
                                          .constant = source->constant });
}

static step_id
loaded_value (encoder *self, context *here, const ir_node *load)
{
  unsigned bits = ir_bits (load->type);
  linear_form at = linear_form_of (ir_operand (load, 0));
  const footprint_source *source = at.count == 1 && at.terms[0].scale == 1
                                       ? source_of (self, at.terms[0].value)
                                       : NULL;
  if (!source || !source->is_address)
    return EMIT (self, LOAD, bits,
                 .operands = { value_of (self, here, ir_operand (load, 0)) });
  int64_t offset = source->constant + at.constant;
  if (offset < 0
      || offset + ir_bytes (load->type) > self->request->argument_bytes)
    return unknown (self, bits);
  return EMIT (self, ARGUMENT, bits, .constant = offset);
}

static step_id
bounded (encoder *self, step_id value, const ir_node *assume)
{
  unsigned bits = ir_bits (assume->type);
  step_id lower = constant (self, bits, (int64_t)ir_operand (assume, 1)->imm);
  step_id upper = constant (self, bits, (int64_t)ir_operand (assume, 2)->imm);
  value = EMIT (self, AT_LEAST, bits, .operands = { value, lower });
  return EMIT (self, AT_MOST, bits, .operands = { value, upper });
}

static step_id
chosen_value (encoder *self, context *here, const choice *either)
{
  struct davit_step step
      = { .op = DAVIT_STEP_SELECT, .bits = ir_bits (either->values[0]->type) };
  step.operands[0] = value_of (self, here, either->test);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      context inside = { .outer = here, .values.arena = self->arena };
      premises_from (&inside.known, either->test, arm == 0);
      step.operands[1 + arm] = value_of (self, &inside, either->values[arm]);
    }
  return emit (self, step);
}

/* VALUE's step, from those of what it is made of.  */
static step_id
compute (encoder *self, context *here, ir_node *value)
{
  unsigned bits = ir_bits (value->type);
  const ir_node *loop = ir_counted_loop (value);
  choice either;
  if (value->op == IR_CONST)
    return constant (self, bits, (int64_t)value->imm);
  if (value->op == IR_INPUT)
    return input_value (self, value);
  if (value->op == IR_LOAD || value->op == IR_SPECULATIVE_LOAD)
    return loaded_value (self, here, value);
  if (value->op == IR_ASSUME)
    return bounded (self, value_of (self, here, ir_operand (value, 0)), value);
  if (loop)
    {
      step_id lower = value_of (self, here, ir_lower (loop));
      return EMIT (self, COUNTER, bits, .constant = (int64_t)loop->imm,
                   .operands
                   = { lower, value_of (self, here, ir_upper (loop)) });
    }
  if (match_choice (value, &either))
    return chosen_value (self, here, &either);
  return follows_rule (value) ? apply_rule (self, here, value)
                              : unknown (self, bits);
}

/* Whether SIDE of the comparison OP is VALUE plus *OFFSET.  */
static bool
is_near (ir_op op, ir_node *side, const ir_node *value, int64_t *offset)
{
  *offset = 0;
  if (side == value || rules[op].is_unsigned || !fits_step (side))
    return side == value;
  linear_form form = linear_form_of (side);
  *offset = form.constant;
  return form.exact && form.count == 1 && form.terms[0].value == value
         && form.terms[0].scale == 1 && !form.terms[0].is_unsigned
         && form.constant == (int32_t)form.constant;
}

/* STEP, which is VALUE's, with what KNOWN says of that inside OUTER.  */
static step_id
refine (encoder *self, context *outer, premise known, const ir_node *value,
        step_id step)
{
  if (!is_comparison (known.test))
    return step;
  comparison holds = comparison_of (known.test, known.truth);
  int64_t offset;
  bool is_left = is_near (holds.op, holds.left, value, &offset);
  if (rules[holds.op].op != DAVIT_STEP_LESS
      || !(is_left || is_near (holds.op, holds.right, value, &offset)))
    return step;
  struct davit_step bound = step_by_rule (holds.op, ir_bits (value->type));
  bound.op = is_left ? DAVIT_STEP_AT_MOST : DAVIT_STEP_AT_LEAST;
  bound.constant += is_left ? offset : -offset;
  bound.operands[0] = step;
  bound.operands[1]
      = value_of (self, outer, is_left ? holds.right : holds.left);
  return emit (self, bound);
}

static step_id
value_of (encoder *self, context *here, ir_node *value)
{
  /* Outside the loops, a value is one number or else unknown.  */
  if (!ir_loop_depth (value))
    here = &self->anywhere;
  step_id step = (step_id)(uintptr_t)ir_map_get (&here->values, value);
  if (step || self->has_failed)
    return step;
  step = compute (self, here, value);
  for (context *at = here; at->outer; at = at->outer)
    for (unsigned i = 0; i < at->known.count; i++)
      step = refine (self, at->outer, at->known.items[i], value, step);
  ir_map_put (&here->values, value, (void *)(uintptr_t)step);
  return step;
}

/* Accesses.  */

/* An access, followed back from its address to the arrays it can be to.  */
typedef struct trail
{
  struct davit_step effect; /* All but its address.  */
  context *here;
  step_id offset;
  /* The choices that led here, with the offset at each.  */
  const struct trail *previous;
  const ir_node *choice;
  unsigned depth;
} trail;

static void follow (encoder *, trail, ir_node *pointer);

static void
emit_access (encoder *self, trail way, step_id base)
{
  way.effect.operands[1] = base;
  way.effect.operands[2] = way.offset;
  emit (self, way.effect);
}

/* A pointer that comes back to itself has either stayed, or walked.  */
static void
follow_carried (encoder *self, trail way, ir_node *pointer)
{
  const trail *before = way.previous;
  while (before && before->choice != pointer)
    before = before->previous;
  if (before && before->offset == way.offset)
    return;
  if (before || way.depth == MAX_CHOICES)
    {
      emit_access (self, way, unknown (self, 64));
      return;
    }
  unsigned index;
  const ir_node *loop = carrying_loop (pointer, &index);
  /* The branches around the access say nothing of other iterations.  */
  way.here = &self->anywhere;
  way.choice = pointer;
  trail next = way;
  next.previous = &way;
  next.depth++;
  follow (self, next, *ir_initial (loop, index));
  follow (self, next, *ir_next (loop, index));
}

static void
follow_choice (encoder *self, trail way, const choice *either)
{
  step_id times = way.effect.operands[0];
  step_id test = value_of (self, way.here, either->test);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      way.effect.operands[0] = EMIT (self, BRANCH, 64, .constant = !arm,
                                     .operands = { times, test });
      follow (self, way, either->values[arm]);
    }
}

/* Whether no other call can write what BASE points to.  */
static bool
is_unshared (const encoder *self, const ir_node *base)
{
  const footprint_source *source = source_of (self, base);
  return base->op == IR_LOCAL || base->op == IR_UNDEF
         || (source && (source->is_address || base->flags & IR_READONLY));
}

/* C keeps an access within the variable that it starts from.  */
static step_id
offset_within (encoder *self, const trail *way, uint64_t bytes)
{
  step_id first = constant (self, 64, 0);
  step_id offset
      = EMIT (self, AT_LEAST, 64, .operands = { way->offset, first });
  step_id end = constant (self, 64, (int64_t)bytes);
  return EMIT (self, AT_MOST, 64, .constant = way->effect.constant,
               .operands = { offset, end });
}

static void
follow (encoder *self, trail way, ir_node *pointer)
{
  for (; pointer->op == IR_PTRADD; pointer = ir_operand (pointer, 0))
    way.offset = EMIT (
        self, ADD, 64,
        .operands
        = { way.offset, value_of (self, way.here, ir_operand (pointer, 1)) });
  unsigned index;
  choice either;
  if (self->has_failed || is_unshared (self, pointer))
    return;
  if (carrying_loop (pointer, &index))
    follow_carried (self, way, pointer);
  else if (match_choice (pointer, &either))
    follow_choice (self, way, &either);
  else
    {
      if (pointer->op == IR_INPUT && pointer->object_bytes)
        way.offset = offset_within (self, &way, pointer->object_bytes);
      emit_access (self, way, value_of (self, way.here, pointer));
    }
}

static bool
is_on_host (const encoder *self, const ir_node *access)
{
  ir_location at = access->location;
  VEC_FOR_EACH (other, self->request->host_accesses)
    if ((*other)->location.line == at.line
        && (*other)->location.column == at.column)
      return true;
  return !ir_loop_depth (access);
}

static void
encode_access (encoder *self, context *here, step_id times, ir_node *access)
{
  bool is_write = ir_traits (access) & IR_WRITES;
  ir_type type
      = access->op == IR_STORE ? ir_access_type (access) : access->type;
  struct davit_step effect
      = { .op = is_write ? DAVIT_STEP_WRITE : DAVIT_STEP_READ,
          .flags
          = (is_on_host (self, access) ? DAVIT_STEP_ON_HOST : 0)
            | (access->op == IR_SPECULATIVE_LOAD ? DAVIT_STEP_STEADY : 0),
          .operands = { times },
          .constant = ir_bytes (type) };
  follow (self,
          (trail){ .effect = effect,
                   .here = here,
                   .offset = constant (self, 64, 0) },
          ir_operand (access, 0));
}

/* Control.  */

static void encode_block (encoder *, context *, step_id times,
                          const ir_block *);

static void
encode_branch (encoder *self, context *here, step_id times,
               const ir_node *branch)
{
  step_id test = value_of (self, here, ir_operand (branch, 0));
  for (unsigned arm = 0; arm < 2; arm++)
    {
      if (is_empty_block (branch->blocks[arm]))
        continue;
      context inside = { .outer = here, .values.arena = self->arena };
      premises_of_arm (&inside.known, branch, arm);
      encode_block (self, &inside,
                    EMIT (self, BRANCH, 64, .constant = !arm,
                          .operands = { times, test }),
                    branch->blocks[arm]);
    }
}

/* About UPPER - LOWER.  Common terms cancel, so that a loop over one tile does
   not count as one over all.  */
static step_id
distance (encoder *self, context *here, ir_node *upper, ir_node *lower)
{
  linear_form form;
  if (upper->op == IR_SMIN)
    {
      step_id one = distance (self, here, ir_operand (upper, 0), lower);
      step_id other = distance (self, here, ir_operand (upper, 1), lower);
      return EMIT (self, MIN, 64, .operands = { one, other });
    }
  if (!linear_difference (upper, lower, &form))
    return unknown (self, 64);
  step_id sum = constant (self, 64, form.constant);
  for (const linear_term *term = form.terms; term < form.terms + form.count;
       term++)
    {
      step_id value = value_of (self, here, term->value);
      step_id scale = constant (self, 64, term->scale);
      value = EMIT (self, MUL, 64, .operands = { value, scale });
      sum = EMIT (self, ADD, 64, .operands = { sum, value });
    }
  return sum;
}

static void
encode_loop (encoder *self, context *here, step_id times, const ir_node *loop)
{
  step_id trips = unknown (self, 64);
  if (loop->op == IR_FOR)
    {
      step_id lower = value_of (self, here, ir_lower (loop));
      step_id upper = value_of (self, here, ir_upper (loop));
      step_id runs
          = EMIT (self, LESS, 1, .constant = 1, .operands = { lower, upper });
      times = EMIT (self, BRANCH, 64, .constant = 1,
                    .operands = { times, runs });
      trips = distance (self, here, ir_upper (loop), ir_lower (loop));
    }
  encode_block (self, here,
                EMIT (self, LOOP, 64, .operands = { times, trips }),
                ir_body (loop));
}

static void
encode_block (encoder *self, context *here, step_id times,
              const ir_block *block)
{
  int64_t work = 0;
  IR_FOR_EACH_NODE (node, block)
    {
      work++;
      if (node->op == IR_IF)
        encode_branch (self, here, times, node);
      else if (ir_is_loop (node))
        encode_loop (self, here, times, node);
      else if (node->op == IR_LOAD || node->op == IR_SPECULATIVE_LOAD
               || node->op == IR_STORE || node->op == IR_ATOMIC)
        encode_access (self, here, times, node);
      else if (node->op == IR_CALL)
        self->has_failed |= !(node->flags & (IR_CONST_CALL | IR_FATAL));
      else
        self->has_failed |= (ir_traits (node) & (IR_READS | IR_WRITES)) != 0;
    }
  EMIT (self, WORK, 0, .constant = work, .operands = { times });
}

/* An `output' keeps each speculative load, since the guess must be checked
   even if all uses fold away.  */
static void
speculate_function (ir_function *fn)
{
  ir_node *loop = wrap_in_loop (fn);
  ir_nodes speculative_loads = opt_speculate_invariants (fn, loop);
  ir_builder b = ir_before (fn, loop);
  VEC_FOR_EACH (speculative, speculative_loads)
    IR_EMIT (&b, IR_OUTPUT, IR_VOID, *speculative);
  edit_move_contents (ir_body (loop), loop);
  ir_remove (loop);
}

static void
prepare (ir_function *fn)
{
  speculate_function (fn);
  opt_simplify (fn, fn->body);
  opt_count_loops (fn, fn->body);
  opt_unroll_small (fn, fn->body);
  opt_promote_locals (fn, fn->body);
  opt_simplify (fn, fn->body);
}

ir_image
footprint_encode (ir_function *fn, const footprint_request *request)
{
  prepare (fn);
  encoder self = { .arena = fn->arena,
                   .request = request,
                   .budget = BUDGET,
                   .anywhere.values.arena = fn->arena };
  unknown (&self, 64);
  encode_block (&self, &self.anywhere, constant (&self, 64, 1), fn->body);
  if (self.has_failed)
    return (ir_image){ 0 };

  struct davit_footprint_code head
      = { DAVIT_FOOTPRINT_VERSION, request->flags, request->argument_bytes,
          self.steps.count };
  size_t step_bytes = self.steps.count * sizeof *self.steps.items;
  unsigned char *bytes = arena_alloc (fn->arena, sizeof head + step_bytes);
  memcpy (bytes, &head, sizeof head);
  memcpy (bytes + sizeof head, self.steps.items, step_bytes);
  return (ir_image){ bytes, sizeof head + step_bytes };
}
