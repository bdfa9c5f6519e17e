bindery_library(app
  SOURCES device.c flags.c input.c output.c picture.c run.c surface.c video.c window.c
  LINK bindery::gpu $<$<BOOL:${UNIX}>:m>
  PRIVATE bindery::glfw bindery::png)
if(APPLE)
  target_link_libraries(bindery_app PRIVATE objc "-framework QuartzCore")
endif()
