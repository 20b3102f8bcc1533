# Each fuzz_NAME.c is a libFuzzer program; NAME.dict, where there is one, suits its -dict option.
# scripts/fuzz builds and runs them.
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "CONFCHECK_FUZZ needs clang: configure a new folder with CC=clang")
endif()
target_compile_options(harness PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(harness INTERFACE -fsanitize=fuzzer-no-link)

add_custom_target(fuzzers)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE harness)
  add_dependencies(fuzzers ${name})
endforeach()
