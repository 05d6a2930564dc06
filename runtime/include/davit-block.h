/* Davit: operations on a block, which is an array that one program works on.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.  Each is plain C with a fixed order
   of operations, so it gives the same bits on every device, and without the
   plugin.  The orders are chosen to suit vectors and a GPU's threads alike.

   The macros take elements of any arithmetic type, and evaluate each argument
   but a term once.  A block that is sorted or searched has fewer than 2^29
   elements.  */

#ifndef DAVIT_BLOCK_H
#define DAVIT_BLOCK_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

/* The sum of the COUNT elements of ARRAY, in the type that adding two gives.
   Partial sum K, of 128, starts at zero and takes elements K, K + 128 and so
   on.  Then sum K takes sum K + 64, for each K below 64; then K + 32, and so
   on down to K + 1.  */
#define davit_sum(array, count)                                               \
  __extension__({                                                             \
    __auto_type davit_x_ = (array);                                           \
    davit_sum_of (davit_at_, count, davit_x_[davit_at_]);                     \
  })

/* The same for the values of TERM, an expression without effects, as the new
   int64_t INDEX goes from 0 up to COUNT.  */
#define davit_sum_of(index, count, term)                                      \
  __extension__({                                                             \
    int64_t davit_n_ = (int64_t)(count);                                      \
    __typeof__ (DAVIT_TERM_ (index, 0, term) + 0) davit_sums_[128];           \
    int64_t davit_rows_ = davit_n_ / 128;                                     \
    DAVIT_FOR_ (davit_k_, 0, 128)                                             \
      {                                                                       \
        __typeof__ (*davit_sums_) davit_sum_ = 0;                             \
        DAVIT_FOR_ (davit_row_, 0, davit_rows_)                               \
          davit_sum_                                                          \
              += DAVIT_TERM_ (index, davit_row_ * 128 + davit_k_, term);      \
        davit_sums_[davit_k_] = davit_sum_;                                   \
      }                                                                       \
    DAVIT_FOR_ (davit_k_, 0, davit_n_ % 128)                                  \
      davit_sums_[davit_k_]                                                   \
          += DAVIT_TERM_ (index, davit_rows_ * 128 + davit_k_, term);         \
    DAVIT_HALVE_ (64);                                                        \
    DAVIT_HALVE_ (32);                                                        \
    DAVIT_HALVE_ (16);                                                        \
    DAVIT_HALVE_ (8);                                                         \
    DAVIT_HALVE_ (4);                                                         \
    DAVIT_HALVE_ (2);                                                         \
    davit_sums_[0] + davit_sums_[1];                                          \
  })

/* The first of the least, or of the greatest, of the COUNT elements of ARRAY.
   COUNT is at least 1.  A NaN is the result only if it comes first.  */
#define davit_min(array, count) DAVIT_EXTREME_ (array, count, <)
#define davit_max(array, count) DAVIT_EXTREME_ (array, count, >)

/* The same for the values of TERM, as for davit_sum_of.  */
#define davit_min_of(index, count, term)                                      \
  DAVIT_EXTREME_OF_ (index, count, term, <)
#define davit_max_of(index, count, term)                                      \
  DAVIT_EXTREME_OF_ (index, count, term, >)

/* Reduces TILE, whose ROWS of COLUMNS elements lie side by side, into the
   array TOTALS.  AXIS 0 leaves a total for each column, and 1 for each row.
   Each takes its elements in order, and must have at least one.  */
#define davit_sum_along(totals, tile, rows, columns, axis)                    \
  DAVIT_ALONG_ (totals, tile, rows, columns, axis, DAVIT_PLUS_)
#define davit_min_along(totals, tile, rows, columns, axis)                    \
  DAVIT_ALONG_ (totals, tile, rows, columns, axis, DAVIT_LESSER_)
#define davit_max_along(totals, tile, rows, columns, axis)                    \
  DAVIT_ALONG_ (totals, tile, rows, columns, axis, DAVIT_GREATER_)

/* Fills TILE, as above, from a matrix that starts at FROM and has STRIDE
   elements from row to row.  Only its first HEIGHT rows and WIDTH columns are
   read; elsewhere the tile gets OTHER.  */
