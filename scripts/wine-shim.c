// What Wine 8 lacks for Go programs, as a bcryptprimitives.dll that with-wine puts into its own prefix.
// Go loads that library first of all, so every cure lives here and the program under test is the one that ships.
#include <winsock2.h>
#include <windows.h>
#include <ntsecapi.h>
#include <winternl.h>

// Go takes its random numbers from this.
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }

// Go sets this option on every UDP socket, and gives the socket up if it is unknown.
#define UDP_NETRESET _WSAIOW(IOC_VENDOR, 15)

static int WINAPI lenient_ioctl(SOCKET s, DWORD code, void *in, DWORD in_size, void *out, DWORD out_size,
                                DWORD *returned, WSAOVERLAPPED *overlapped, LPWSAOVERLAPPED_COMPLETION_ROUTINE done) {
  if (code == UDP_NETRESET) return *returned = 0;
  return WSAIoctl(s, code, in, in_size, out, out_size, returned, overlapped, done);
}

// os.RemoveAll falls back to the older way to delete only if the newer is refused in the words of an older Windows.
static NTSTATUS NTAPI set_information(HANDLE file, IO_STATUS_BLOCK *io, void *data, ULONG size, FILE_INFORMATION_CLASS kind) {
  const NTSTATUS not_implemented = 0xC0000002, invalid_info_class = 0xC0000003;
  NTSTATUS status = NtSetInformationFile(file, io, data, size, kind);
  return status == not_implemented ? invalid_info_class : status;
}

// An export is a 32-bit offset from its library, so the jump to another library has to lie just above it.
static BYTE *jump_above(BYTE *library, void *target) {
  for (BYTE *at = library; at < library + 0x7fff0000; at += 0x10000) {
    if (!VirtualAlloc(at, 16, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READWRITE)) continue;
    memcpy(at, "\xff\x25\0\0\0\0", 6); // jmp [rip]
    memcpy(at + 6, &target, sizeof target);
    return at;
  }
  return NULL;
}

static BOOL replace_export(const char *dll, const char *name, void *replacement) {
  BYTE *library = (BYTE *)GetModuleHandleA(dll);
  IMAGE_NT_HEADERS *headers = (void *)(library + ((IMAGE_DOS_HEADER *)library)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports =
      (void *)(library + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  DWORD *offsets = (void *)(library + exports->AddressOfFunctions), protection;
  BYTE *original = (void *)GetProcAddress((HMODULE)library, name), *jump = jump_above(library, replacement);
  for (DWORD i = 0; jump && i < exports->NumberOfFunctions; i++) {
    if (library + offsets[i] != original) continue;
    if (!VirtualProtect(&offsets[i], sizeof *offsets, PAGE_READWRITE, &protection)) return FALSE;
    offsets[i] = jump - library;
    return VirtualProtect(&offsets[i], sizeof *offsets, protection, &protection);
  }
  return FALSE;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
  return reason != DLL_PROCESS_ATTACH || (replace_export("ws2_32.dll", "WSAIoctl", lenient_ioctl) &&
                                          replace_export("ntdll.dll", "NtSetInformationFile", set_information));
}
