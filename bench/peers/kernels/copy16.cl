KERNEL copy16(EXTENTS, IN(float4) source, OUT(float4) result) {
  EACH(i) result[i] = source[i];
}
