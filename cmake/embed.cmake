# Writes `output`, a C file that holds each further argument, a path below the project's folder.
function(embed_files output)
  set(arrays "")
  set(rows "")
  foreach(path IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${path} name)
    # ccache does not see a file behind #embed, so the source has to change with it.
    file(SHA256 ${PROJECT_SOURCE_DIR}/${path} digest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
    string(APPEND arrays "// SHA-256 ${digest}\nstatic const unsigned char ${name}[] = {\n"
      "#embed \"${PROJECT_SOURCE_DIR}/${path}\" suffix(,)\n0};\n")
    string(APPEND rows "    {\"${path}\", (const char *)${name}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "#include \"base/embedded.h\"
${arrays}const struct embedded_file embedded_files[] = {\n${rows}    {}};\n")
endfunction()
