// Package wasapi records what Windows plays or hears. It reaches Windows only through a [com.System].
package wasapi

import "github.com/passpad/passpad/internal/win/com"

var (
	createInstance = com.Function("ole32.dll", "CoCreateInstance")
	clearVariant   = com.Function("ole32.dll", "PropVariantClear")
	activateAsync  = com.Function("mmdevapi.dll", "ActivateAudioInterfaceAsync")

	enumeratorClass = com.MustGUID("bcde0395-e52f-467c-8e3d-c4579291692e")
	friendlyName    = propertyKey{com.MustGUID("a45c254e-df1c-4efd-8020-67d146a850e0"), 14}

	iEnumerator        = com.Declare("IMMDeviceEnumerator", "a95664d2-9614-4f35-a746-de8db63617e6")
	enumEndpoints      = iEnumerator.Method("EnumAudioEndpoints", 3)
	getDefaultEndpoint = iEnumerator.Method("GetDefaultAudioEndpoint", 4)
	getDevice          = iEnumerator.Method("GetDevice", 5)

	iCollection = com.Declare("IMMDeviceCollection", "0bd7a1be-7a1a-44db-8397-cc5392387b5e")
	getCount    = iCollection.Method("GetCount", 3)
	getItem     = iCollection.Method("Item", 4)

	iDevice        = com.Declare("IMMDevice", "d666063f-1587-4e43-81f1-b948e807363f")
	activate       = iDevice.Method("Activate", 3)
	openProperties = iDevice.Method("OpenPropertyStore", 4)
	getID          = iDevice.Method("GetId", 5)

	iProperties = com.Declare("IPropertyStore", "886d8eeb-8cf2-4446-8d02-cdba1dbdcf99")
	getValue    = iProperties.Method("GetValue", 5)

	iClient        = com.Declare("IAudioClient", "1cb9ad4c-dbfa-4c32-b178-c2f568a703b2")
	initialize     = iClient.Method("Initialize", 3)
	start          = iClient.Method("Start", 10)
	stop           = iClient.Method("Stop", 11)
	setEventHandle = iClient.Method("SetEventHandle", 13)
	getService     = iClient.Method("GetService", 14)

	iCapture          = com.Declare("IAudioCaptureClient", "c8adbd64-e71e-48a0-a4de-185c395cd317")
	getBuffer         = iCapture.Method("GetBuffer", 3)
	releaseBuffer     = iCapture.Method("ReleaseBuffer", 4)
	getNextPacketSize = iCapture.Method("GetNextPacketSize", 5)

	iSessionManager = com.Declare("IAudioSessionManager2", "77aa99a0-1bd6-484f-8bc7-2c654c9a9b6f")
	getSessions     = iSessionManager.Method("GetSessionEnumerator", 5)

	iSessions       = com.Declare("IAudioSessionEnumerator", "e2f5bb11-0570-40ca-acdd-3aa01277dee8")
	getSessionCount = iSessions.Method("GetCount", 3)
	getSession      = iSessions.Method("GetSession", 4)

	iSession        = com.Declare("IAudioSessionControl2", "bfb7ff88-7239-4fc9-8fa2-07c950be9c6d")
	getSessionState = iSession.Method("GetState", 3)
	getProcessID    = iSession.Method("GetProcessId", 14)

	iCompletionHandler = com.Declare("IActivateAudioInterfaceCompletionHandler", "41d949ab-9862-444a-80f6-c261334da5eb")

	iOperation        = com.Declare("IActivateAudioInterfaceAsyncOperation", "72a22d78-cde4-431d-b8cc-843a71199b6d")
	getActivateResult = iOperation.Method("GetActivateResult", 3)
)

const (
	errNotFound    com.HRESULT = 0x80070490
	errInvalidated com.HRESULT = 0x88890004
	errInUse       com.HRESULT = 0x8889000A
	errNoService   com.HRESULT = 0x88890010

	anyContext              = 0x17
	flowRender, flowCapture = 0, 1
	roleConsole             = 0
	stateActive             = 1
	sessionExpired          = 2
	readOnly                = 0
	sharedMode              = 0
	formatPCM               = 1
	bufferSilent            = 0x2

	flagLoopback       = 0x20000
	flagEventCallback  = 0x40000
	flagDefaultQuality = 0x08000000
	flagAutoConvert    = 0x80000000

	variantString, variantBlob = 31, 65

	processLoopbackPath = `VAD\Process_Loopback`
	activateProcess     = 1
	includeTree         = 0
)

// waveFormat is WAVEFORMATEX, which Windows packs into two bytes less.
type waveFormat struct {
	FormatTag, Channels             uint16
	SamplesPerSec, AvgBytesPerSec   uint32
	BlockAlign, BitsPerSample, Size uint16
}

type propertyKey struct {
	Format com.GUID
	ID     uint32
}

// stringVariant and blobVariant are two of PROPVARIANT's forms.
type stringVariant struct {
	Type uint16
	Text *uint16
	_    uintptr
}

type blobVariant struct {
	Type uint16
	_    [3]uint16
	Size uint32
	Data *activationParams
}

type activationParams struct{ Type, ProcessID, Mode uint32 }
