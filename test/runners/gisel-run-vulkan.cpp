//===- gisel-run-vulkan.cpp - Runs SPIR-V on Vulkan -----------------------===//
//
// Runs a compute shader on the first Vulkan 1.3 device. The buffers take the
// bindings of set 0 in order; push constants take none. LOCAL_SIZE must be the
// shader's own. VK_ICD_FILENAMES chooses the driver.
//
// Drivers do not validate, so run spirv-val first.
//
//===----------------------------------------------------------------------===//

#include "test/runners/Job.h"

#include <cstring>
#include <vulkan/vulkan.h>

using namespace runner;

namespace {
struct Context {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkPhysicalDeviceLimits limits;
  uint32_t queueFamily;
  VkDevice device;
};

struct Buffer {
  Argument *argument;
  VkDescriptorType type;
  VkBuffer handle;
  VkDeviceMemory memory;
  void *mapped;
};

/// Everything that the shader reads and writes.
struct Resources {
  std::vector<Buffer> buffers;
  std::vector<char> pushConstants;
  VkDescriptorSetLayout setLayout;
  VkPipelineLayout layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
};
} // namespace

static void check(VkResult result, const std::string &what) {
  if (result != VK_SUCCESS)
    die(Exit::Failure, what + " failed with status " + std::to_string(result));
}
#define CALL(function, ...) check(function(__VA_ARGS__), #function)

template <typename T>
static T blank(VkStructureType type) {
  T structure;
  std::memset(&structure, 0, sizeof(T));
  structure.sType = type;
  return structure;
}
#define BLANK(type, tag) blank<type>(VK_STRUCTURE_TYPE_##tag)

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
      if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
        context.physical = device;
        context.limits = properties.limits;
        context.queueFamily = i;
        return;
      }
    }
  }
  die(Exit::NoDevice, "no Vulkan 1.3 compute device");
}

/// Enables every core feature that the driver has.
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

