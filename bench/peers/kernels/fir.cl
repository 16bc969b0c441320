KERNEL fir(EXTENTS, IN(float) signal, IN(float) taps, OUT(float) filtered, int count) {
  EACH(i) {
    float total = 0;
    for (int k = 0; k < count; ++k)
      if (i >= k) total += taps[k] * signal[i - k];
    filtered[i] = total;
  }
}
