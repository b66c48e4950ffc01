# Installs the headers, and the package that find_package(semper) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/semper")

configure_file(cmake/semper-config.cmake.in semper-config.cmake @ONLY)
write_basic_package_version_file(semper-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/semper TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/semper")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/semper")
install(TARGETS semper EXPORT semper-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT semper-targets NAMESPACE semper:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/semper-config.cmake" "${PROJECT_BINARY_DIR}/semper-config-version.cmake"
              cmake/compile_once.cmake
        DESTINATION "${package_dir}")

# `cpack` makes an archive of all that, and `cpack -G DEB` a Debian package.
if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME semper-${PROJECT_VERSION})
    set(CPACK_PACKAGE_VENDOR "The semper authors")
    set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
    set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" /node_modules/ "${PROJECT_BINARY_DIR}/" "${PROJECT_SOURCE_DIR}/build/")
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= ${semper_boost_version}) | libboost${semper_boost_version}-dev")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "doctest-dev, libopenmpi-dev, nlohmann-json3-dev")
    include(CPack)
endif()
