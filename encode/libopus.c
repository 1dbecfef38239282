#include "libopus.h"

#define FUNCTIONS(F) \
	F(OpusEncoder *, encoder_create, (int32_t, int, int, int *)) \
	F(int, encoder_ctl, (OpusEncoder *, int, ...)) \
	F(int32_t, encode, (OpusEncoder *, const int16_t *, int, unsigned char *, int32_t)) \
	F(void, encoder_destroy, (OpusEncoder *)) \
	F(const char *, strerror, (int))

#define DECLARE(result, name, parameters) result opus_##name parameters; static result(*bound_##name) parameters = opus_##name;
FUNCTIONS(DECLARE)

OpusEncoder *libopus_encoder_create(int32_t rate, int channels, int application, int *error) {
	return bound_encoder_create(rate, channels, application, error);
}
int libopus_encoder_ctl(OpusEncoder *encoder, int request, int32_t value) { return bound_encoder_ctl(encoder, request, value); }
int32_t libopus_encode(OpusEncoder *encoder, const int16_t *samples, int pairs, unsigned char *packet, int32_t room) {
	return bound_encode(encoder, samples, pairs, packet, room);
}
void libopus_encoder_destroy(OpusEncoder *encoder) { bound_encoder_destroy(encoder); }
const char *libopus_strerror(int error) { return bound_strerror(error); }

#ifdef _WIN32
int libopus_load(void) { return 0; }
#else
#include <dlfcn.h>

int libopus_load(void) {
	void *library = dlopen("libopus.so.0", RTLD_NOW);
	if (!library) return 0;
#define BIND(result, name, parameters) if (!(bound_##name = dlsym(library, "opus_" #name))) return 0;
	FUNCTIONS(BIND)
	return 1;
}
#endif
