//===- VulkanResources.h - Buffers, images and descriptors ------*- C++ -*-===//

#ifndef GISEL_TEST_RUNNERS_VULKANRESOURCES_H
#define GISEL_TEST_RUNNERS_VULKANRESOURCES_H

#include "test/runners/VulkanDevice.h"

namespace runner {

/// An argument in a buffer that the host sees, and in an image if it is one.
struct Resource {
  Argument *argument;
  VkBuffer buffer;
  void *mapped;
  VkBufferView texels;
  VkImage image;
  VkImageView view;
};

/// Everything that the shaders read and write. It lives as long as the process.
struct Resources {
  Resources(const Context &context, Job &job);

  /// The first one of this kind, or null.
  const Resource *find(Kind kind) const;
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
  /// Each copies between the images and their buffers.
  void recordUploads(VkCommandBuffer commands) const;
  void recordDownloads(VkCommandBuffer commands) const;

  std::vector<Resource> all;
  std::vector<char> pushConstants;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout;
};

VkFormat getVulkanFormat(const Format &format);

} // namespace runner

#endif // GISEL_TEST_RUNNERS_VULKANRESOURCES_H
