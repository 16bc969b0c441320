KERNEL binary_search(EXTENTS, IN(int) sorted, IN(int) keys, OUT(int) positions, UNIFORM int count) {
  EACH(i) {
    const int key = keys[i];
    int low = 0, high = count;
    while (low < high) {
      const int middle = low + ((high - low) >> 1);
      const bool is_below = sorted[middle] < key;
      low = is_below ? middle + 1 : low;
      high = is_below ? high : middle;
    }
    positions[i] = low;
  }
}
