// Includes webgpu.h under whichever name this WebGPU ships it.
#ifndef BINDERY_WEBGPU_H
#define BINDERY_WEBGPU_H

#if defined(__has_include)
#if __has_include(<webgpu/webgpu.h>)
#define BD_WEBGPU_IN_FOLDER
#endif
#endif

#ifdef BD_WEBGPU_IN_FOLDER
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#endif
