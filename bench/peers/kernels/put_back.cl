KERNEL put_back(EXTENTS, IN(float) values, IN(int) places, OUT(float) table) {
  EACH(i) table[places[i]] = values[i];
}
