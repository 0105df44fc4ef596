/* Coherent ray tracing (Wald, Slusallek, Benthin and Wagner 2001): the pinhole rays of a block of
 * pixels are traced and shaded together, in single precision. It takes the pixels that show the
 * sky, or a simple solid with a matt finish, and gives them what surface/trace.h would. */
#ifndef TY_RENDER_COHERENT_BLOCK_TRACER_H
#define TY_RENDER_COHERENT_BLOCK_TRACER_H

#include "base/simd.h"
#include "render/surface/tracer.h"

/* Built for each instruction set. */
typedef struct ty_block_kernels {
    /* For a tracer whose other hooks are set. It is absent if the scene has what blocks cannot
     * show, such as fog or an area light. */
    ty_tracer_blocks (*hook_for)(ty_tracer *tracer);
} ty_block_kernels;

TY_DECLARE_KERNELS(ty_block_kernels, ty_block_kernels);

#endif
