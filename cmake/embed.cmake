# Writes OUTPUT, a C file that holds each of FILES (comma-separated, relative to ROOT).
string(REPLACE "," ";" files "${FILES}")
set(arrays "")
set(rows "")
foreach(path IN LISTS files)
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", (const char *)${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
  "const struct embedded_file embedded_files[] = {\n${rows}    {NULL, NULL}};\n")
