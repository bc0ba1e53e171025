//===- VulkanResources.cpp - Buffers, images and descriptors --------------===//

#include "test/runners/VulkanResources.h"
#include <map>

using namespace runner;

VkFormat runner::getVulkanFormat(const Format &format) {
  if (format.number == Format::Normalized)
    return format.channels == 1   ? VK_FORMAT_R8_UNORM
           : format.channels == 2 ? VK_FORMAT_R8G8_UNORM
                                  : VK_FORMAT_R8G8B8A8_UNORM;
  // The enumeration goes through the kinds of number for each channel count.
  unsigned first = format.bits == 16   ? VK_FORMAT_R16_UINT
                   : format.bits == 32 ? VK_FORMAT_R32_UINT
                                       : VK_FORMAT_R64_UINT;
  unsigned kinds = format.bits == 16 ? 7 : 3;
  return static_cast<VkFormat>(first + kinds * (format.channels - 1) +
                               format.number);
}

static VkDescriptorType getDescriptorType(Kind kind) {
  switch (kind) {
  case Kind::Uniform:
    return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case Kind::Texels:
    return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case Kind::RWTexels:
    return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  case Kind::Image:
    return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  default:
    return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

static VkDeviceMemory allocate(const Context &context,
                               const VkMemoryRequirements &needs,
                               VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(context.physical, &kinds);
  for (uint32_t i = 0; i < kinds.memoryTypeCount; ++i) {
    if (!(needs.memoryTypeBits >> i & 1) ||
        (kinds.memoryTypes[i].propertyFlags & wanted) != wanted)
      continue;
    auto info = BLANK(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO);
    info.allocationSize = needs.size;
    info.memoryTypeIndex = i;
    VkDeviceMemory memory;
    CALL(vkAllocateMemory, context.device, &info, nullptr, &memory);
    return memory;
  }
  die(Exit::Failure, "no memory is visible to the host and coherent");
}

static void checkSize(const Argument &argument, uint32_t limit) {
  if (argument.bytes.size() > limit)
    die(Exit::Failure,
        "an argument of " + std::to_string(argument.bytes.size()) +
            " bytes is over the device's limit of " + std::to_string(limit));
}

static void createBuffer(const Context &context, Resource &resource) {
  const Argument &argument = *resource.argument;
  checkSize(argument, argument.kind == Kind::Uniform
                          ? context.limits.maxUniformBufferRange
                          : context.limits.maxStorageBufferRange);
  auto info = BLANK(VkBufferCreateInfo, BUFFER_CREATE_INFO);
  info.size = argument.bytes.size();
  info.usage =
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
      VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  CALL(vkCreateBuffer, context.device, &info, nullptr, &resource.buffer);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(context.device, resource.buffer, &needs);
  VkDeviceMemory memory = allocate(context, needs,
                                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                       VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  CALL(vkBindBufferMemory, context.device, resource.buffer, memory, 0);
  CALL(vkMapMemory, context.device, memory, 0, VK_WHOLE_SIZE, 0,
       &resource.mapped);
  std::memcpy(resource.mapped, argument.bytes.data(), argument.bytes.size());
}

static void createTexelView(VkDevice device, Resource &resource) {
  auto info = BLANK(VkBufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO);
  info.buffer = resource.buffer;
  info.format = getVulkanFormat(resource.argument->format);
  info.range = VK_WHOLE_SIZE;
  CALL(vkCreateBufferView, device, &info, nullptr, &resource.texels);
}

constexpr VkImageSubresourceRange wholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1,
                                                0, 1};

static VkBufferImageCopy getRegion(const Argument &image) {
  return {0,  0,
          0,  {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          {}, {image.number, static_cast<uint32_t>(image.getHeight()), 1}};
}

static void createImage(const Context &context, Resource &resource) {
  const Argument &argument = *resource.argument;
  auto info = BLANK(VkImageCreateInfo, IMAGE_CREATE_INFO);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = getVulkanFormat(argument.format);
  info.extent = getRegion(argument).imageExtent;
  info.mipLevels = info.arrayLayers = 1;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.usage =
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
      (argument.kind == Kind::Target ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                     : VK_IMAGE_USAGE_STORAGE_BIT);
  CALL(vkCreateImage, context.device, &info, nullptr, &resource.image);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(context.device, resource.image, &needs);
  CALL(vkBindImageMemory, context.device, resource.image,
       allocate(context, needs, 0), 0);
  auto view = BLANK(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO);
  view.image = resource.image;
  view.viewType = VK_IMAGE_VIEW_TYPE_2D;
  view.format = info.format;
  view.subresourceRange = wholeImage;
  CALL(vkCreateImageView, context.device, &view, nullptr, &resource.view);
}

/// The elements of each binding of one set.
using Bindings = std::map<uint32_t, std::vector<Resource>>;

static VkDescriptorSet createSet(VkDevice device, const Bindings &bindings,
                                 VkDescriptorSetLayout &layout) {
  std::vector<VkDescriptorSetLayoutBinding> entries;
  // A pool may not be empty.
  std::vector<VkDescriptorPoolSize> sizes = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
  for (const auto &[number, elements] : bindings) {
    sizes.push_back({getDescriptorType(elements.front().argument->kind),
                     static_cast<uint32_t>(elements.size())});
    entries.push_back({number, sizes.back().type, sizes.back().descriptorCount,
                       VK_SHADER_STAGE_ALL, nullptr});
  }
  auto layoutInfo =
      BLANK(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  layoutInfo.bindingCount = entries.size();
  layoutInfo.pBindings = entries.data();
  CALL(vkCreateDescriptorSetLayout, device, &layoutInfo, nullptr, &layout);

  auto pool = BLANK(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO);
  pool.maxSets = 1;
  pool.poolSizeCount = sizes.size();
  pool.pPoolSizes = sizes.data();
  auto info = BLANK(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO);
  CALL(vkCreateDescriptorPool, device, &pool, nullptr, &info.descriptorPool);
  info.descriptorSetCount = 1;
  info.pSetLayouts = &layout;
  auto write = BLANK(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET);
  CALL(vkAllocateDescriptorSets, device, &info, &write.dstSet);

  write.descriptorCount = 1;
  for (const auto &[number, elements] : bindings) {
    write.dstBinding = number;
    write.dstArrayElement = 0;
    for (const Resource &element : elements) {
      VkDescriptorBufferInfo buffer{element.buffer, 0, VK_WHOLE_SIZE};
      VkDescriptorImageInfo image{VK_NULL_HANDLE, element.view,
                                  VK_IMAGE_LAYOUT_GENERAL};
      write.descriptorType = getDescriptorType(element.argument->kind);
      write.pBufferInfo = &buffer;
      write.pImageInfo = &image;
      write.pTexelBufferView = &element.texels;
      vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
      ++write.dstArrayElement;
    }
  }
  return write.dstSet;
}

Resources::Resources(const Context &context, Job &job) {
  std::vector<Bindings> bindings(1);
  uint32_t next = 0;
  for (Argument &argument : job.arguments) {
    Kind kind = argument.kind;
    if (kind == Kind::Spec)
      continue;
    if (kind == Kind::Push) {
      if (!pushConstants.empty())
        die(Exit::Usage, "a shader has only one block of push constants");
      checkSize(argument, context.limits.maxPushConstantsSize);
      pushConstants = argument.bytes;
      // Vulkan takes them in whole words.
      pushConstants.resize((argument.bytes.size() + 3) / 4 * 4);
      continue;
    }
    Resource &resource = all.emplace_back();
    resource.argument = &argument;
    createBuffer(context, resource);
    if (kind == Kind::Texels || kind == Kind::RWTexels)
      createTexelView(context.device, resource);
    if (kind == Kind::Image || kind == Kind::Target)
      createImage(context, resource);
    if (kind == Kind::Draw || kind == Kind::Target)
      continue;
    auto [set, number] = argument.binding.value_or(std::pair(0, next++));
    if (set >= context.limits.maxBoundDescriptorSets)
      die(Exit::Failure, "the device has no set " + std::to_string(set));
    bindings.resize(std::max<size_t>(bindings.size(), set + 1));
    bindings[set][number].push_back(resource);
  }

  std::vector<VkDescriptorSetLayout> layouts(bindings.size());
  for (size_t set = 0; set < bindings.size(); ++set)
    sets.push_back(createSet(context.device, bindings[set], layouts[set]));
  VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0,
                            static_cast<uint32_t>(pushConstants.size())};
  auto info = BLANK(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = layouts.size();
  info.pSetLayouts = layouts.data();
  info.pushConstantRangeCount = range.size ? 1 : 0;
  info.pPushConstantRanges = &range;
  CALL(vkCreatePipelineLayout, context.device, &info, nullptr, &layout);
}

const Resource *Resources::find(Kind kind) const {
  for (const Resource &resource : all)
    if (resource.argument->kind == kind)
      return &resource;
  return nullptr;
}

void Resources::bind(VkCommandBuffer commands,
                     VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(commands, point, layout, 0, sets.size(), sets.data(),
                          0, nullptr);
  if (!pushConstants.empty())
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0,
                       pushConstants.size(), pushConstants.data());
}

/// Lets all that follows, and the host, see all that was written.
static void recordBarrier(VkCommandBuffer commands) {
  auto barrier = BLANK(VkMemoryBarrier, MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask =
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                           VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void Resources::recordUploads(VkCommandBuffer commands) const {
  for (const Resource &resource : all) {
    if (!resource.image)
      continue;
    auto barrier = BLANK(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER);
    barrier.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.image = resource.image;
    barrier.subresourceRange = wholeImage;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &barrier);
    VkBufferImageCopy region = getRegion(*resource.argument);
    vkCmdCopyBufferToImage(commands, resource.buffer, resource.image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  }
  recordBarrier(commands);
}

void Resources::recordDownloads(VkCommandBuffer commands) const {
  recordBarrier(commands);
  for (const Resource &resource : all) {
    if (!resource.image)
      continue;
    VkBufferImageCopy region = getRegion(*resource.argument);
    vkCmdCopyImageToBuffer(commands, resource.image, VK_IMAGE_LAYOUT_GENERAL,
                           resource.buffer, 1, &region);
  }
  recordBarrier(commands);
}
