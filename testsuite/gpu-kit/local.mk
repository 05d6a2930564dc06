CLEAN_FOLDERS += gpu-kit gpu-kit.parts

.PHONY: gpu-kit check-gpu-kit
gpu-kit: all cuda-sim make-nests$(EXEEXT) ptx-cases$(EXEEXT)
	@$(srcdir)/testsuite/gpu-kit/pack $(PARTS)

check-gpu-kit: gpu-kit
	LD_LIBRARY_PATH=$(abs_builddir)/testsuite/cuda-sim gpu-kit/run --tiny \
	  --repeat 0 --limit 600 --seconds 36000 --output testsuite/work/gpu-kit \
	  --columns cpu,resident,host,auto,cuda $(RUNFLAGS)