static Context createContext() {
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

static uint32_t findHostMemoryType(const Context &context, uint32_t allowed) {
  const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                       VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(context.physical, &memory);
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i)
    if ((allowed >> i & 1) &&
        (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
      return i;
  die(Exit::Failure, "no memory is visible to the host and coherent");
}

static void checkSize(const Argument &argument, uint32_t limit) {
  if (argument.bytes.size() > limit)
    die(Exit::Failure,
        "an argument of " + std::to_string(argument.bytes.size()) +
            " bytes is over the device's limit of " + std::to_string(limit));
}

static Buffer upload(const Context &context, Argument &argument) {
  VkDevice device = context.device;
  bool uniform = argument.kind == Kind::Uniform;
  checkSize(argument, uniform ? context.limits.maxUniformBufferRange
                              : context.limits.maxStorageBufferRange);
  Buffer buffer{};
  buffer.argument = &argument;
  buffer.type = uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                        : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  auto info = BLANK(VkBufferCreateInfo, BUFFER_CREATE_INFO);
  info.size = argument.bytes.size();
  info.usage = uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                       : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  CALL(vkCreateBuffer, device, &info, nullptr, &buffer.handle);

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  auto allocation = BLANK(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO);
  allocation.allocationSize = needs.size;
  allocation.memoryTypeIndex =
      findHostMemoryType(context, needs.memoryTypeBits);
  CALL(vkAllocateMemory, device, &allocation, nullptr, &buffer.memory);
  CALL(vkBindBufferMemory, device, buffer.handle, buffer.memory, 0);
  CALL(vkMapMemory, device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped);
  std::memcpy(buffer.mapped, argument.bytes.data(), argument.bytes.size());
  return buffer;
}

static void createLayouts(VkDevice device, Resources &resources) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(resources.buffers.size());
  for (const Buffer &buffer : resources.buffers)
    bindings.push_back({static_cast<uint32_t>(bindings.size()), buffer.type, 1,
                        VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  auto setInfo =
      BLANK(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  setInfo.bindingCount = bindings.size();
  setInfo.pBindings = bindings.data();
  CALL(vkCreateDescriptorSetLayout, device, &setInfo, nullptr,
       &resources.setLayout);

  VkPushConstantRange range{
      VK_SHADER_STAGE_COMPUTE_BIT, 0,
      static_cast<uint32_t>(resources.pushConstants.size())};
  auto info = BLANK(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &resources.setLayout;
  info.pushConstantRangeCount = range.size ? 1 : 0;
  info.pPushConstantRanges = &range;
  CALL(vkCreatePipelineLayout, device, &info, nullptr, &resources.layout);
}

static void createDescriptorSet(VkDevice device, Resources &resources) {
  uint32_t count = resources.buffers.size();
  // A pool size may not be zero.
  VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count + 1},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count + 1}};
  auto pool = BLANK(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO);
  pool.maxSets = 1;
  pool.poolSizeCount = std::size(sizes);
  pool.pPoolSizes = sizes;
  CALL(vkCreateDescriptorPool, device, &pool, nullptr, &resources.pool);
  auto set = BLANK(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO);
  set.descriptorPool = resources.pool;
  set.descriptorSetCount = 1;
  set.pSetLayouts = &resources.setLayout;
  CALL(vkAllocateDescriptorSets, device, &set, &resources.set);

  for (uint32_t i = 0; i < count; ++i) {
    VkDescriptorBufferInfo info{resources.buffers[i].handle, 0, VK_WHOLE_SIZE};
    auto write = BLANK(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET);
    write.dstSet = resources.set;
    write.dstBinding = i;
    write.descriptorCount = 1;
    write.descriptorType = resources.buffers[i].type;
    write.pBufferInfo = &info;
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

static Resources createResources(const Context &context, Job &job) {
  Resources resources{};
  for (Argument &argument : job.arguments) {
    if (argument.kind != Kind::Push) {
      resources.buffers.push_back(upload(context, argument));
      continue;
    }
    if (!resources.pushConstants.empty())
      die(Exit::Usage, "a shader has only one block of push constants");
    checkSize(argument, context.limits.maxPushConstantsSize);
    resources.pushConstants = argument.bytes;
    // Vulkan takes them in whole words.
    resources.pushConstants.resize((argument.bytes.size() + 3) / 4 * 4);
  }
  createLayouts(context.device, resources);
  createDescriptorSet(context.device, resources);
  return resources;
}

static VkPipeline createPipeline(VkDevice device, const Job &job,
                                 VkPipelineLayout layout) {
  auto source = BLANK(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO);
  source.codeSize = 4 * job.module.size();
  source.pCode = job.module.data();
  auto info = BLANK(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = layout;
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.pName = job.entry.c_str();
  CALL(vkCreateShaderModule, device, &source, nullptr, &info.stage.module);
  VkPipeline pipeline;
  CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, nullptr,
       &pipeline);
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  return pipeline;
}

static void record(VkCommandBuffer commands, VkPipeline pipeline,
                   const Resources &resources, uint32_t groups) {
  auto begin = BLANK(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO);
  CALL(vkBeginCommandBuffer, commands, &begin);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          resources.layout, 0, 1, &resources.set, 0, nullptr);
  if (!resources.pushConstants.empty())
    vkCmdPushConstants(commands, resources.layout, VK_SHADER_STAGE_COMPUTE_BIT,
                       0, resources.pushConstants.size(),
                       resources.pushConstants.data());
  vkCmdDispatch(commands, groups, 1, 1);
  auto barrier = BLANK(VkMemoryBarrier, MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr,
                       0, nullptr);
  CALL(vkEndCommandBuffer, commands);
}

/// Returns once the host can see what the workgroups wrote.
static void dispatch(const Context &context, VkPipeline pipeline,
                     const Resources &resources, uint32_t groups) {
  auto poolInfo = BLANK(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO);
  poolInfo.queueFamilyIndex = context.queueFamily;
  VkCommandPool pool;
  CALL(vkCreateCommandPool, context.device, &poolInfo, nullptr, &pool);
  auto info = BLANK(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = pool;
  info.commandBufferCount = 1;
  VkCommandBuffer commands;
  CALL(vkAllocateCommandBuffers, context.device, &info, &commands);
  record(commands, pipeline, resources, groups);

  VkQueue queue;
  vkGetDeviceQueue(context.device, context.queueFamily, 0, &queue);
  auto submit = BLANK(VkSubmitInfo, SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &commands;
  CALL(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
  CALL(vkQueueWaitIdle, queue);
  vkDestroyCommandPool(context.device, pool, nullptr);
}

int main(int argc, char **argv) {
  Job job =
      parseJob(argc, argv,
               {Kind::In, Kind::Out, Kind::InOut, Kind::Uniform, Kind::Push});
  Context context = createContext();
  VkDevice device = context.device;
  Resources resources = createResources(context, job);
  VkPipeline pipeline = createPipeline(device, job, resources.layout);
  dispatch(context, pipeline, resources,
           job.invocations.front() / job.localSize.front());

  for (const Buffer &buffer : resources.buffers) {
    std::vector<char> &bytes = buffer.argument->bytes;
    std::memcpy(bytes.data(), buffer.mapped, bytes.size());
    vkDestroyBuffer(device, buffer.handle, nullptr);
    vkFreeMemory(device, buffer.memory, nullptr);
  }
  writeOutputs(job);

  vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyDescriptorPool(device, resources.pool, nullptr);
  vkDestroyPipelineLayout(device, resources.layout, nullptr);
  vkDestroyDescriptorSetLayout(device, resources.setLayout, nullptr);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(context.instance, nullptr);
  return 0;
}
