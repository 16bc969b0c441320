KERNEL transpose(EXTENTS, IN(float) matrix, OUT(float) transposed) {
  EACH_2D(y, x) transposed[y * cols + x] = matrix[x * rows + y];
}
