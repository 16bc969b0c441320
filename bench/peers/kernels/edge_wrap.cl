HELPER float wrapped(IN(float) image, int rows, int cols, int y, int x) {
  return image[(y < 0 ? y + rows : y >= rows ? y - rows : y) * cols + (x < 0 ? x + cols : x >= cols ? x - cols : x)];
}

KERNEL edge_wrap(EXTENTS, IN(float) image, OUT(float) slope) {
  EACH_2D(y, x)
  slope[y * cols + x] = wrapped(image, rows, cols, y + 1, x + 2) - wrapped(image, rows, cols, y - 1, x - 2);
}
