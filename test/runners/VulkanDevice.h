//===- VulkanDevice.h - The device of the Vulkan host -----------*- C++ -*-===//

#ifndef GISEL_TEST_RUNNERS_VULKANDEVICE_H
#define GISEL_TEST_RUNNERS_VULKANDEVICE_H

#include "test/runners/Job.h"
#include <cstring>
#include <vulkan/vulkan.h>

namespace runner {

struct Context {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkPhysicalDeviceLimits limits;
  uint32_t queueFamily;
  VkDevice device;
};

/// Takes the first Vulkan 1.3 device, with every core feature that it has.
Context createContext();

void check(VkResult result, const std::string &what);
#define CALL(function, ...) check(function(__VA_ARGS__), #function)

template <typename T>
T blank(VkStructureType type) {
  T structure;
  std::memset(&structure, 0, sizeof(T));
  structure.sType = type;
  return structure;
}
#define BLANK(type, tag) blank<type>(VK_STRUCTURE_TYPE_##tag)

} // namespace runner

#endif // GISEL_TEST_RUNNERS_VULKANDEVICE_H
