add_executable(heddle-gpu
    main.cpp Record.cpp RecordCodeReader.cpp RecordFiles.cpp RecordMerger.cpp RecordOptions.cpp RecordProgram.cpp)
target_link_libraries(heddle-gpu PRIVATE heddle_cuda heddle_observed)
add_dependencies(heddle-gpu heddle-record)

include(GNUInstallDirs)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(heddle-gpu PRIVATE HEDDLE_LIBRARY_FOLDER="${library_folder}")
