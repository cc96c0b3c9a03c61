heddle_engine_library(toolkit LINKS heddle_model ${CMAKE_DL_LIBS})
target_include_directories(heddle_toolkit SYSTEM PUBLIC ${HEDDLE_CUDA_ROOT}/include ${HEDDLE_CUDA_ROOT}/extras/CUPTI/include)

file(CONFIGURE OUTPUT generated/CudaRoot.h CONTENT [[#define HEDDLE_CUDA_ROOT "@HEDDLE_CUDA_ROOT@"
]])
target_include_directories(heddle_toolkit PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
