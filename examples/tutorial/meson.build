project('denoise', 'c')

davit = dependency('davit', required: false)
executable('denoise', 'denoise.c',
  dependencies: davit,
  c_args: davit.found() ? ['-fplugin-arg-davit-kernels=smooth'] : [])
