# Installs the headers, and the package that find_package(semper) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/semper")

configure_file(cmake/semper-config.cmake.in semper-config.cmake @ONLY)
write_basic_package_version_file(semper-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/semper TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/semper")
install(TARGETS semper EXPORT semper-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT semper-targets NAMESPACE semper:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/semper-config.cmake" "${PROJECT_BINARY_DIR}/semper-config-version.cmake"
        DESTINATION "${package_dir}")
