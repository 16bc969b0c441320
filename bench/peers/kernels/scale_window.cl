// The window starts at (3, 5) in an image that is 8 larger each way.
KERNEL scale_window(EXTENTS, IN(float) image, OUT(float) scaled) {
  EACH_2D(y, x) scaled[y * cols + x] = 2.0f * image[(y + 3) * (cols + 8) + x + 5];
}