#define davit_load(tile, rows, columns, from, stride, height, width, other)   \
  __extension__({                                                             \
    DAVIT_WINDOW_ (tile, rows, columns, from, stride, height, width);         \
    __typeof__ ((void)0, *davit_tile_) davit_other_ = (other);                \
    DAVIT_FOR_ (davit_i_, 0, davit_m_)                                        \
      DAVIT_FOR_ (davit_j_, 0, davit_n_)                                      \
        davit_tile_[davit_i_ * davit_n_ + davit_j_]                           \
            = davit_i_ < davit_height_ && davit_j_ < davit_width_             \
                  ? (__typeof__ (davit_other_))                               \
                      davit_x_[davit_i_ * davit_stride_ + davit_j_]           \
                  : davit_other_;                                             \
  })

/* Copies that part of TILE back, to the matrix at TO.  */
#define davit_store(tile, rows, columns, to, stride, height, width)           \
  __extension__({                                                             \
    DAVIT_WINDOW_ (tile, rows, columns, to, stride, height, width);           \
    DAVIT_FOR_ (davit_i_, 0, DAVIT_LESSER_ (davit_m_, davit_height_))         \
      DAVIT_FOR_ (davit_j_, 0, DAVIT_LESSER_ (davit_n_, davit_width_))        \
        davit_x_[davit_i_ * davit_stride_ + davit_j_]                         \
            = (__typeof__ (*davit_x_))                                        \
                davit_tile_[davit_i_ * davit_n_ + davit_j_];                  \
  })

/* Replaces each of the COUNT elements of ARRAY by the sum of it and all before
   it; or, for elements of any type, by what COMBINE (earlier, later) makes of
   them.  COMBINE is an associative function or macro.

   Each run of 32 elements is scanned from left to right; then the runs' last
   elements are; then each other element is combined with the last of the run
   before its own.  */
#define davit_scan(array, count) davit_scan_with (array, count, DAVIT_PLUS_)
#define davit_scan_with(array, count, combine)                                \
  __extension__({                                                             \
    DAVIT_BLOCK_ (array, count);                                              \
    int64_t davit_runs_ = (davit_n_ + 31) / 32;                               \
    DAVIT_FOR_ (davit_run_, 0, davit_runs_)                                   \
      DAVIT_FOR_ (davit_k_, 1, 32)                                            \
        DAVIT_SCAN_STEP_ (combine, davit_k_ - 1, davit_k_);                   \
    DAVIT_FOR_ (davit_run_, 1, davit_runs_)                                   \
      DAVIT_SCAN_STEP_ (combine, -1, 31);                                     \
    DAVIT_FOR_ (davit_run_, 1, davit_runs_)                                   \
      DAVIT_FOR_ (davit_k_, 0, 31)                                            \
        DAVIT_SCAN_STEP_ (combine, -1, davit_k_);                             \
  })

enum davit_direction
{
  DAVIT_ASCENDING,
  DAVIT_DESCENDING
};

/* Sorts the COUNT elements of ARRAY.  Equal ones keep their order, in either
   DIRECTION, and a NaN is greater than any number.  It needs room on the stack
   for two copies of the array and two ints an element.  */
#define davit_sort(array, count, direction)                                   \
  __extension__({                                                             \
    DAVIT_BLOCK_ (array, count);                                              \
    DAVIT_MERGE_SORT_ (direction);                                            \
    DAVIT_FOR_ (davit_k_, 0, davit_n_)                                        \
      davit_x_[davit_k_] = davit_keys_[davit_k_];                             \
  })

/* Leaves ARRAY alone, and fills the integer array ORDER with the indices of
   its elements as davit_sort would arrange them.  */
#define davit_argsort(order, array, count, direction)                         \
  __extension__({                                                             \
    __auto_type davit_into_ = (order);                                        \
    DAVIT_BLOCK_ (array, count);                                              \
    DAVIT_MERGE_SORT_ (direction);                                            \
    DAVIT_FOR_ (davit_k_, 0, davit_n_)                                        \
      davit_into_[davit_k_]                                                   \
          = (__typeof__ (*davit_into_))davit_order_[davit_k_];                \
  })

enum davit_side
{
  DAVIT_LEFT,
  DAVIT_RIGHT
};

/* How many of the COUNT ascending BOUNDARIES are less than VALUE; or, for the
   SIDE DAVIT_RIGHT, not greater.  A NaN is greater than them all.  The result
   is an int.  */
#define davit_bucketize(value, boundaries, count, side)                       \
  __extension__({ DAVIT_SEARCH_ (value, boundaries, count, side, davit_k_); })

