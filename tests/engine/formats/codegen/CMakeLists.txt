set(shared Programs.cpp documents/documents.qrc)
heddle_tests(codegen SUITES PairExportTest PictureExportTest ProgramExportTest SOURCES ${shared} LINKS heddle_ui_shell)
add_dependencies(test-codegen heddle)
set(listing_links heddle_analysis heddle_format_codegen heddle_formats heddle_protocol)
heddle_tests(listing SUITES ActionListingTest ListingTest SOURCES ${shared} Listings.cpp
    LINKS ${listing_links} heddle_test_graphs)
heddle_tests(library SUITES LibraryTest SOURCES Programs.cpp LINKS Heddle::heddle)

add_test(NAME library.Install COMMAND ${CMAKE_COMMAND}
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS} -DHAS_CUDA=${HEDDLE_HAS_CUDA}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/InstallTest.cmake)

if(HEDDLE_HAS_CUDA)
    heddle_tests(gpu-export LABEL gpu SUITES ListingsOnGpuTest SameBuffersTest SameGraphTest
        SOURCES ${shared} Listings.cpp LINKS ${listing_links})
    add_dependencies(test-listing heddle-gpu)
    add_dependencies(test-gpu-export heddle heddle-record)
endif()
