# Each file is one test. Those named test_real_* need packages from npm or conda-forge.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE harness lib::cmocka)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()

# The system's Python comes first, because the tests import Debian's jsonschema.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(GLOB end_to_end_tests CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS end_to_end_tests)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e/${name} COMMAND ${PYTHON} -B ${script})
  set(label e2e)
  if(name MATCHES "^test_real_")
    set(label real)
  endif()
  set_tests_properties(e2e/${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "CONFCHECK_BUILD=${PROJECT_BINARY_DIR};CONFCHECK_SOURCE=${PROJECT_SOURCE_DIR}")
endforeach()

option(CONFCHECK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
if(CONFCHECK_FUZZ)
  add_subdirectory(fuzz)
endif()
