// Kernels that use what a launch and a work-group provide. groups.rs and faults.rs know their results.

#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GLOBAL_ID (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + LOCAL_ID)
#define ID(axis) \
  (__builtin_amdgcn_workgroup_id_##axis() * __builtin_amdgcn_workgroup_size_##axis() + __builtin_amdgcn_workitem_id_##axis())
#define ATOMIC(name, pointer, value) __scoped_atomic_##name(pointer, value, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE)

static void synchronise(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void ids(global ulong *data) {
  data[(ID(z) * __builtin_amdgcn_grid_size_y() + ID(y)) * __builtin_amdgcn_grid_size_x() + ID(x)] +=
      ID(x) | ID(y) << 8 | ID(z) << 16;
}

kernel void collatz_steps(global ulong *data) {
  uint steps = 0;
  for (ulong value = data[GLOBAL_ID] + 1; value != 1; ++steps) value = value % 2 ? 3 * value + 1 : value / 2;
  data[GLOBAL_ID] = steps;
}

kernel void prefix_sums(global ulong *data) {
  local ulong sums[100];
  sums[LOCAL_ID] = data[GLOBAL_ID];
  for (uint distance = 1; distance < 100; distance *= 2) {
    synchronise();
    ulong earlier = LOCAL_ID >= distance ? sums[LOCAL_ID - distance] : 0;
    synchronise();
    sums[LOCAL_ID] += earlier;
  }
  data[GLOBAL_ID] = sums[LOCAL_ID];
}

// The first array fits in indexed registers, and the second needs scratch memory.
kernel void private_arrays(global ulong *data) {
  uint id = GLOBAL_ID, uniform = __builtin_amdgcn_workgroup_id_x();
  uint16 few = id;
  short many[300];
  for (int index = 0; index < 300; ++index) many[index] = -index * id;
  few[uniform] = 7;
  data[id] = few[uniform / 2] + 1000 * -many[data[id]];
}

__attribute__((noinline)) static void triple(generic ulong *value) { *value *= 3; }

kernel void flat_pointers(global ulong *data) {
  local ulong shared[100];
  ulong own = data[GLOBAL_ID];
  shared[LOCAL_ID] = own;
  generic ulong *places[] = {&own, &shared[LOCAL_ID], &data[GLOBAL_ID]};
  triple(places[own % 3]);
  data[GLOBAL_ID] = own + 10 * shared[LOCAL_ID] + 100 * data[GLOBAL_ID];
}

constant char *constant words[] = {"north", "east", "south", "west"};

kernel void relocated_table(global ulong *data) { data[GLOBAL_ID] = words[data[GLOBAL_ID] % 4][1]; }

kernel void two_over_pi(global ulong *data) {
  data[GLOBAL_ID] = __builtin_astype(__builtin_amdgcn_trig_preop(data[GLOBAL_ID], 0) +
                                     __builtin_amdgcn_trig_preop(data[GLOBAL_ID], 1), ulong);
}

kernel void across_lanes(global ulong *data) {
  uint lane = __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0)), value = data[GLOBAL_ID];
  ulong votes = __builtin_popcountl(__builtin_amdgcn_ballot_w64(value % 3 == 0));
  ulong neighbour = __builtin_amdgcn_ds_bpermute(4 * (lane ^ 1), value);
  data[GLOBAL_ID] = votes | neighbour << 16 | (ulong)__builtin_amdgcn_readlane(value, 2) << 32 | (ulong)lane << 48;
}

kernel void atomics(global ulong *data) {
  local int least;
  local float sum;
  if (LOCAL_ID == 0) least = 0, sum = 0;
  synchronise();
  ATOMIC(fetch_min, &least, 5 - (int)LOCAL_ID);
  ATOMIC(fetch_add, &sum, 0.5f);
  synchronise();
  ATOMIC(fetch_add, &data[0], (ulong)GLOBAL_ID << 24);
  ATOMIC(fetch_max, (global long *)&data[1], (long)GLOBAL_ID - 100);
  ATOMIC(fetch_xor, (global uint *)&data[2], GLOBAL_ID * GLOBAL_ID);
  ATOMIC(fetch_add, (global double *)&data[3], sum - least);
  ATOMIC(fetch_add, &data[5], ATOMIC(exchange_n, &data[4], 1));
}

kernel void first_waits_for_last(global ulong *data) {
  if (GLOBAL_ID == __builtin_amdgcn_grid_size_x() - 1) ATOMIC(exchange_n, &data[0], 42);
  if (GLOBAL_ID == 0)
    while (!(data[1] = __scoped_atomic_load_n(&data[0], __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE))) {}
}

kernel void store_at(global ulong *data) { data[data[0]] = 1; }

kernel void local_at(global ulong *data) {
  local volatile ulong cells[4];
  data[0] = cells[data[0]];
}

kernel void private_at(global ulong *data) {
  volatile ulong cells[4];
  data[0] = cells[data[0]];
}

kernel void atomic_maximum(global ulong *data) {
  __asm__ volatile("global_atomic_umax_x2 %0, %1, off" : : "v"(data), "v"(9UL));
}

kernel void unknown_name(global ulong *data) { data[0] = __builtin_amdgcn_cubeid(data[0], 1, 2); }
kernel void unknown_modifier(global ulong *data) { __asm__ volatile("v_add_f32 v0, v0, v0 mul:2" : : : "v0"); }
kernel void trap(global ulong *data) { __builtin_trap(); }
