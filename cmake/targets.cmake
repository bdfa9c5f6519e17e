# How every target of this project is built.

function(bindery_target_defaults target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 23 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual
      -Wvla -Wformat=2 -Wundef -Wwrite-strings $<$<BOOL:${BINDERY_WERROR}>:-Werror>)
  endif()
  if(MINGW) # It checks formats against a printf that it does not link, and its own isnan narrows.
    target_compile_options(${target} PRIVATE -Wno-format -Wno-float-conversion)
  endif()
endfunction()

# A layer with no public header: bindery_internal_library(NAME SOURCES ... [LINK ...]).
function(bindery_internal_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(bindery_${name} STATIC ${arg_SOURCES})
  bindery_target_defaults(bindery_${name})
  set_target_properties(bindery_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
  target_link_libraries(bindery_${name} PUBLIC ${arg_LINK})
endfunction()

# A layer that users link as bindery::NAME: bindery_library(NAME SOURCES ... [LINK ...] [PRIVATE ...]).
function(bindery_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;PRIVATE")
  add_library(bindery_${name} ${arg_SOURCES})
  add_library(bindery::${name} ALIAS bindery_${name})
  bindery_target_defaults(bindery_${name})
  set_target_properties(bindery_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(bindery_${name} INTERFACE c_std_11) # Generated C11 headers include these.
  target_include_directories(bindery_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(bindery_${name} PUBLIC ${arg_LINK} PRIVATE bindery_base ${arg_PRIVATE})

  # Later layers, the program and the tests call some functions that a shared library hides.
  # They find those in an archive of the same objects, which is never installed.
  if(BUILD_SHARED_LIBS)
    add_library(bindery_${name}_hidden STATIC $<TARGET_OBJECTS:bindery_${name}>)
    add_dependencies(bindery_${name}_hidden bindery_${name})
    target_link_libraries(bindery_${name}_hidden PRIVATE ${arg_LINK} bindery_base ${arg_PRIVATE})
    target_link_libraries(bindery_${name} INTERFACE $<BUILD_INTERFACE:bindery_${name}_hidden>)
  endif()
endfunction()

# bindery_program(NAME SOURCES ... [LINK ...]) builds bin/NAME.
function(bindery_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  bindery_target_defaults(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  if(CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,]*address")
    target_sources(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/leaks.c")
    # The sanitizer makes every dlopen its own, and only the older kind of run path then finds the Vulkan loader.
    target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
  endif()
endfunction()

# A cmocka program that CTest runs: bindery_test(NAME SOURCES ... [LINK ...]).
function(bindery_test name)
  bindery_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE bindery_base cmocka::cmocka)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name} PRIVATE
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_test(NAME ${name} COMMAND ${name})
endfunction()
