KERNEL collatz(EXTENTS, IN(uint) seeds, OUT(int) rises) {
  EACH(i) {
    uint n = seeds[i];
    int count = 0;
    for (int step = 0; step < 32; ++step) {
      if (n == 1) break;
      if (n % 2 == 0) {
        n /= 2;
        continue;
      }
      n = 3 * n + 1;
      count += 1;
    }
    rises[i] = count;
  }
}
