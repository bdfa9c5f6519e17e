# A thin front to CMake.
#
#   make            install the dependencies into .deps/, and build into build/
#   make run        show the moving triangle, or write a picture of it where there is no display
#   make test       run every test
#   make bench      run every benchmark
#   make web        export the demos as web pages
#   make coverage   measure how many lines of src/ the tests run
#   make clean      remove the build folders, and keep .deps/
#
# PRESET=debug or PRESET=sanitize builds into build-debug/ or build-sanitize/ instead.
# CMAKE_FLAGS and CTEST_FLAGS go to those programs.

PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

PINS := $(shell sed '/^[^a-z]/d' dependencies.txt)
MISSING := $(strip $(foreach pin,$(PINS),$(if $(wildcard .deps/conda-meta/$(subst =,-,$(pin))-*.json),,$(pin))))
on_path = $(shell command -v $(firstword $(1)) >/dev/null 2>&1 && echo $(firstword $(1)))
CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(call on_path,$(name))) $(MAMBA_EXE) $(CONDA_EXE))

MAKEFLAGS += --no-print-directory
.PHONY: all prerequisites deps run test bench web coverage clean

all: deps
	cmake --preset $(PRESET) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

prerequisites:
	$(if $(call on_path,cmake),,$(error CMake is not installed; Bindery needs 4.4 or later))
	$(if $(call on_path,$(CC)),,$(error No C compiler is installed as '$(CC)'; install GCC 16 or Clang 22, or set CC))
	@:

deps: prerequisites
ifneq ($(MISSING),)
	$(if $(CONDA),,$(error micromamba is not installed; it fetches the dependencies, and mamba or conda serves too))
	"$(CONDA)" $(if $(wildcard .deps/conda-meta),install,create) --yes --quiet --prefix "$$PWD/.deps" \
	    --override-channels --channel conda-forge $(PINS)
endif

run: all
ifeq ($(DISPLAY)$(WAYLAND_DISPLAY)$(filter-out Linux,$(shell uname)),)
	$(BUILD)/bin/moving_triangle --time 1 -o $(BUILD)/moving_triangle.png
	@echo "There is no display, so the picture is in $(BUILD)/moving_triangle.png"
else
	$(BUILD)/bin/moving_triangle
endif

test: all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error --timeout 600 $(CTEST_FLAGS)
	@grep -a '^Skipped: ' $(BUILD)/Testing/Temporary/LastTest.log | sort -u

bench: all
	@for program in $(BUILD)/bin/bench_*; do echo "$$program"; "$$program" || exit; done

web: all
	cmake --build $(BUILD) --target web

coverage:
	if [ -d build-coverage ]; then find build-coverage -name '*.gcda' -delete; fi
	$(MAKE) test PRESET=coverage
	@sh cmake/coverage.sh build-coverage

clean:
	rm -rf build build-debug build-sanitize build-coverage
