/* A misused attribute gets an error at its line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */

int variable __attribute__ ((davit_kernel)); /* { dg-error "applies only to functions" } */

__attribute__ ((davit_kernel ("fast"))) void unknown (void); /* { dg-error "has no option .fast." } */
__attribute__ ((davit_kernel (1))) void number (void); /* { dg-error "has no option 1" } */
__attribute__ ((davit_kernel (missing))) void undeclared (void); /* { dg-error "undeclared|has no option" } */
[[davit::kernel (L"cpu")]] void wide (void); /* { dg-error "has no option" } */
[[davit::kernel ("cpu", "cuda")]] void both (void) {} /* { dg-error "cannot be both" } */

__attribute__ ((davit_constexpr)) void none (int n); /* { dg-error "wrong number of arguments" } */
__attribute__ ((davit_constexpr (0))) void zeroth (int n); /* { dg-error "counted from 1" } */
__attribute__ ((davit_dynamic (1.5))) void fraction (int n); /* { dg-error "counted from 1" } */
__attribute__ ((davit_constexpr (2))) void second (int n) {} /* { dg-error "has no parameter 2" } */
__attribute__ ((davit_dynamic ("m"))) void misnamed (int n) {} /* { dg-error "has no parameter .m." } */
__attribute__ ((davit_constexpr ("p"))) void pointer (int *p) {} /* { dg-error "is not a number" } */
[[davit::constexpr (1), davit::dynamic ("n")]] void torn (int n) {} /* { dg-error "cannot be both" } */

__attribute__ ((davit_range ("n", 1))) void one_bound (int n); /* { dg-error "wrong number of arguments" } */
__attribute__ ((davit_range ("n", 5, 4))) void empty (int n); /* { dg-error "is empty: 5 is above 4" } */
__attribute__ ((davit_range ("n", 0, 1e3))) void inexact (int n); /* { dg-error "integer constants" } */
__attribute__ ((davit_range ("n", 0, -1ul))) void huge (int n); /* { dg-error "integer constants" } */
__attribute__ ((davit_range ("x", 0, 1))) void real (float x) {} /* { dg-error "is not an integer" } */
