kernel void triple(global long *numbers) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  numbers[i] = (numbers[i] * 3 + i) | 0x100;
}
