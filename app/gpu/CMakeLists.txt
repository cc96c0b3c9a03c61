add_executable(heddle-gpu main.cpp)
target_link_libraries(heddle-gpu PRIVATE heddle_cuda)
