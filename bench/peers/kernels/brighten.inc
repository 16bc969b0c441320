KERNEL brighten(EXTENTS, IN(uchar) source, OUT(uchar) result) {
  EACH(i) result[i] = (uchar)min((int)source[i] + 40, 255);
}
