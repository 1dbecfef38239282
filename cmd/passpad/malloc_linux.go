package main

/*
#include <malloc.h>

// Left alone, glibc raises this threshold once a large block is freed. It then keeps each closed encoder's
// frames in the arena of whichever thread had opened it, and the host grows with every size that guests ask for.
// With one arena, package encode can give back all that is free.
__attribute__((constructor)) static void return_large_blocks(void) {
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 128 * 1024);
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
