#include "library.h"

#include <stdio.h>

#define OPERATOR(function, value, ...)                                        \
  DAVIT_OPERATOR (__VA_ARGS__) int function (int dtype)                       \
  {                                                                           \
    (void)dtype;                                                              \
    return value;                                                             \
  }

OPERATOR (eye, 1, "eye")
OPERATOR (eye_m, 2, "eye.m")
OPERATOR (eye_m_out, 3, "eye.m_out")
OPERATOR (backward, 4, "nn::backward", "training")
OPERATOR (keyed_default, 5, "nn::keyed")
OPERATOR (keyed_float, 6, "nn::keyed", "key=v1/6;0,1")
OPERATOR (keyed_double, 7, "nn::keyed", "key=v1/7;0,1")
OPERATOR (strict_float, 8, "nn::strict", "key=v1/6;0")
OPERATOR (near_callee, 9, "nn::near")
OPERATOR (calls_near, near_callee (dtype) + 1, "nn::calls_near")
OPERATOR (odd_name, 11, "odd: \"name\" \\ #1")

__attribute__ ((noinline)) static int
by_way_of (int dtype)
{
  return far_away (dtype);
}

OPERATOR (calls_far, by_way_of (dtype) + 1, "nn::calls_far")

static int private_table[64];

DAVIT_KERNEL __attribute__ ((noinline)) static void
private_kernel (int n, int *table)
{
  for (int i = 0; i < n; i++)
    table[i] = 3 * i;
}

DAVIT_OPERATOR ("nn::private")
static int
private_operator (int dtype)
{
  private_kernel (60 + dtype % 2, private_table);
  return private_table[dtype % 2 + 10]
         + (dtype < 0 ? puts ("private text") : 0);
}

__attribute__ ((noinline)) static int
float_arm (int dtype)
{
  return 10 * dtype;
}

__attribute__ ((noinline)) static int
double_arm (int dtype)
{
  return 100 * dtype;
}

__attribute__ ((noinline)) static int
feature_arm (int dtype)
{
  return 1000 * dtype;
}

DAVIT_OPERATOR ("nn::typed")
int
typed (int dtype)
{
  switch (dtype)
    {
    case 6:
      return davit_dtype_selected ("typed", "Float") ? float_arm (dtype) : -1;
    case 7:
      if (!davit_dtype_selected ("typed", "Double"))
        break;
      return double_arm (dtype);
    }
  const _Bool is_fancy = dtype == 8 && davit_feature_selected ("fancy");
  return is_fancy ? feature_arm (dtype) : -1;
}

static int
class_method (int dtype)
{
  return 40 + dtype;
}

DAVIT_CLASS ("nn.Thing") operator_type *const thing = class_method;
