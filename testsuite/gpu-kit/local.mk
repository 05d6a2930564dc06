CLEAN_FOLDERS += gpu-kit gpu-kit.parts

.PHONY: gpu-kit
gpu-kit: all cuda-sim make-nests$(EXEEXT)
	@$(srcdir)/testsuite/gpu-kit/pack $(PARTS)
