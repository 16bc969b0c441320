KERNEL standardise(EXTENTS, IN(float) table, IN(float) mean, IN(float) spread, OUT(float) score) {
  EACH_2D(y, x) {
    const float z = (table[y * cols + x] - mean[x]) / spread[x];
    score[y * cols + x] = 1.0f / (1.0f + exp(-z));
  }
}
