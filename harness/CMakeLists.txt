# Everything but main() is one library, which the unit tests link too.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/tests/[^/]*$|/cli/main\\.c$")

# A platform file's suffix says where it is built.
if(WIN32)
  set(other_platforms posix linux bsd)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(other_platforms windows nolinux bsd)
else()
  set(other_platforms windows linux)
endif()
foreach(platform IN LISTS other_platforms)
  list(FILTER sources EXCLUDE REGEX "_${platform}\\.c$")
endforeach()

file(GLOB data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/matrices/*.yaml ${PROJECT_SOURCE_DIR}/matrices/suites/*.yaml
  ${PROJECT_SOURCE_DIR}/fixtures/*.yaml report/assets/*)
string(JOIN "," data_names ${data})
list(TRANSFORM data PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${data_names}
    -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${data} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

add_library(harness STATIC ${sources} embedded_files.c)
target_include_directories(harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(harness PUBLIC CONFCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(harness
  PUBLIC lib::cjson lib::yaml lib::uv lib::pcre2 OpenSSL::Crypto Threads::Threads)

set(commands "")
foreach(name run init list verify diff merge probe)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/cli/${name}_command.c)
    string(APPEND commands "&${name}_command,")
  endif()
endforeach()
set_source_files_properties(cli/commands.c PROPERTIES COMPILE_DEFINITIONS "COMMANDS=${commands}")
add_executable(confcheck cli/main.c)
target_link_libraries(confcheck PRIVATE harness)
install(TARGETS confcheck)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
