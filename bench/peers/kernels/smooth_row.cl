KERNEL smooth_row(EXTENTS, OUT(float) table, int width) {
  EACH(i) {
    float level = 0;
    for (int j = 0; j < width; ++j) {
      level = 0.5f * (level + table[i * width + j]);
      table[i * width + j] = level + 0.25f;
    }
  }
}
