/* C-like functions among the C++ that g++ meets.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <davit.h>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

DAVIT_KERNEL DAVIT_CONSTEXPR ("taps") void like_c (int n, int taps, float *y,
                                                   const float *x)
{
  for (int i = 0; i < n - taps; i++)
    for (int k = 0; k < taps; k++)
      y[i] += std::sqrt (x[i + k]);
}

namespace space
{
[[davit::kernel]] void
on_vectors (std::vector<float> &y, const std::vector<float> &x, const float &a)
{
  for (std::size_t i = 0; i < y.size (); i++)
    y[i] += a * std::max (x[i], 3.0f);
}
}

template <class T>
DAVIT_KERNEL DAVIT_RANGE ("n", 0, 1000000) T total (int n, const T *x)
{
  T sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

struct grid
{
  std::vector<int> cells;
  int scale;
  DAVIT_KERNEL
  grid (int n) : cells (n), scale (3)
  {
    for (int i = 0; i < n; i++)
      cells[i] = i % 17;
  }
  DAVIT_KERNEL DAVIT_CONSTEXPR (2) void grow (int by)
  {
    for (int &c : cells)
      c = c * scale + by;
  }
  virtual int
  at (int i) const
  {
    return cells[i];
  }
  virtual ~grid () {}
};

DAVIT_KERNEL void
with_lambda (int n, float *y)
{
  auto f = [&] (int i) { return y[i] * n; };
  for (int i = 0; i < n; i++)
    y[i] = f (i);
}

DAVIT_KERNEL void
throws (int n, float *y)
{
  std::string s = "a very long string that is on the heap";
  for (int i = 0; i < n; i++)
    {
      if (i == 77)
        throw std::runtime_error (s);
      y[i] = 1;
    }
}

DAVIT_KERNEL void
checked (int n, std::vector<float> &y)
{
  for (int i = 0; i < n; i++)
    y.at (i) = 2;
}

DAVIT_KERNEL int
virtual_call (int n, const grid &g)
{
  int s = 0;
  for (int i = 0; i < n; i++)
    s += g.at (i);
  return s;
}

DAVIT_KERNEL std::vector<double>
returned (int n)
{
  std::vector<double> r (n);
  for (int i = 0; i < n; i++)
    r[i] = i * .5;
  return r;
}

DAVIT_KERNEL std::array<int, 1000>
by_value (int n)
{
  std::array<int, 1000> r;
  for (int i = 0; i < 1000; i++)
    r[i] = i * n;
  return r;
}

DAVIT_KERNEL void
complex_square (int n, std::complex<float> *z)
{
  for (int i = 0; i < n; i++)
    z[i] = z[i] * z[i] + std::complex<float> (i, 1);
}

DAVIT_KERNEL void
algorithm (std::vector<float> &y)
{
  std::transform (y.begin (), y.end (), y.begin (),
                  [] (float v) { return v / 3; });
}

int
main ()
{
  int n = 10000;
  std::vector<float> x (n), y (n);
  std::iota (x.begin (), x.end (), 0);
  like_c (n, 3, y.data (), x.data ());
  space::on_vectors (y, x, 2);
  with_lambda (n, y.data ());
  grid g (n);
  g.grow (2);
  try
    {
      throws (n, y.data ());
    }
  catch (std::exception &e)
    {
      puts (e.what ());
    }
  try
    {
      checked (n, x);
      checked (n + 1, x);
    }
  catch (std::exception &e)
    {
      puts ("range");
    }
  std::vector<std::complex<float>> z (n);
  complex_square (n, z.data ());
  algorithm (y);
  std::map<int, int> m;
  for (int i = 0; i < 100; i++)
    m[i * 7 % 31] += i;
  std::sort (y.begin (), y.end ());
  printf ("%d %a %d %a %d %a %d\n", total (n, g.cells.data ()),
          total (n, y.data ()), virtual_call (n, g), returned (n)[999],
          by_value (3)[500], z[99].real (), m[3]);
}
