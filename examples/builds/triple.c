void launch(long *numbers) {
  // A bare kernel needs no runtime on the device.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) is_device_ptr(numbers)
  for (unsigned i = 0; i < 32; ++i)
    numbers[i] = (numbers[i] * 3 + i) | 0x100;
}
