// Makes the pixels on standard input (BGRX, the size of the screen) the X root window's background,
// and gives it an arrow for a cursor.
#include <X11/Xlib.h>
#include <X11/cursorfont.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  Display *d = XOpenDisplay(NULL);
  if (!d) return fputs("paint: no display\n", stderr), 1;
  int s = DefaultScreen(d), w = DisplayWidth(d, s), h = DisplayHeight(d, s);
  char *pixels = malloc(4L * w * h);
  if (fread(pixels, 4L * w * h, 1, stdin) != 1) return fputs("paint: too few pixels\n", stderr), 1;
  Window root = RootWindow(d, s);
  Pixmap picture = XCreatePixmap(d, root, w, h, 24);
  XImage *image = XCreateImage(d, DefaultVisual(d, s), 24, ZPixmap, 0, pixels, w, h, 32, 0);
  XPutImage(d, picture, DefaultGC(d, s), image, 0, 0, 0, 0, w, h);
  XSetWindowBackgroundPixmap(d, root, picture);
  XClearWindow(d, root);
  XDefineCursor(d, root, XCreateFontCursor(d, XC_left_ptr));
  XSetCloseDownMode(d, RetainPermanent);  // the server lets nobody read a cursor whose maker has gone
  return XCloseDisplay(d);
}
