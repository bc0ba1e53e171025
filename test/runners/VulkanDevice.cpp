//===- VulkanDevice.cpp - The device of the Vulkan host -------------------===//

#include "test/runners/VulkanDevice.h"

using namespace runner;

void runner::check(VkResult result, const std::string &what) {
  if (result != VK_SUCCESS)
    die(Exit::Failure, what + " failed with status " + std::to_string(result));
}

static void findDevice(Context &context) {
  uint32_t count = 0;
  vkEnumeratePhysicalDevices(context.instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  vkEnumeratePhysicalDevices(context.instance, &count, devices.data());
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3)
      continue;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (uint32_t i = 0; i < count; ++i) {
      if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) &&
          (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
        context.physical = device;
        context.limits = properties.limits;
        context.queueFamily = i;
        return;
      }
    }
  }
  die(Exit::NoDevice, "no Vulkan 1.3 compute device");
}

static void createDevice(Context &context) {
  auto v13 = BLANK(VkPhysicalDeviceVulkan13Features,
                   PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  auto v12 = BLANK(VkPhysicalDeviceVulkan12Features,
                   PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  auto v11 = BLANK(VkPhysicalDeviceVulkan11Features,
                   PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  auto features = BLANK(VkPhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2);
  features.pNext = &v11;
  v11.pNext = &v12;
  v12.pNext = &v13;
  vkGetPhysicalDeviceFeatures2(context.physical, &features);

  float priority = 1;
  auto queue = BLANK(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = context.queueFamily;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto info = BLANK(VkDeviceCreateInfo, DEVICE_CREATE_INFO);
  info.pNext = &features;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  CALL(vkCreateDevice, context.physical, &info, nullptr, &context.device);
}

Context runner::createContext() {
  Context context{};
  auto application = BLANK(VkApplicationInfo, APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = BLANK(VkInstanceCreateInfo, INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  if (vkCreateInstance(&info, nullptr, &context.instance) != VK_SUCCESS)
    die(Exit::NoDevice, "no Vulkan driver");
  findDevice(context);
  createDevice(context);
  return context;
}
