# What a launch costs follows its size, on a mocked machine with 256 CPUs.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

[ -z "${INSTRUMENTED:-}" ] || skip "the model of caches takes a sanitizer's place"
unset DAVIT_THREADS OMP_NUM_THREADS
flags=(-O1 -D_GNU_SOURCE -pthread -I"$SOURCE/runtime" -I"$SOURCE/runtime/include")
plain_cc "${flags[@]}" -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 \
  -c "$SOURCE"/runtime/lib/{ambient,pool,seats,workers}.c
for name in for_each_line getppid now number_after sched_getaffinity sched_getcpu \
  sched_setaffinity sleep_while start_thread sysconf wake_all; do
  flags+=("-Wl,--wrap=$name")
done
plain_cc "${flags[@]}" ./*.o "$INPUTS"/machine/*.c -o launches \
  "$SOURCE"/runtime/lib/{cgroup,cores,cpus,homes,intercept,ranks,signals,system}.c

for case in starts_what_it_needs wakes_what_it_needs shares_few_lines \
  spins_while_it_pays keeps_its_parts helps_the_slow runs_each_chunk_once \
  keeps_out_of_the_way does_a_rare_trifle_alone; do
  check "the pool ${case//_/ }" ./launches $case
done
for case in has_siblings_far_apart has_four_siblings_in_a_row has_no_siblings; do
  check "cores come first on a machine that ${case//_/ }" ./launches $case
done
check "workers have the CPUs of a process that OpenMP has bound" \
  ./launches is_bound_by_openmp
check "ranks divide their job's CPUs" ./launches is_one_of_four_ranks
