add_executable(benchmark CommandRows.cpp DocumentRows.cpp Main.cpp Measuring.cpp TimelineRow.cpp)
target_link_libraries(benchmark PRIVATE heddle_test_graphs heddle_ui_timeline heddle_ui_shell)
set_source_files_properties(CommandRows.cpp PROPERTIES
    COMPILE_DEFINITIONS
    "HEDDLE_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data/corpus\";HEDDLE_BENCHMARKS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
heddle_use_qt(benchmark)
add_dependencies(benchmark heddle)
