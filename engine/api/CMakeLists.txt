include(GNUInstallDirs)
file(RELATIVE_PATH programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})

heddle_engine_library(worker SOURCES Worker.cpp LINKS heddle_link ${CMAKE_DL_LIBS})
target_compile_definitions(heddle_worker PRIVATE HEDDLE_PROGRAMS_FROM_LIBRARIES="${programs}")

add_library(heddle_api SHARED Api.cpp)
add_library(Heddle::heddle ALIAS heddle_api)
target_include_directories(heddle_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(heddle_api INTERFACE cxx_std_17)
target_link_libraries(heddle_api PRIVATE heddle_analysis heddle_check heddle_exchange heddle_worker)
target_link_options(heddle_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/symbols.map)
set_target_properties(heddle_api PROPERTIES
    OUTPUT_NAME heddle EXPORT_NAME heddle LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/symbols.map
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
