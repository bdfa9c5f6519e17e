triangle: main.c triangle.wgsl.h
	$(CC) main.c -o $@ $(shell pkg-config --cflags --libs bindery)

%.wgsl.h: %.wgsl
	$(shell pkg-config --variable=bindery bindery) gen $< -o $@
