/* Tunes the C library's allocator for this process. A library must leave that to its caller. */
#ifndef TY_CLI_ALLOCATOR_H
#define TY_CLI_ALLOCATOR_H

/* Call it first, before there are threads. */
void cli_allocator_tune(void);

#endif
