# bindery_add_shaders(TARGET SHADERS file.wgsl...
#                     [EMIT structs|webgpu|bindery] [PREFIX prefix...] [HEADER name.h]
#                     [INCLUDE_DIRECTORIES folder...] [DEFINES NAME[=VALUE]...]
#                     [TYPES wgsl_type=c_type...] [TYPE_HEADERS header.h...])
#
# Generates `file.wgsl.h` from each shader before TARGET compiles, again whenever the shader or a file
# that it includes changes, and puts it on TARGET's include path. Call it in the directory that made
# TARGET. Each of PREFIX's values is a prefix for the one shader, or `included.wgsl=prefix`.

set(BINDERY_EXECUTABLE "" CACHE FILEPATH "A bindery program that runs on this machine, for cross-compiling")

cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

function(bindery_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EMIT;HEADER"
                        "SHADERS;PREFIX;INCLUDE_DIRECTORIES;DEFINES;TYPES;TYPE_HEADERS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SHADERS)
    message(FATAL_ERROR "bindery_add_shaders: expected a target, then SHADERS and the files; got '${ARGV}'")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "bindery_add_shaders: there is no target '${target}' yet")
  endif()
  set(root_prefix ${arg_PREFIX})
  list(FILTER root_prefix EXCLUDE REGEX "=")
  list(LENGTH arg_SHADERS shader_count)
  if((root_prefix OR arg_HEADER) AND shader_count GREATER 1)
    message(FATAL_ERROR "bindery_add_shaders: PREFIX and HEADER name one shader, so give each shader its own call")
  endif()

  set(program bindery::cli)
  if(BINDERY_EXECUTABLE)
    set(program "${BINDERY_EXECUTABLE}")
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "bindery_add_shaders: to cross-compile, set BINDERY_EXECUTABLE to a bindery program "
                        "that runs on this machine")
  endif()

  set(options "")
  macro(_bindery_options flag)
    foreach(value IN LISTS ${ARGN})
      list(APPEND options "${flag}" "${value}")
    endforeach()
  endmacro()
  set(folders "")
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND folders "${folder}")
  endforeach()
  _bindery_options(-I folders)
  _bindery_options(-D arg_DEFINES)
  _bindery_options(--emit arg_EMIT)
  _bindery_options(--prefix arg_PREFIX)
  _bindery_options(--type arg_TYPES)
  _bindery_options(--include arg_TYPE_HEADERS)

  # The headers of included files go in a folder for each call, because options differ between calls.
  # It is searched after that of the listed shaders. CMake cannot know of those headers in advance, so
  # each includes a stamp that it does know of.
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
  get_property(taken TARGET ${target} PROPERTY BINDERY_HEADERS)
  list(LENGTH taken call)
  set(included "${generated}/included${call}")
  set(stamp "${included}/stamp.h")
  target_include_directories(${target} PRIVATE "${generated}" "${included}")
  set(headers "")

  foreach(shader IN LISTS arg_SHADERS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    cmake_path(GET shader FILENAME name)
    set(header "${generated}/${name}.h")
    if(arg_HEADER)
      set(header "${generated}/${arg_HEADER}")
    endif()
    if(header IN_LIST taken OR header IN_LIST headers)
      message(FATAL_ERROR "bindery_add_shaders: two shaders of '${target}' would both write ${header}. "
                          "Give ${shader} a call of its own, with HEADER and PREFIX.")
    endif()
    list(APPEND headers "${header}")

    # An unchanged header keeps its time. Ninja remembers that the command ran; others would run it
    # again. The Makefile generators also add each depfile to their record of the earlier ones, so a
    # deleted file would stay a dependency for ever, unless that record is made afresh.
    set(settle "")
    if(NOT CMAKE_GENERATOR MATCHES "Ninja")
      set(settle COMMAND "${CMAKE_COMMAND}" -E touch "${header}"
                 COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
    endif()
    cmake_path(GET header PARENT_PATH header_folder)
    file(MAKE_DIRECTORY "${header_folder}" "${included}")
    add_custom_command(
      OUTPUT "${header}"
      COMMAND "${program}" gen "${shader}" -o "${header}" --depfile "${header}.d" --stamp "${stamp}" ${options}
      ${settle}
      DEPENDS "${shader}" "${program}"
      DEPFILE "${header}.d"
      COMMENT "Generating the header of ${name}"
      VERBATIM)
  endforeach()
  add_custom_command(OUTPUT "${stamp}" COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}" DEPENDS ${headers}
                     COMMENT "Stamping the shaders of ${target}" VERBATIM)
  target_sources(${target} PRIVATE ${headers} "${stamp}")
  set_property(TARGET ${target} APPEND PROPERTY BINDERY_HEADERS ${headers})
endfunction()

cmake_policy(POP)
