/* What reading and writing OpenEXR share. The library's callbacks return errors instead of jumping
 * out, since it must clean up. */
#ifndef TY_IMAGE_EXR_H
#define TY_IMAGE_EXR_H

#include <openexr.h>

#include "base/diagnostics.h"

static inline void ty_exr_keep_quiet(exr_const_context_t exr, exr_result_t code, const char *text)
{
    (void)exr, (void)code, (void)text;
}

static inline void ty_exr_check(ty_error_context *errors, exr_result_t result)
{
    if (result != EXR_ERR_SUCCESS)
        ty_fail(errors, TY_NOWHERE, "%s", exr_get_default_error_message(result));
}

#endif
