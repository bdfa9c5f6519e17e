# cmake -DFILES=a;b -DOUTPUT=page_files.inc -P embed.cmake writes the files as a table of C strings.
set(arrays "")
set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER "${name}" identifier)
  file(READ "${file}" digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${identifier}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", ${identifier}},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "${arrays}static const struct {\n    const char *name;\n    const unsigned char *text;\n} page_files[] = {\n${rows}};\n")
