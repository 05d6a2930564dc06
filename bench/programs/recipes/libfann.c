/* Trains a network with two hidden layers, tests it and saves it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <err.h>
#include <fann.h>
#include <stdio.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  if (argc != 4)
    errx (2, "give the training data, the test data and the network's file");
  struct fann_train_data *training = fann_read_train_from_file (argv[1]);
  struct fann_train_data *test = fann_read_train_from_file (argv[2]);
  if (!training || !test)
    return 1;

  struct fann *network = fann_create_standard (4, training->num_input, 128, 64,
                                               training->num_output);
  /* The library has seeded itself from /dev/urandom.  */
  srandom (1);
  fann_randomize_weights (network, -0.1f, 0.1f);
  fann_set_activation_function_hidden (network, FANN_SIGMOID_SYMMETRIC);
  for (int epoch = 0; epoch < 50; epoch++)
    printf ("%a\n", fann_train_epoch (network, training));
  printf ("%a\n", fann_test_data (network, test));
  return fann_save (network, argv[3]) != 0;
}