/* The same for BOUNDARIES that ascend when they are taken in ORDER, an array
   of indices such as davit_argsort gives.  */
#define davit_bucketize_through(value, boundaries, order, count, side)        \
  __extension__({                                                             \
    __auto_type davit_order_ = (order);                                       \
    DAVIT_SEARCH_ (value, boundaries, count, side,                            \
                   davit_clamp_ ((int)davit_order_[davit_k_], davit_end_));   \
  })

/* Adds the product of A, which is M by K, and B, which is K by N, to C.  Each
   is a pointer to its first element and the number of elements from one row to
   the next.  An element of C takes its K products in order, each made in the
   type of C.  C does not overlap A or B.  */
#define davit_dot(c, c_stride, a, a_stride, b, b_stride, m, n, k)             \
  DAVIT_DOT_ (c, c_stride, a, a_stride, b, b_stride, 1, m, n, k)

/* The same with the transpose of B, which is then N by K.  */
#define davit_dot_transposed(c, c_stride, a, a_stride, b, b_stride, m, n, k)  \
  DAVIT_DOT_ (c, c_stride, a, a_stride, b, 1, b_stride, m, n, k)

/* 32 random bits that depend only on SEED and OFFSET: the first word of
   Philox-4x32-10, with SEED as its key and OFFSET as the low half of its
   counter.  */
DAVIT_INLINE_ uint32_t
davit_random (uint64_t seed, uint64_t offset)
{
  uint32_t a = (uint32_t)offset, b = (uint32_t)(offset >> 32), c = 0, d = 0;
  uint32_t low_key = (uint32_t)seed, high_key = (uint32_t)(seed >> 32);
  int step;
#pragma GCC unroll 10
  for (step = 0; step < 10; step++)
    {
      uint64_t first = (uint64_t)a * 0xd2511f53u;
      uint64_t second = (uint64_t)c * 0xcd9e8d57u;
      a = (uint32_t)(second >> 32) ^ b ^ low_key;
      b = (uint32_t)second;
      c = (uint32_t)(first >> 32) ^ d ^ high_key;
      d = (uint32_t)first;
      low_key += 0x9e3779b9u;
      high_key += 0xbb67ae85u;
    }
  return a;
}

/* The top 24 of those bits, as a number from 0 up to but not including 1.  */
DAVIT_INLINE_ float
davit_random_uniform (uint64_t seed, uint64_t offset)
{
  return (float)(int32_t)(davit_random (seed, offset) >> 8) / (1 << 24);
}

/* The rest is how these work.  */

#define DAVIT_FOR_(counter, lower, upper)                                     \
  for (int64_t counter = (lower); counter < (upper); counter++)

#define DAVIT_BLOCK_(array, count)                                            \
  __auto_type davit_x_ = (array);                                             \
  int64_t davit_n_ = (int64_t)(count)

#define DAVIT_HALVE_(half)                                                    \
  DAVIT_FOR_ (davit_k_, 0, half)                                              \
  davit_sums_[davit_k_] += davit_sums_[davit_k_ + (half)]

#define DAVIT_TERM_(index, at, term)                                          \
  __extension__({                                                             \
    int64_t index __attribute__ ((__unused__)) = (at);                        \
    (term);                                                                   \
  })

#define DAVIT_EXTREME_(array, count, beats)                                   \
  __extension__({                                                             \
    __auto_type davit_x_ = (array);                                           \
    DAVIT_EXTREME_OF_ (davit_at_, count, davit_x_[davit_at_], beats);         \
  })

#define DAVIT_EXTREME_OF_(index, count, term, beats)                          \
  __extension__({                                                             \
    int64_t davit_n_ = (int64_t)(count);                                      \
    __auto_type davit_best_ = DAVIT_TERM_ (index, 0, term);                   \
    DAVIT_FOR_ (davit_k_, 0, davit_n_)                                        \
      {                                                                       \
        __auto_type davit_term_ = DAVIT_TERM_ (index, davit_k_, term);        \
        if (davit_term_ beats davit_best_)                                    \
          davit_best_ = davit_term_;                                          \
      }                                                                       \
    davit_best_;                                                              \
  })

