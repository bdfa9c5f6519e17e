bindery_internal_library(base SOURCES arena.c file.c memory.c nearest.c text.c)
