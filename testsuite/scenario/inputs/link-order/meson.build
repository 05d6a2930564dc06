project('link-order', 'c')
scale = shared_library('scale', 'scale.c', dependencies: dependency('davit'))
executable('app', 'main.c', link_with: scale)
