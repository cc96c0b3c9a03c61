include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Heddle)
write_basic_package_version_file(HeddleConfigVersion.cmake COMPATIBILITY SameMinorVersion)

# The component `engine` is all that a program which embeds Heddle needs. Nothing in it uses Qt.
install(TARGETS heddle_api EXPORT Heddle LIBRARY COMPONENT engine)
install(EXPORT Heddle NAMESPACE Heddle:: FILE HeddleConfig.cmake DESTINATION ${package_folder} COMPONENT engine)
install(FILES ${PROJECT_BINARY_DIR}/HeddleConfigVersion.cmake DESTINATION ${package_folder} COMPONENT engine)
install(DIRECTORY engine/api/include/ TYPE INCLUDE COMPONENT engine)
if(HEDDLE_HAS_CUDA)
    install(TARGETS heddle-gpu RUNTIME COMPONENT engine)
    add_dependencies(heddle_api heddle-gpu)
endif()

install(TARGETS heddle RUNTIME COMPONENT editor)
install(DIRECTORY resources/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/heddle COMPONENT editor)
