package wasapi

import (
	"slices"
	"testing"

	h "github.com/passpad/passpad/internal/rig/winheaders"
	"github.com/passpad/passpad/internal/win/com"
	"github.com/passpad/passpad/internal/win/com/comtest"
)

// mingw-w64 10 lacks audioclientactivationparams.h, which has activationParams and its constants.
func TestLayoutsMatchTheHeaders(t *testing.T) {
	facts := slices.Concat(comtest.Facts(),
		comtest.Layout[com.GUID]("GUID"),
		comtest.Offsets[waveFormat]("WAVEFORMATEX", "wFormatTag", "nChannels", "nSamplesPerSec", "nAvgBytesPerSec", "nBlockAlign", "wBitsPerSample", "cbSize"),
		comtest.Layout[propertyKey]("PROPERTYKEY", "fmtid", "pid"),
		comtest.Layout[stringVariant]("PROPVARIANT", "vt", "pwszVal"),
		comtest.Layout[blobVariant]("PROPVARIANT", "vt", "blob.cbSize", "blob.pBlobData"),
	)
	h.Check(t, []string{"mmdeviceapi.h", "audioclient.h", "audiopolicy.h", "functiondiscoverykeys_devpkey.h"}, append(facts,
		comtest.GUID("CLSID_MMDeviceEnumerator", enumeratorClass), comtest.GUID("PKEY_Device_FriendlyName", friendlyName.Format),
		h.Const("PKEY_Device_FriendlyName.pid", friendlyName.ID), h.Size("WAVEFORMATEX", 18),
		h.Const("E_NOTIMPL", com.ErrNotImplemented), h.Const("E_NOINTERFACE", com.ErrNoInterface),
		h.Const("E_ACCESSDENIED", com.ErrAccessDenied), h.Const("E_INVALIDARG", com.ErrInvalidArg),
		h.Const("E_NOTFOUND", errNotFound), h.Const("AUDCLNT_E_DEVICE_INVALIDATED", errInvalidated),
		h.Const("AUDCLNT_E_DEVICE_IN_USE", errInUse), h.Const("AUDCLNT_E_SERVICE_NOT_RUNNING", errNoService),
		h.Const("CLSCTX_ALL", anyContext), h.Const("eRender", flowRender), h.Const("eCapture", flowCapture), h.Const("eConsole", roleConsole),
		h.Const("DEVICE_STATE_ACTIVE", stateActive), h.Const("STGM_READ", readOnly), h.Const("AUDCLNT_SHAREMODE_SHARED", sharedMode),
		h.Const("WAVE_FORMAT_PCM", formatPCM), h.Const("AUDCLNT_BUFFERFLAGS_SILENT", bufferSilent),
		h.Const("AUDCLNT_STREAMFLAGS_LOOPBACK", flagLoopback), h.Const("AUDCLNT_STREAMFLAGS_EVENTCALLBACK", flagEventCallback),
		h.Const("AUDCLNT_STREAMFLAGS_SRC_DEFAULT_QUALITY", flagDefaultQuality), h.Const("AUDCLNT_STREAMFLAGS_AUTOCONVERTPCM", flagAutoConvert),
		h.Const("AudioSessionStateExpired", sessionExpired), h.Const("VT_LPWSTR", variantString), h.Const("VT_BLOB", variantBlob),
	)...)
}
