KERNEL look_up(EXTENTS, IN(float) table, IN(int) places, OUT(float) found) {
  EACH(i) found[i] = table[places[i]];
}
