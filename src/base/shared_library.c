#include "base/shared_library.h"

#include <dlfcn.h>

static void *checked(ty_error_context *errors, void *found)
{
    if (!found)
        ty_fail(errors, TY_NOWHERE, "it needs a library that cannot be loaded: %s", dlerror());
    return found;
}

ty_shared_library ty_shared_library_load(ty_error_context *errors, const char *soname)
{
    return (ty_shared_library){checked(errors, dlopen(soname, RTLD_LAZY)), errors};
}

void *ty_shared_library_find(const ty_shared_library *library, const char *name)
{
    return checked(library->errors, dlsym(library->handle, name));
}