#define DAVIT_ALONG_(totals, tile, rows, columns, axis, combine)              \
  __extension__({                                                             \
    __auto_type davit_into_ = (totals);                                       \
    __auto_type davit_x_ = (tile);                                            \
    int64_t davit_m_ = (rows), davit_n_ = (columns), davit_axis_ = (axis);    \
    int64_t davit_step_ = davit_axis_ ? 1 : davit_n_,                         \
            davit_start_ = davit_axis_ ? davit_n_ : 1;                        \
    DAVIT_FOR_ (davit_i_, 0, davit_axis_ ? davit_m_ : davit_n_)               \
      {                                                                       \
        __typeof__ (*davit_into_) davit_total_                                \
            = davit_x_[davit_i_ * davit_start_];                              \
        DAVIT_FOR_ (davit_k_, 1, davit_axis_ ? davit_n_ : davit_m_)           \
          davit_total_ = combine (                                            \
              davit_total_,                                                   \
              davit_x_[davit_i_ * davit_start_ + davit_k_ * davit_step_]);    \
        davit_into_[davit_i_] = davit_total_;                                 \
      }                                                                       \
  })

#define DAVIT_WINDOW_(tile, rows, columns, matrix, stride, height, width)     \
  __auto_type davit_tile_ = (tile);                                           \
  __auto_type davit_x_ = (matrix);                                            \
  int64_t davit_m_ = (rows), davit_n_ = (columns), davit_stride_ = (stride);  \
  int64_t davit_height_ = (height), davit_width_ = (width)

#define DAVIT_DOT_(c, c_stride, a, a_stride, b, down, across, m, n, k)        \
  __extension__({                                                             \
    __auto_type davit_c_ = (c);                                               \
    __auto_type davit_a_ = (a);                                               \
    __auto_type davit_b_ = (b);                                               \
    int64_t davit_c_stride_ = (c_stride), davit_a_stride_ = (a_stride);       \
    int64_t davit_down_ = (down), davit_across_ = (across);                   \
    int64_t davit_m_ = (m), davit_n_ = (n), davit_depth_ = (k);               \
    typedef __typeof__ (*davit_c_) davit_type_;                               \
    DAVIT_FOR_ (davit_i_, 0, davit_m_)                                        \
      DAVIT_FOR_ (davit_j_, 0, davit_n_)                                      \
        {                                                                     \
          davit_type_ davit_sum_                                              \
              = davit_c_[davit_i_ * davit_c_stride_ + davit_j_];              \
          DAVIT_FOR_ (davit_k_, 0, davit_depth_)                              \
            davit_sum_                                                        \
                += (davit_type_)                                              \
                       davit_a_[davit_i_ * davit_a_stride_ + davit_k_]        \
                   * (davit_type_)davit_b_[davit_k_ * davit_down_             \
                                           + davit_j_ * davit_across_];       \
          davit_c_[davit_i_ * davit_c_stride_ + davit_j_] = davit_sum_;       \
        }                                                                     \
  })

#define DAVIT_LESSER_(earlier, later)                                         \
  ((later) < (earlier) ? (later) : (earlier))
#define DAVIT_GREATER_(earlier, later)                                        \
  ((later) > (earlier) ? (later) : (earlier))
#define DAVIT_PLUS_(earlier, later) ((earlier) + (later))

/* Combines element FROM of the current run into element TO.  */
#define DAVIT_SCAN_STEP_(combine, from, to)                                   \
  if (davit_run_ * 32 + (to) < davit_n_)                                      \
  davit_x_[davit_run_ * 32 + (to)] = combine (                                \
      davit_x_[davit_run_ * 32 + (from)], davit_x_[davit_run_ * 32 + (to)])

/* Whether A is less than B, with a NaN greater than any number.  */
#define DAVIT_IS_NAN_(value)                                                  \
  DAVIT_IF_FLOAT_ (                                                           \
      value, !!__builtin_isnan (DAVIT_IF_FLOAT_ (value, value, 0.0)), 0)
#define DAVIT_LESS_(a, b)                                                     \
  (((a) < (b)) | (DAVIT_IS_NAN_ (b) > DAVIT_IS_NAN_ (a)))

/* Sorts a copy of the block into davit_keys_, and its indices into
   davit_order_, by merging runs of 1, 2, 4 and so on.  Each place of a merged
   run finds its own element, so the places can be filled side by side.  */
