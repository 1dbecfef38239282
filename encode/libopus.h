// The functions of libopus that passpad calls, from its stable ABI. The header that mediadevices has is out of cgo's reach.
#include <stdint.h>

typedef struct OpusEncoder OpusEncoder;

enum { APPLICATION_RESTRICTED_LOWDELAY = 2051, SET_BITRATE = 4002, SET_COMPLEXITY = 4010 };

// Each calls the function of that name in the bundled library, or in the one that libopus_load has loaded.
OpusEncoder *libopus_encoder_create(int32_t rate, int channels, int application, int *error);
int libopus_encoder_ctl(OpusEncoder *encoder, int request, int32_t value);
int32_t libopus_encode(OpusEncoder *encoder, const int16_t *samples, int pairs, unsigned char *packet, int32_t room);
void libopus_encoder_destroy(OpusEncoder *encoder);
const char *libopus_strerror(int error);

// libopus_load changes to the system's library, and returns 0 if there is none.
int libopus_load(void);
