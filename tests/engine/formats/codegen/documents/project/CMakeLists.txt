# A user's project, which compiles its kernels itself. graph.cuh and graph.cu are exported from project.heddle.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(exported LANGUAGES CUDA)

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
add_executable(program main.cu kernels.cu graph.cu)
target_compile_options(program PRIVATE -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror)
