# Builds a model with every operator, traces one run of it, and builds it again
# with only what that run used.
# SPDX-License-Identifier: GPL-3.0-or-later

CFLAGS = -O2 -Wall -Wextra
DAVIT_CFLAGS = $(shell pkg-config --cflags davit)
DAVIT_LIBS = $(shell pkg-config --libs davit)

sources = elementwise.c layers.c matrix.c model.c reduce.c
build = $(CC) $(CFLAGS) $(DAVIT_CFLAGS) $(filter %.c,$^) -o $@ $(DAVIT_LIBS)

all: model-full model-small
	size $^

model-full: $(sources) tensor.h dispatch.h
	$(build)

model-traced: $(sources) tensor.h dispatch.h
	$(build) -fplugin-arg-davit-trace

selected.yaml: model-traced
	rm -f $@
	DAVIT_TRACE=$@ ./model-traced > /dev/null

model-small: $(sources) tensor.h dispatch.h selected.yaml
	$(build) -fplugin-arg-davit-select=selected.yaml

clean:
	rm -f model-full model-traced model-small selected.yaml

.PHONY: all clean
.DELETE_ON_ERROR:
