// A stand-in for a game, an editor or a launcher: one window of one colour.
// Usage: app TITLE RRGGBB X Y WIDTH HEIGHT     With CLAIM_PID set, the window claims to be that process's.
// Like most games it has no background, so the server paints nothing for it. It logs as menu.c does.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  Display *d = XOpenDisplay(NULL);
  if (!d || argc != 7) return fputs("app: no display, or bad arguments\n", stderr), 1;
  XSizeHints at = {.flags = USPosition | PWinGravity, .x = atoi(argv[3]), .y = atoi(argv[4]), .win_gravity = StaticGravity};
  Window win = XCreateWindow(d, DefaultRootWindow(d), at.x, at.y, atoi(argv[5]), atoi(argv[6]), 0, CopyFromParent,
                             InputOutput, CopyFromParent, 0, NULL);
  XStoreName(d, win, argv[1]);
  XSetWMNormalHints(d, win, &at);
  long pid = getenv("CLAIM_PID") ? atol(getenv("CLAIM_PID")) : getpid();
  XChangeProperty(d, win, XInternAtom(d, "_NET_WM_PID", False), XA_CARDINAL, 32, PropModeReplace, (void *)&pid, 1);
  XSelectInput(d, win, ExposureMask | KeyPressMask | KeyReleaseMask | ButtonPressMask);
  XMapRaised(d, win);
  GC ink = XCreateGC(d, win, GCForeground, &(XGCValues){.foreground = strtol(argv[2], NULL, 16)});
  printf("started %d\n", getpid());
  for (XEvent e; fflush(stdout), XNextEvent(d, &e), 1;) {
    if (e.type == Expose) XFillRectangle(d, win, ink, 0, 0, 8192, 8192);
    if (e.type == ButtonPress) printf("press %u %d %d\n", e.xbutton.button, e.xbutton.x, e.xbutton.y);
    if (e.type == KeyPress || e.type == KeyRelease)
      printf("%s %s\n", e.type == KeyPress ? "down" : "up", XKeysymToString(XLookupKeysym(&e.xkey, 0)));
  }
}
