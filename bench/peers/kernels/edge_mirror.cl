HELPER float mirrored(IN(float) image, int rows, int cols, int y, int x) {
  return image[(y < 0 ? -1 - y : y >= rows ? 2 * rows - 1 - y : y) * cols +
               (x < 0 ? -1 - x : x >= cols ? 2 * cols - 1 - x : x)];
}

KERNEL edge_mirror(EXTENTS, IN(float) image, OUT(float) slope) {
  EACH_2D(y, x)
  slope[y * cols + x] = mirrored(image, rows, cols, y + 1, x + 2) - mirrored(image, rows, cols, y - 1, x - 2);
}
