KERNEL commonest_digit(EXTENTS, IN(uint) numbers, OUT(int) repeats) {
  EACH(i) {
    int counts[16] = {0};
    for (int k = 0; k < 8; ++k) counts[numbers[i] >> (4 * k) & 15] += 1;
    int most = 0;
    for (int k = 0; k < 16; ++k) most = max(most, counts[k]);
    repeats[i] = most;
  }
}
