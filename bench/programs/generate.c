/* Makes the inputs of the programs' jobs, from a fixed seed.
   SPDX-License-Identifier: GPL-3.0-or-later

   Noise alone would give a compressor or a learner nothing to find, so each
   kind of input has some of the structure of the real thing.  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double
uniform (void)
{
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (double)(state >> 11) * 0x1p-53;
}

static int
below (int limit)
{
  return (int)(uniform () * limit);
}

/* Near enough to a normal distribution, with a deviation of 1.  */
static double
normal (void)
{
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += uniform ();
  return 2 * sum - 3;
}

/* Writes one of 30,000 words, by Zipf's law.  */
static void
put_word (void)
{
  static const char letters[] = "eeettaaooiinnsshrrdlcumwfgypbvkx";
  unsigned rank = (unsigned)pow (30000, uniform ());
  int length = 2 + (int)log2 (rank) / 2;
  for (int i = 0; i < length; i++)
    {
      rank = rank * 2654435761u + 1;
      putchar (letters[rank >> 27]);
    }
}

static void
put_sentence (int words)
{
  for (int i = 0; i < words; i++)
    {
      put_word ();
      putchar (i + 1 < words ? ' ' : '.');
    }
}

static void
text (int lines, int words)
{
  for (int i = 0; i < lines; i++)
    {
      put_sentence (1 + below (2 * words));
      putchar ('\n');
    }
}

static void
xml (int records, int words)
{
  puts ("<?xml version=\"1.0\"?>\n<log xmlns:m=\"urn:meta\">");
  for (int i = 0; i < records; i++)
    {
      printf ("<entry id=\"%d\" m:tag=\"", i);
      put_word ();
      printf ("\"><title>");
      put_sentence (3);
      printf (" &amp; &#233;</title>\n  <body>");
      put_sentence (1 + below (2 * words));
      puts ("</body></entry>");
    }
  puts ("</log>");
}

static void
put_little_endian (unsigned value, int bytes)
{
  for (int i = 0; i < bytes; i++)
    putchar ((int)(value >> 8 * i & 0xff));
}

static void
put_wav_header (unsigned rate, unsigned channels, unsigned frames)
{
  unsigned frame_bytes = 2 * channels, pcm = 1;
  printf ("RIFF");
  put_little_endian (36 + frames * frame_bytes, 4);
  printf ("WAVEfmt ");
  put_little_endian (16, 4);
  put_little_endian (pcm, 2);
  put_little_endian (channels, 2);
  put_little_endian (rate, 4);
  put_little_endian (rate * frame_bytes, 4);
  put_little_endian (frame_bytes, 2);
  put_little_endian (16, 2);
  printf ("data");
  put_little_endian (frames * frame_bytes, 4);
}

/* Plucked notes over a hiss, as 16-bit WAV at 44.1 kHz.  */
static void
music (int seconds, int channels)
{
  enum
  {
    RATE = 44100,
    NOTE = RATE / 4
  };
  double step = 0;
  put_wav_header (RATE, channels, seconds * RATE);
  for (int i = 0; i < seconds * RATE; i++)
    {
      if (i % NOTE == 0)
        step = 2 * M_PI * 110 * exp2 (below (36) / 12.0) / RATE;
      double phase = step * (i % NOTE),
             loudness = 1 - (i % NOTE) / (1.0 * NOTE);
      double tone = loudness * sin (phase + 2 * loudness * sin (3 * phase));
      for (int channel = 0; channel < channels; channel++)
        put_little_endian (
            (int)(16000 * tone / (channel + 1) + 100 * normal ()), 2);
    }
}

/* Gradients, edges and grain, as PPM.  */
static void
photo (int width, int height)
{
  printf ("P6\n%d %d\n255\n", width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        double u = 9.0 * x / width, v = 7.0 * y / height;
        double field = sin (u + 2 * sin (v)) + cos (v * u / 3);
        for (int band = 0; band < 3; band++)
          putchar ((int)(128 + 70 * sin (floor (4 * field) * (band + 1))
                         + 15 * field * (band - 1) + 3 * normal ()));
      }
}

/* Proteins that descend from one, as a FASTA alignment.  */
static void
proteins (int count, int length)
{
  static const char acids[] = "ACDEFGHIKLMNPQRSTVWY";
  char (*family)[length] = calloc (count, length);
  if (!family)
    abort ();
  for (int i = 0; i < count; i++)
    {
      int parent = below (i);
      for (int site = 0; site < length; site++)
        if (i == 0 || uniform () < 0.02 * (1 + site % 8))
          family[i][site] = acids[below (20)];
        else
          family[i][site] = family[parent][site];
      printf (">p%d\n%.*s\n", i, length, family[i]);
    }
  free (family);
}

/* Ten classes that overlap, in the sparse format of SVM-light.  */
static void
examples (int count, int features)
{
  for (int i = 0; i < count; i++)
    {
      int label = 1 + below (10);
      printf ("%d", label);
      for (int feature = 1; feature <= features; feature++)
        if (uniform () < 0.5)
          printf (" %d:%.3f", feature,
                  0.4 * sin (label * feature * feature) + normal ());
      putchar ('\n');
    }
}

static const struct
{
  const char *name, *sizes;
  void (*write) (int, int);
} kinds[] = {
  { "text", "LINES WORDS", text },
  { "xml", "RECORDS WORDS", xml },
  { "music", "SECONDS CHANNELS", music },
  { "photo", "WIDTH HEIGHT", photo },
  { "proteins", "COUNT LENGTH", proteins },
  { "examples", "COUNT FEATURES", examples },
};

int
main (int argc, char **argv)
{
  const size_t count = sizeof kinds / sizeof *kinds;
  int first = argc == 4 ? (int)strtol (argv[2], NULL, 10) : 0;
  int second = argc == 4 ? (int)strtol (argv[3], NULL, 10) : 0;
  for (size_t i = 0; i < count && first > 0 && second > 0; i++)
    if (!strcmp (argv[1], kinds[i].name))
      {
        kinds[i].write (first, second);
        return fclose (stdout) != 0;
      }
  for (size_t i = 0; i < count; i++)
    fprintf (stderr, "Usage: generate %s %s\n", kinds[i].name, kinds[i].sizes);
  return 2;
}
