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
    install(TARGETS heddle-record LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT engine)
    add_dependencies(heddle_api heddle-gpu heddle-record)
endif()

install(TARGETS heddle RUNTIME COMPONENT editor)
install(DIRECTORY resources/examples resources/lessons DESTINATION ${CMAKE_INSTALL_DATADIR}/heddle COMPONENT editor)
# The Help menu reads the manual, so it lies outside share/doc, which a system may be set to leave out.
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/heddle/manual COMPONENT editor)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/heddle/manual COMPONENT editor)
file(CREATE_LINK ../../heddle/manual ${PROJECT_BINARY_DIR}/manual SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/manual DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/heddle COMPONENT editor)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/heddle RENAME copyright COMPONENT editor)
install(FILES packaging/desktop/heddle.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT editor)
install(FILES packaging/desktop/heddle.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT editor)
install(FILES packaging/desktop/heddle.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages COMPONENT editor)
install(FILES resources/icons/heddle.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps
        COMPONENT editor)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "editor and profiler for CUDA graphs")
set(CPACK_PACKAGE_DESCRIPTION "Heddle runs a CUDA graph as it is edited, and diagnoses the graphs of other programs.
Running and recording need an NVIDIA GPU, driver 580 and the CUDA 13 toolkit.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc++abi1, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-jetbrains-mono")
include(CPack)
