/* libFuzzer's entry. The variable FUZZ_TARGET names the target. */
#include <stdlib.h>
#include <string.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < FUZZ_TARGET_COUNT; i++)
        if (strcmp(name, fuzz_targets[i].name) == 0) {
            fuzz_targets[i].run(bytes, size);
            return 0;
        }
    abort();
}