#define DAVIT_MERGE_SORT_(direction)                                          \
  int davit_falls_ = (direction) == DAVIT_DESCENDING;                         \
  int davit_end_ = (int)davit_n_,                                             \
      davit_room_ = davit_end_ > 0 ? davit_end_ : 1;                          \
  int davit_order_[davit_room_], davit_new_order_[davit_room_];               \
  __typeof__ ((void)0, *davit_x_) davit_keys_[davit_room_],                   \
      davit_new_keys_[davit_room_];                                           \
  DAVIT_FOR_ (davit_k_, 0, davit_end_)                                        \
    davit_keys_[davit_k_] = davit_x_[davit_k_],                               \
    davit_order_[davit_k_] = (int)davit_k_;                                   \
  for (int davit_level_ = 0; 1 << davit_level_ < davit_end_; davit_level_++)  \
    {                                                                         \
      DAVIT_FOR_ (davit_k_, 0, davit_end_)                                    \
        {                                                                     \
          int davit_from_ = DAVIT_SOURCE_ ((int)davit_k_);                    \
          davit_new_keys_[davit_k_] = davit_keys_[davit_from_];               \
          davit_new_order_[davit_k_] = davit_order_[davit_from_];             \
        }                                                                     \
      DAVIT_FOR_ (davit_k_, 0, davit_end_)                                    \
        {                                                                     \
          davit_keys_[davit_k_] = davit_new_keys_[davit_k_];                  \
          davit_order_[davit_k_] = davit_new_order_[davit_k_];                \
        }                                                                     \
    }                                                                         \
  (void)0

/* Where the element that belongs at PLACE is now.  A search finds how far the
   first run has got by then, which is davit_at_; the second has got to
   davit_sum_ less that.  */
#define DAVIT_SOURCE_(place)                                                  \
  __extension__({                                                             \
    int davit_width_ = 1 << davit_level_;                                     \
    int davit_at_ = (place) & -2 * davit_width_;                              \
    int davit_middle_ = davit_at_ + davit_width_;                             \
    int davit_sum_ = (place) + davit_middle_;                                 \
    for (int davit_bit_ = 0; davit_bit_ <= davit_level_; davit_bit_++)        \
      {                                                                       \
        int davit_next_ = davit_at_ + (davit_width_ >> davit_bit_);           \
        if (davit_next_ <= (place)                                            \
            && DAVIT_FIRST_GOES_ (davit_next_ - 1, davit_sum_ - davit_next_)) \
          davit_at_ = davit_next_;                                            \
      }                                                                       \
    DAVIT_FIRST_GOES_ (davit_at_, davit_sum_ - davit_at_)                     \
    ? davit_at_ : davit_sum_ - davit_at_;                                     \
  })

/* Whether the element at place FIRST of the first run comes before the one at
   place SECOND of the second.  Either may lie past the end of its run.  */
#define DAVIT_FIRST_GOES_(first, second)                                      \
  ((first) < davit_middle_                                                    \
   && ((second) >= davit_middle_ + davit_width_ || (second) >= davit_end_     \
       || !(davit_falls_                                                      \
                ? DAVIT_LESS_ (davit_keys_[first], davit_keys_[second])       \
                : DAVIT_LESS_ (davit_keys_[second], davit_keys_[first]))))

/* A binary search that takes as many steps for any VALUE.  INDEX says where
   boundary number davit_k_ is.  Both are clamped, so that what is read can be
   bounded in advance.  */
#define DAVIT_SEARCH_(value, boundaries, count, side, index)                  \
  __auto_type davit_value_ = (value);                                         \
  DAVIT_BLOCK_ (boundaries, count);                                           \
  int davit_right_ = (side) == DAVIT_RIGHT, davit_end_ = (int)davit_n_;       \
  int davit_bits_                                                             \
      = davit_end_ > 0 ? 32 - __builtin_clz ((unsigned)davit_end_) : 0;       \
  int davit_below_ = 0;                                                       \
  for (int davit_bit_ = davit_bits_ - 1; davit_bit_ >= 0; davit_bit_--)       \
    {                                                                         \
      int davit_k_                                                            \
          = davit_clamp_ (davit_below_ + (1 << davit_bit_) - 1, davit_end_);  \
      __auto_type davit_edge_ = davit_x_[index];                              \
      if (davit_right_ ? !(davit_value_ < davit_edge_)                        \
                       : !(davit_value_ <= davit_edge_))                      \
        davit_below_ = davit_k_ + 1;                                          \
    }                                                                         \
  davit_below_

/* The nearest to INDEX that is at least 0 and less than END.  */
DAVIT_INLINE_ int
davit_clamp_ (int index, int end)
{
  index = index < end - 1 ? index : end - 1;
  return index > 0 ? index : 0;
}

#endif
