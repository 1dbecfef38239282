// A stand-in Windows game: a green window that slides to and fro until a key parks it.
// It prints what it gets: "down W 11" (with the scancode), "up W 11", "press X Y", "release X Y", "wheel 120".
// As `slider FILE TEXT` it stands in for a browser instead, and saves the link.
#include <stdio.h>
#include <windows.h>
#include <windowsx.h>

enum { WIDTH = 240, HEIGHT = 160, TOP = 120, PARKED = 360 };

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM w, LPARAM l) {
  static int step;
  int scancode = l >> 16 & 0x1ff, repeated = l >> 30 & 1;
  switch (message) {
  case WM_TIMER:
    SetWindowPos(window, NULL, 10 * abs(++step % 40 - 20), TOP, 0, 0, SWP_NOSIZE | SWP_NOZORDER);
    return 0;
  case WM_KEYDOWN:
    KillTimer(window, 1);
    SetWindowPos(window, NULL, PARKED, TOP, 0, 0, SWP_NOSIZE | SWP_NOZORDER);
    if (!repeated) printf("down %c %x\n", (int)w, scancode);
    return 0;
  case WM_KEYUP: return printf("up %c %x\n", (int)w, scancode), 0;
  case WM_LBUTTONDOWN: return printf("press %d %d\n", GET_X_LPARAM(l), GET_Y_LPARAM(l)), 0;
  case WM_LBUTTONUP: return printf("release %d %d\n", GET_X_LPARAM(l), GET_Y_LPARAM(l)), 0;
  case WM_MOUSEWHEEL: return printf("wheel %d\n", GET_WHEEL_DELTA_WPARAM(w)), 0;
  }
  return DefWindowProcA(window, message, w, l);
}

int main(int count, char **args) {
  if (count == 3) return fputs(args[2], fopen(args[1], "w")) < 0;
  setvbuf(stdout, NULL, _IONBF, 0);
  RegisterClassA(&(WNDCLASSA){.lpfnWndProc = handle, .lpszClassName = "slider", .hbrBackground = CreateSolidBrush(RGB(0, 200, 0))});
  HWND window = CreateWindowA("slider", "Slider", WS_POPUP | WS_VISIBLE, 0, TOP, WIDTH, HEIGHT, NULL, NULL, NULL, NULL);
  SetForegroundWindow(window);
  SetTimer(window, 1, 50, NULL);
  puts("ready");
  for (MSG message; GetMessageA(&message, NULL, 0, 0) > 0;) DispatchMessageA(&message);
}
