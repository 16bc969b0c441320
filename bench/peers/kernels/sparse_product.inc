KERNEL sparse_product(EXTENTS, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
  EACH(i) {
    float total = 0;
    const int last = starts[i + 1];
    for (int k = starts[i]; k < last; ++k) total += values[k] * x[columns[k]];
    y[i] = total;
  }
}
