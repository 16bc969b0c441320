KERNEL flip_tiles(EXTENTS, IN(float) image, OUT(float) flipped) {
#ifdef __OPENCL_VERSION__
  local float tile[16][17];
  const int i = get_global_id(1) * cols + get_global_id(0), y = get_local_id(1), x = get_local_id(0);
  tile[y][x] = image[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  flipped[i] = tile[x][y];
#else
  EACH_2D(y, x) flipped[y * cols + x] = image[(y / 16 * 16 + x % 16) * cols + x / 16 * 16 + y % 16];
#endif
}
