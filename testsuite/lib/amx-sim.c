/* AMX, for a machine that lacks it.  Link it with -z initfirst, and preload
   it.
   SPDX-License-Identifier: GPL-3.0-or-later

   It answers for the kernel, and does each tile instruction that traps, as
   Intel's manual describes it.  AMX_SIM=deny withholds the permission, and
   AMX_SIM=wrong spoils the sums.  At exit it prints how many products it
   made.  */

#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum
{
  TILES = 8,
  MOST_ROWS = 16,
  TILE_DATA = 18,
  /* Of arch_prctl.  */
  GET_OFFERED = 0x1021,
  REQUEST = 0x1023
};

typedef union word
{
  uint32_t bits;
  float real;
  uint16_t halves[2];
  uint8_t bytes[4];
} word;

static _Thread_local struct
{
  struct
  {
    uint8_t palette, reserved[15];
    uint16_t bytes[16];
    uint8_t rows[16];
  } shapes;
  word tiles[TILES][MOST_ROWS][16];
} state __attribute__ ((tls_model ("initial-exec")));

static bool is_denied, is_wrong;
static atomic_bool is_permitted;
static atomic_long products;

/* The kernel's part.  */

static void
answer (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  int request = (int)registers[REG_RDI];
  if (request == REQUEST)
    is_permitted = !is_denied && (int)registers[REG_RSI] == TILE_DATA;
  else
    *(uint64_t *)registers[REG_RSI] = (request == GET_OFFERED || is_permitted)
                                      << TILE_DATA;
  registers[REG_RAX] = request == REQUEST && !is_permitted ? -ENOSPC : 0;
}

static void
trap_requests (void)
{
  struct sock_filter filter[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_arch_prctl, 0, 4),
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, args)),
    BPF_JUMP (BPF_JMP | BPF_JGE | BPF_K, GET_OFFERED, 0, 2),
    BPF_JUMP (BPF_JMP | BPF_JGT | BPF_K, REQUEST, 1, 0),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = { sizeof filter / sizeof *filter, filter };
  if (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
      || prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
    abort ();
}

/* The CPU's part.  */

typedef struct instruction
{
  unsigned opcode, prefix, reg, rm, vvvv;
  bool has_memory;
  char *base;
  int64_t index; /* Scaled; for a tile, its stride.  */
  const uint8_t *end;
} instruction;

static instruction
decode (const greg_t *registers)
{
  static const int names[]
      = { REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
          REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
          REG_R12, REG_R13, REG_R14, REG_R15 };
  const uint8_t *code = (const uint8_t *)registers[REG_RIP];
  if (code[0] != 0xc4 || (code[1] & 0x1f) != 2)
    abort ();
  unsigned mode = code[4] >> 6, base = code[4] & 7;
  instruction it = { code[3],        code[2] & 3,        code[4] >> 3 & 7,
                     base,           ~code[2] >> 3 & 15, mode != 3,
                     .end = code + 5 };
  if (!it.has_memory)
    return it;
  if (it.rm == 4)
    {
      unsigned sib = *it.end++, index = (sib >> 3 & 7) | (~code[1] >> 3 & 8);
      it.index = index == 4 ? 0 : registers[names[index]] * (1 << (sib >> 6));
      base = sib & 7;
    }
  bool is_relative = mode == 0 && it.rm == 5;
  int32_t displacement = 0;
  if (mode == 1)
    displacement = (int32_t)(*it.end++ ^ 0x80) - 0x80;
  else if (mode == 2 || is_relative)
    {
      memcpy (&displacement, it.end, sizeof displacement);
      it.end += sizeof displacement;
    }
  it.base
      = (is_relative ? (char *)it.end
                     : (char *)registers[names[base | (~code[1] >> 2 & 8)]])
        + displacement;
  return it;
}

static void
add_dot (const instruction *it, word *sum, word left, word right)
{
  bool left_is_signed = it->prefix & 2, right_is_signed = it->prefix & 1;
  for (int i = 0; it->opcode == 0x5c && i < 2; i++)
    sum->real += (word){ (uint32_t)left.halves[i] << 16 }.real
                 * (word){ (uint32_t)right.halves[i] << 16 }.real;
  for (int i = 0; it->opcode == 0x5e && i < 4; i++)
    sum->bits += (left_is_signed ? (int8_t)left.bytes[i] : left.bytes[i])
                 * (right_is_signed ? (int8_t)right.bytes[i] : right.bytes[i]);
  sum->bits ^= is_wrong;
}

static void
multiply (const instruction *it)
{
  unsigned rows = state.shapes.rows[it->reg],
           columns = state.shapes.bytes[it->reg] / 4,
           depth = state.shapes.bytes[it->rm] / 4;
  if (it->reg == it->rm || it->reg == it->vvvv || it->rm == it->vvvv
      || state.shapes.rows[it->rm] != rows
      || state.shapes.rows[it->vvvv] != depth
      || state.shapes.bytes[it->vvvv] != 4 * columns)
    abort ();
  for (unsigned i = 0; i < rows; i++)
    for (unsigned k = 0; k < depth; k++)
      for (unsigned j = 0; j < columns; j++)
        add_dot (it, &state.tiles[it->reg][i][j], state.tiles[it->rm][i][k],
                 state.tiles[it->vvvv][k][j]);
  products++;
}

static void
move (const instruction *it)
{
  for (unsigned i = 0; i < state.shapes.rows[it->reg]; i++)
    {
      void *tile = state.tiles[it->reg][i], *memory = it->base + i * it->index;
      bool loads = it->prefix == 3;
      memcpy (loads ? tile : memory, loads ? memory : tile,
              state.shapes.bytes[it->reg]);
    }
}

static void
emulate (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  instruction it = decode (registers);
  if (it.opcode == 0x49 && it.prefix == 0)
    {
      memset (&state, 0, sizeof state);
      if (it.has_memory)
        memcpy (&state.shapes, it.base + it.index, sizeof state.shapes);
    }
  else if (!is_permitted || state.shapes.palette != 1
           || !state.shapes.rows[it.reg])
    abort ();
  else if (it.opcode == 0x4b && it.prefix >= 2)
    move (&it);
  else if (it.opcode == 0x5e || (it.opcode == 0x5c && it.prefix == 2))
    multiply (&it);
  else
    __builtin_trap ();
  registers[REG_RIP] = (greg_t)it.end;
}

/* It runs ahead of libc's own start, so getenv would find nothing.  */
__attribute__ ((constructor)) static void
start (int count, char **arguments, char **environment)
{
  (void)count, (void)arguments;
  for (; *environment; environment++)
    {
      is_denied |= strcmp (*environment, "AMX_SIM=deny") == 0;
      is_wrong |= strcmp (*environment, "AMX_SIM=wrong") == 0;
    }
  struct sigaction action
      = { .sa_sigaction = emulate, .sa_flags = SA_SIGINFO };
  sigaction (SIGILL, &action, NULL);
  action.sa_sigaction = answer;
  sigaction (SIGSYS, &action, NULL);
  trap_requests ();
}

__attribute__ ((destructor)) static void
finish (void)
{
  if (is_permitted)
    fprintf (stderr, "AMX: %ld products\n", products);
}
