#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "_cgo_export.h"

static uintptr_t heap_start;

__attribute__((constructor)) static void note_heap_start(void) { heap_start = ((uintptr_t)sbrk(0) | (getpagesize() - 1)) + 1; }

static void *close_library(void *handle) {
  passpadCloseLibrary((uintptr_t)handle);
  return NULL;
}

void passpad_close_and_return_memory(uintptr_t handle) {
  // glibc caches small blocks for the thread that frees them, until it ends. One of Go's threads must not end, since a
  // game that it has started may be set to die with it.
  pthread_t thread;
  if (pthread_create(&thread, NULL, close_library, (void *)handle) == 0) {
    pthread_join(thread, NULL);
  } else {
    passpadCloseLibrary(handle);
  }
#ifdef __GLIBC__
  // x264 asks for huge pages, and that outlasts its frames. Linux would slowly fill each freed stretch up to 2 MB again.
  uintptr_t end = (uintptr_t)sbrk(0);
  if (end > heap_start) madvise((void *)heap_start, end - heap_start, MADV_NOHUGEPAGE);
  malloc_trim(0);
#endif
}
