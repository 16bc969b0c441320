struct Particle {
  float x, y, z, vx, vy, vz, mass;
};

KERNEL particles(EXTENTS, UNIFORM float dt, UNIFORM float drag, OUT(struct Particle) swarm) {
  EACH(i) {
    const float kept = 1.0f - drag * dt / swarm[i].mass;
    const float vx = swarm[i].vx * kept, vy = swarm[i].vy * kept - 9.81f * dt, vz = swarm[i].vz * kept;
    const float y = swarm[i].y + vy * dt;
    swarm[i].x += vx * dt;
    swarm[i].y = fabs(y);
    swarm[i].z += vz * dt;
    swarm[i].vx = vx;
    swarm[i].vy = y < 0.0f ? -vy : vy;
    swarm[i].vz = vz;
  }
}
