/* Taking down the arguments of a call of any type, and making it later.
   SPDX-License-Identifier: MIT

   Neither function needs to know the type.  The program's compiler has put
   each argument where the callee will look for it, so it is enough to copy all
   such places.  */

#include "lib/graph/replay.h"

_Static_assert(offsetof (struct registers, integers) == 128
                   && sizeof (struct registers) == 192,
               "the code below has this layout");

#define FUNCTION(name, body)                                                  \
  __asm__(".pushsection .text\n"                                              \
          ".balign 16\n"                                                      \
          ".globl " #name "\n"                                                \
          ".hidden " #name "\n"                                               \
          ".type " #name ", %function\n" #name ":\n"                          \
          ".cfi_startproc\n" body ".cfi_endproc\n"                            \
          ".size " #name ", . - " #name "\n"                                  \
          ".popsection")

#if defined __x86_64__

#define ENTER                                                                 \
  "endbr64\n"                                                                 \
  "push %rbp\n"                                                               \
  ".cfi_def_cfa_offset 16\n"                                                  \
  ".cfi_offset %rbp, -16\n"                                                   \
  "mov %rsp, %rbp\n"                                                          \
  ".cfi_def_cfa_register %rbp\n"

#define LEAVE                                                                 \
  "leave\n"                                                                   \
  ".cfi_def_cfa %rsp, 8\n"                                                    \
  "ret\n"

FUNCTION (record_call, ENTER "sub $192, %rsp\n"
                             ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
                             "movups %xmm\\n, 16 * \\n(%rsp)\n"
                             ".endr\n"
                             "mov %rdi, 128(%rsp)\n"
                             "mov %rsi, 136(%rsp)\n"
                             "mov %rdx, 144(%rsp)\n"
                             "mov %rcx, 152(%rsp)\n"
                             "mov %r8, 160(%rsp)\n"
                             "mov %r9, 168(%rsp)\n"
                             "mov %rsp, %rdi\n"
                             "lea 16(%rbp), %rsi\n"
                             "call call_was_recorded\n" LEAVE);

/* A variadic function is told in %al how many vectors there may be.  */
FUNCTION (replay_call, ENTER "mov %rdi, %r11\n"
                             "mov %rsi, %r10\n"
                             "1: jrcxz 2f\n"
                             "pushq -8(%rdx, %rcx)\n"
                             "sub $8, %rcx\n"
                             "jmp 1b\n"
                             "2:\n"
                             ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
                             "movups 16 * \\n(%r10), %xmm\\n\n"
                             ".endr\n"
                             "mov 128(%r10), %rdi\n"
                             "mov 136(%r10), %rsi\n"
                             "mov 144(%r10), %rdx\n"
                             "mov 152(%r10), %rcx\n"
                             "mov 160(%r10), %r8\n"
                             "mov 168(%r10), %r9\n"
                             "mov $8, %eax\n"
                             "call *%r11\n" LEAVE);

#elif defined __aarch64__

/* The hint is `bti c'.  */
#define ENTER                                                                 \
  "hint 34\n"                                                                 \
  "stp x29, x30, [sp, -16]!\n"                                                \
  ".cfi_def_cfa_offset 16\n"                                                  \
  ".cfi_offset x29, -16\n"                                                    \
  ".cfi_offset x30, -8\n"                                                     \
  "mov x29, sp\n"                                                             \
  ".cfi_def_cfa_register x29\n"

#define LEAVE                                                                 \
  "mov sp, x29\n"                                                             \
  "ldp x29, x30, [sp], 16\n"                                                  \
  ".cfi_def_cfa sp, 0\n"                                                      \
  ".cfi_restore x29\n"                                                        \
  ".cfi_restore x30\n"                                                        \
  "ret\n"

#define MOVE_REGISTERS(op, base)                                              \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" op " q\\n, [" base ", 16 * \\n]\n" op    \
  " x\\n, [" base ", 128 + 8 * \\n]\n"                                        \
  ".endr\n"

#define SAVE MOVE_REGISTERS ("str", "sp")
#define RESTORE MOVE_REGISTERS ("ldr", "x9")

FUNCTION (record_call, ENTER "sub sp, sp, 192\n" SAVE "mov x0, sp\n"
                             "add x1, x29, 16\n"
                             "bl call_was_recorded\n" LEAVE);

FUNCTION (replay_call, ENTER "mov x16, x0\n"
                             "mov x9, x1\n"
                             "1: cbz x3, 2f\n"
                             "sub x3, x3, 16\n"
                             "ldr q0, [x2, x3]\n"
                             "str q0, [sp, -16]!\n"
                             "b 1b\n"
                             "2:\n" RESTORE "blr x16\n" LEAVE);

#endif
