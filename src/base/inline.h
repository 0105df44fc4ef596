/* For the small parts of inner loops, whatever the compiler thinks of their size. */
#ifndef TY_BASE_INLINE_H
#define TY_BASE_INLINE_H

#define TY_INLINE static inline __attribute__((always_inline))

#endif
