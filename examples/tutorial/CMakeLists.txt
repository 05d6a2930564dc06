cmake_minimum_required(VERSION 3.15)
project(denoise C)
add_executable(denoise denoise.c)

find_package(Davit 0.1)
if(Davit_FOUND)
  davit_enable(denoise KERNELS smooth)
endif()
