package encode

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void return_free_memory(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
*/
import "C"

// returnFreeMemory gives a closed encoder's many small blocks back to the system. By itself, glibc keeps all that lie
// below a block that is still in use.
func returnFreeMemory() { C.return_free_memory() }
