# What other projects see: the target mlir-gisel::mlir-gisel, the installed
# files, the CMake package and the .deb.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/mlir-gisel)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mlir-gisel)
set(source_dirs dialects mlir-gisel passes)

# Appends the targets of `dir`, and of the folders under it, that have `type`.
function(gisel_collect_targets list type dir)
  get_directory_property(targets DIRECTORY ${dir} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(own ${target} TYPE)
    if(own STREQUAL type)
      list(APPEND ${list} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${dir} SUBDIRECTORIES)
  list(REMOVE_ITEM children ${PROJECT_SOURCE_DIR}/test)
  foreach(child IN LISTS children)
    gisel_collect_targets(${list} ${type} ${child})
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

add_library(mlir-gisel INTERFACE)
add_library(mlir-gisel::mlir-gisel ALIAS mlir-gisel)
target_link_libraries(mlir-gisel INTERFACE GISelGPU GISelCheck)
target_compile_features(mlir-gisel INTERFACE cxx_std_17)
target_include_directories(mlir-gisel SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>
  $<INSTALL_INTERFACE:${header_dir}> ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_compile_options(mlir-gisel INTERFACE ${GISEL_ABI_OPTIONS})

if(NOT GISEL_INSTALL)
  return()
endif()

set(libraries mlir-gisel)
set(plugins "")
set(tools "")
gisel_collect_targets(libraries STATIC_LIBRARY ${PROJECT_SOURCE_DIR})
gisel_collect_targets(plugins MODULE_LIBRARY ${PROJECT_SOURCE_DIR})
gisel_collect_targets(tools EXECUTABLE ${PROJECT_SOURCE_DIR}/tools)
# LLVM's libraries may be in a folder that the loader does not search.
set_target_properties(${plugins} ${tools} PROPERTIES
  INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS ${libraries} ${plugins} ${tools} EXPORT mlir-gisel
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(EXPORT mlir-gisel NAMESPACE mlir-gisel:: DESTINATION ${package_dir}
  FILE mlir-gisel-targets.cmake)

foreach(dir IN LISTS source_dirs)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${dir} ${PROJECT_BINARY_DIR}/${dir}
    DESTINATION ${header_dir} FILES_MATCHING
    PATTERN *.h PATTERN *.td PATTERN *.inc
    PATTERN *.cpp.inc EXCLUDE PATTERN CMakeFiles EXCLUDE)
endforeach()
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

configure_package_config_file(cmake/mlir-gisel-config.cmake.in
  mlir-gisel-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(mlir-gisel-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mlir-gisel-config.cmake
              ${PROJECT_BINARY_DIR}/mlir-gisel-config-version.cmake
  DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The mlir-gisel developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, lld-22")
  # For the plugins and for gisel-compare's peers, then for the CMake package.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
    llvm-22 mlir-22-tools rocm-device-libs
    llvm-22-dev libmlir-22-dev clang-tools-22 libz3-dev libzstd-dev zlib1g-dev
    spirv-tools)
  include(CPack)
endif()
