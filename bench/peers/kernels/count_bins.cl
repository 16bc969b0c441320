KERNEL count_bins(EXTENTS, IN(int) bins, OUT(int) counts) {
#ifdef __OPENCL_VERSION__
  EACH(i) atomic_inc(&counts[bins[i]]);
#else
  EACH(i) counts[bins[i]] += 1;
#endif
}
